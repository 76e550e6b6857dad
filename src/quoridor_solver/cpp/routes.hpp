// Shortest paths by flood fill, and the walls that would get in their way.
#pragma once

#include "board.hpp"

namespace quoridor {

constexpr int kSealed = -1;

// Steps from the nearest of `seen` to `goal`, ignoring the other pawn, or kSealed.
inline int distance(const Passages& passages, Bits seen, Bits goal) {
  for (int steps = 0;; ++steps) {
    if (seen & goal) return steps;
    const Bits wider = seen | passages.neighbours(seen);
    if (wider == seen) return kSealed;
    seen = wider;
  }
}

inline bool has_sealed_pawn(const Position& position) {
  const auto is_sealed = [&](int player) {
    return distance(position.passages(), bit(position.pawn[player]), kGoal[player]) == kSealed;
  };
  return is_sealed(kRed) || is_sealed(kBlue);
}

// All the shortest paths of one pawn.
struct Route {
  Bits squares;
  Bits touching[2];  // free wall slots that lie across at least one of them, by orientation
  Bits cutting[2];   // those that block one step of all of them, and so lengthen the route
  uint8_t length;
  uint8_t exposure;  // steps until the pawn is past the last such wall
};

// Where the pawn may be after each number of steps along them.
using Stages = std::array<Bits, kSquares + 1>;

// False if the pawn is sealed in.
inline bool find_route(const Position& position, int player, Route& route, Stages& stages) {
  const Passages open = position.passages();
  Stages& within = stages;  // all that the pawn can reach, until the walk back narrows it
  int length = 0;
  for (within[0] = bit(position.pawn[player]); !(within[length] & kGoal[player]); ++length) {
    within[length + 1] = within[length] | open.neighbours(within[length]);
    if (within[length + 1] == within[length]) return false;
  }

  // Walk back from the goal, keeping the steps that lead one square nearer the pawn.
  const Bits free_h = position.free_slots(kHorizontal), free_v = position.free_slots(kVertical);
  Bits front = within[length] &= kGoal[player];
  Bits squares = front, all_along = 0, all_across = 0, cut_h = 0, cut_v = 0;
  int exposure = 0;
  for (int step = length - 1; step >= 0; --step) {
    const Bits nearer = within[step];
    const Bits up = front >> 9 & open.north & nearer, down = front & open.north & nearer >> 9;
    const Bits right = front >> 1 & open.east & nearer, left = front & open.east & nearer >> 1;
    const Bits along = up | down, across = right | left;
    const Bits steps = along | across, first = steps & -steps, rest = steps ^ first;
    if (!across) {
      cut_h |= (!rest ? first | first >> 1 : rest == first << 1 ? first : 0) & free_h;
    } else if (!along) {
      cut_v |= (!rest ? first | first >> 9 : rest == first << 9 ? first : 0) & free_v;
    }
    exposure += (cut_h | cut_v) != 0;
    all_along |= along;
    all_across |= across;
    front = up | down << 9 | right | left << 1;
    squares |= within[step] = front;
  }
  route.length = uint8_t(length);
  route.squares = squares;
  route.touching[kHorizontal] = (all_along | all_along >> 1) & free_h;
  route.touching[kVertical] = (all_across | all_across >> 9) & free_v;
  route.cutting[kHorizontal] = cut_h;
  route.cutting[kVertical] = cut_v;
  route.exposure = uint8_t(exposure);
  return true;
}

}  // namespace quoridor
