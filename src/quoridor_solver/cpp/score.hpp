// Scores, for the side to move, and moves rated by how promising they look.
#pragma once

#include "board.hpp"

namespace quoridor {

constexpr int kLogit = 256;         // the chance of winning is sigmoid(score / kLogit)
constexpr int kMaxEstimate = 8000;  // no evaluation is larger
constexpr int kDecisive = 15000;    // larger scores count down the plies to the end, from:
constexpr int kSeenWin = 20000;     //   a win that the search has seen, perhaps as a safe race
constexpr int kWin = 30000;         //   a win that the endgame solver has proven
constexpr int kInfinity = 31000;

constexpr int kNat = 64;  // a move rated kNat higher is e times as likely to be the best

// Every move that passes the overlap test; a wall here may still seal a pawn in.
struct RatedMoves {
  static constexpr int kCapacity = 136;
  int size = 0;
  Move move[kCapacity];
  int rating[kCapacity];

  void add(Move new_move, int new_rating) {
    move[size] = new_move;
    rating[size++] = new_rating;
  }
};

}  // namespace quoridor
