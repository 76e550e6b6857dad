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

// False if the pawn is sealed in.
inline bool find_prospect(const Position& position, int player, Prospect& prospect) {
  Stages stages;
  if (!find_route(position, player, prospect, stages)) return false;
  const bool attackable = position.hand[player ^ 1];
  prospect.threat = attackable ? find_threat(position, player, prospect, stages) : Threat{};
  prospect.way_round =
      int8_t(attackable && prospect.exposure ? way_round(position, player, prospect, stages) : 0);
  return true;
}

inline bool find_prospects(const Position& position, Prospects& prospects) {
  return find_prospect(position, kRed, prospects[kRed]) &&
         find_prospect(position, kBlue, prospects[kBlue]);
}

// A prospect does not depend on the other pawn or on whose turn it is, so a search meets it often.
class ProspectCache {
 public:
  bool find(const Position& position, Prospects& prospects) {
    const uint64_t both = position.key ^ (position.side ? kKeys.blue_to_move : 0);
    for (int player : {kRed, kBlue}) {
      const int other = player ^ 1;
      const uint64_t key = both ^ kKeys.pawn[other][position.pawn[other]] ^
                           kKeys.hand[player][position.hand[player]];
      const size_t index = key % kSize;
      if (keys_[index] != key) {
        keys_[index] = 0;
        if (!find_prospect(position, player, known_[index])) return false;
        keys_[index] = key;
      }
      prospects[player] = known_[index];
    }
    return true;
  }

 private:
  static constexpr size_t kSize = 1024;
  std::vector<uint64_t> keys_ = std::vector<uint64_t>(kSize);
  std::vector<Prospect> known_ = std::vector<Prospect>(kSize);
};

}  // namespace quoridor
