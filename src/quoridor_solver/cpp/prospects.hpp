// All that flood fills tell about one pawn, and a cache of it.
#pragma once

#include <vector>

#include "threats.hpp"

namespace quoridor {

struct Prospect : Route {
  int8_t way_round;  // known only if the route is exposed
  Threat threat;     // both are known only if the other player has walls
};

using Prospects = std::array<Prospect, 2>;

inline void add_threats(const Position& position, int player, Prospect& prospect,
                        const Stages& stages) {
  const bool attackable = position.hand[player ^ 1];
  prospect.threat = attackable ? find_threat(position, player, prospect, stages) : Threat{};
  prospect.way_round =
      int8_t(attackable && prospect.exposure ? way_round(position, player, prospect, stages) : 0);
}

// False if the pawn is sealed in.
inline bool find_prospect(const Position& position, int player, Prospect& prospect) {
  Stages stages;
  if (!find_route(position, player, prospect, stages)) return false;
  add_threats(position, player, prospect, stages);
  return true;
}

inline bool find_prospects(const Position& position, Prospects& prospects) {
  return find_prospect(position, kRed, prospects[kRed]) &&
         find_prospect(position, kBlue, prospects[kBlue]);
}

// A prospect does not depend on the other pawn or on whose turn it is, so a search meets it often.
// The routes come first, because they are cheap, and often show that no threats are needed.
class ProspectCache {
 public:
  // False if a pawn is sealed in.
  bool find_routes(const Position& position, Prospects& prospects) {
    const uint64_t both = position.key ^ (position.side ? kKeys.blue_to_move : 0);
    for (int player : {kRed, kBlue}) {
      const int other = player ^ 1;
      const uint64_t key = both ^ kKeys.pawn[other][position.pawn[other]] ^
                           kKeys.hand[player][position.hand[player]];
      const bool is_known = keys_[key % kSize] == key;
      unfinished_[player] = is_known ? 0 : key;
      if (is_known) {
        prospects[player] = known_[key % kSize];
      } else if (!find_route(position, player, prospects[player], stages_[player])) {
        return false;
      }
    }
    return true;
  }

  // Completes what the latest find_routes() has found.
  void find_threats(const Position& position, Prospects& prospects) {
    for (int player : {kRed, kBlue}) {
      const uint64_t key = unfinished_[player];
      if (!key) continue;
      add_threats(position, player, prospects[player], stages_[player]);
      keys_[key % kSize] = key;
      known_[key % kSize] = prospects[player];
    }
  }

 private:
  static constexpr size_t kSize = 1024;
  std::vector<uint64_t> keys_ = std::vector<uint64_t>(kSize);
  std::vector<Prospect> known_ = std::vector<Prospect>(kSize);
  uint64_t unfinished_[2] = {};  // the keys of the routes that lack their threats
  Stages stages_[2];
};

}  // namespace quoridor
