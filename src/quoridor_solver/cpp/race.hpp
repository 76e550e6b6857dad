// Races that the trailing side has no walls to stop.
#pragma once

#include <algorithm>

#include "prospects.hpp"
#include "score.hpp"

namespace quoridor {

// The moves in which `runner` is sure to reach its goal first if no wall is placed, or 0.
//
// The runner always takes the best step that it has. The other pawn may do anything, including
// stand in its way and jump over it, so it is followed as the set of squares where it could be.
inline int moves_to_win_race(const Position& position, int runner, int length) {
  constexpr int kMostDelay = 4;  // a runner that can be held up for longer is left to the search
  constexpr int kMostBranches = 8;
  const Passages open = position.passages();
  const int horizon = std::min(length + kMostDelay, kSquares);
  Stages within;  // the squares from which the goal is at most so many steps away
  within[0] = kGoal[runner];
  for (int i = 0; i < horizon; ++i) within[i + 1] = within[i] | open.neighbours(within[i]);

  struct Branch {
    int square, steps;  // the runner's, and how far that is from the goal
    Bits others;
  };
  Branch now[kMostBranches], next[kMostBranches];
  int branches = 1;
  now[0] = {position.pawn[runner], length, bit(position.pawn[runner ^ 1])};
  for (int moves = 1; moves <= horizon; ++moves) {
    int kept = 0;
    // False if there is no telling how that ends.
    const auto go_on = [&](Bits targets, int nearest, Bits others) {
      int steps = std::max(nearest, 0);
      while (steps <= horizon && !(targets & within[steps])) ++steps;
      if (steps > horizon) return false;
      if (steps == 0 || !others) return true;
      const int square = lowest(targets & within[steps]);
      for (int i = 0; i < kept; ++i)
        if (next[i].square == square) return next[i].others |= others, true;
      if (kept == kMostBranches) return false;
      return next[kept++] = {square, steps, others}, true;
    };
    for (int i = 0; i < branches; ++i) {
      const int square = now[i].square, steps = now[i].steps;
      const Bits beside = open.neighbours(bit(square));
      Bits others = now[i].others;
      if (moves > 1 || position.side != runner) {
        Bits reached = open.neighbours(others & ~beside);
        for_each(others & beside, [&](int from) { reached |= pawn_targets(open, from, square); });
        if (reached & kGoal[runner ^ 1]) return 0;
        others = reached;
      }
      const int ahead = lowest(beside & within[steps - 1]);
      if (!go_on(bit(ahead), steps - 1, others & ~bit(ahead))) return 0;
      if (has(others, ahead) && !go_on(pawn_targets(open, square, ahead), steps - 2, bit(ahead)))
        return 0;
    }
    if (!kept) return moves;
    branches = kept;
    std::copy_n(next, kept, now);
  }
  return 0;
}

// The score of such a race if the leader is proven to win it, or else 0.
inline int race_score(const Position& position, const Prospects& prospects, int ply) {
  const int us = position.side;
  const int leader = prospects[us].length <= prospects[us ^ 1].length ? us : us ^ 1;
  if (position.hand[leader ^ 1]) return 0;
  const int moves = moves_to_win_race(position, leader, prospects[leader].length);
  if (!moves) return 0;
  return leader == us ? kSeenWin - (ply + 2 * moves - 1) : -kSeenWin + ply + 2 * moves;
}

}  // namespace quoridor
