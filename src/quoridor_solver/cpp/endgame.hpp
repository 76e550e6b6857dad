// Exact play with at most two walls left, by retrograde analysis.
#pragma once

#include <optional>

#include "limits.hpp"

namespace quoridor {

constexpr int kMaxSolvedWalls = 2;

struct SolvedMove {
  Move move;
  int score;  // kWin less the plies to the end, its negative, or 0 if neither side can force a win
};

// The exact score of every legal move. Gives up if stopped, or as soon as it is clear that it
// would not finish before the deadline.
std::optional<std::vector<SolvedMove>> solve_endgame(const Position& position,
                                                     const Limits& limits);

}  // namespace quoridor
