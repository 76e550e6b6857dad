// Legal moves.
#pragma once

#include <atomic>
#include <vector>

#include "board.hpp"

namespace quoridor {

// Pawn moves first. Empty once the game is over.
std::vector<Move> legal_moves(const Position& position);

// The number of move sequences of this length. It is too low if `stop` was set meanwhile.
uint64_t perft(const Position& position, int depth, const std::atomic<bool>& stop);

}  // namespace quoridor
