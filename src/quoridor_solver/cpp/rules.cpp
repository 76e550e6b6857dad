#include "rules.hpp"

#include "routes.hpp"

namespace quoridor {
namespace {

using Slots = std::array<Bits, 2>;  // by orientation

// For each pawn, the slots across its shortest paths. No other wall can seal it in.
using Crossings = std::array<Slots, 2>;

Slots crossings_of(const Position& position, int player) {
  Route route;
  Stages stages;
  if (!find_route(position, player, route, stages)) return {kSlots, kSlots};
  return {route.touching[kHorizontal], route.touching[kVertical]};
}

Crossings crossings_of(const Position& position) {
  return {crossings_of(position, kRed), crossings_of(position, kBlue)};
}

// A wall needs a flood fill only if it closes a loop and lies across a shortest path.
inline Slots legal_walls(const Position& position, const Crossings& crossings) {
  if (!position.hand[position.side]) return {0, 0};
  const Passages open = position.passages();
  Slots legal;
  for (int orientation : {kHorizontal, kVertical}) {
    legal[orientation] = position.free_slots(orientation);
    const Bits closing = legal[orientation] & contacts(position, orientation).two;
    for (int player : {kRed, kBlue}) {
      for_each(closing & crossings[player][orientation], [&](int slot) {
        const Passages narrowed = open.with_wall(orientation, slot);
        if (distance(narrowed, bit(position.pawn[player]), kGoal[player]) == kSealed)
          legal[orientation] &= ~bit(slot);
      });
    }
  }
  return legal;
}

Bits legal_steps(const Position& position) {
  return pawn_targets(position.passages(), position.pawn[position.side],
                      position.pawn[position.side ^ 1]);
}

template <typename Visit>
void for_each_move(const Position& position, const Crossings& crossings, Visit visit) {
  for_each(legal_steps(position), [&](int square) { visit(Move(square)); });
  const Slots walls = legal_walls(position, crossings);
  for (int orientation : {kHorizontal, kVertical})
    for_each(walls[orientation], [&](int slot) { visit(wall_move(orientation, slot)); });
}

class LeafCounter {
 public:
  LeafCounter(int depth, const std::atomic<bool>& stop)
      : stop_(stop), known_(depth > 3 ? 1 << 16 : 1) {}

  uint64_t count_from(const Position& position, const Crossings& crossings, int depth) {
    if (position.is_over() || stop_.load(std::memory_order_relaxed)) return 0;
    if (depth == 1) {
      const Slots walls = legal_walls(position, crossings);
      return count(legal_steps(position)) + count(walls[kHorizontal]) + count(walls[kVertical]);
    }
    // Walls placed in another order lead to the same position.
    const uint64_t key = position.key + depth;
    auto& known = known_[key % known_.size()];
    if (known.first == key) return known.second;
    uint64_t total = 0;
    for_each_move(position, crossings, [&](Move move) {
      // Most moves leave both routes as they were.
      const Position next = position.after(move);
      Crossings updated = crossings;
      for (int player : {kRed, kBlue}) {
        const bool changed = is_wall(move)
                                 ? has(crossings[player][orientation_of(move)], square_of(move))
                                 : player == position.side;
        if (changed) updated[player] = crossings_of(next, player);
      }
      total += count_from(next, updated, depth - 1);
    });
    known = {key, total};
    return total;
  }

 private:
  const std::atomic<bool>& stop_;
  std::vector<std::pair<uint64_t, uint64_t>> known_;
};

}  // namespace

std::vector<Move> legal_moves(const Position& position) {
  std::vector<Move> moves;
  if (!position.is_over())
    for_each_move(position, crossings_of(position), [&](Move move) { moves.push_back(move); });
  return moves;
}

uint64_t perft(const Position& position, int depth, const std::atomic<bool>& stop) {
  if (depth <= 0) return 1;
  return LeafCounter(depth, stop).count_from(position, crossings_of(position), depth);
}

}  // namespace quoridor
