// A whole decision: the endgame solver where it applies, else the search on one or more threads.
#pragma once

#include "search.hpp"

namespace quoridor {

struct Request {
  Position position;              // valid, and not over
  std::vector<uint64_t> earlier;  // the keys of the game's positions before it, oldest first
  Limits limits;
  std::vector<Move> only;            // the moves to choose from; empty for all
  const Network* network = nullptr;  // null for the hand-written evaluation
  int threads = 1;
  int solved_walls = 0;  // the solver is used with up to this many walls left
};

// The report's line always starts with a legal move, however soon the search is stopped.
Report think(const Request& request, Table& table, const Progress& progress = {});

}  // namespace quoridor
