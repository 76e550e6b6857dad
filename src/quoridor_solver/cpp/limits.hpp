// What a search is given, and what it gives back.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <vector>

#include "board.hpp"

namespace quoridor {

using Clock = std::chrono::steady_clock;

constexpr int kMaxSearchPlies = 60;

struct Limits {
  int depth = kMaxSearchPlies;
  uint64_t nodes = UINT64_MAX;
  Clock::time_point deadline = Clock::time_point::max();
  const std::atomic<bool>* stop = nullptr;
  int noise = 0;      // each move at the root gets a bonus of up to this much,
  uint64_t seed = 0;  // drawn from this

  bool interrupted() const { return (stop && stop->load()) || Clock::now() >= deadline; }
};

struct Report {
  int depth = 0;
  int score = 0;
  uint64_t nodes = 0;
  std::vector<Move> line;
  bool exact = false;  // from the endgame solver
};

using Progress = std::function<void(const Report&)>;

}  // namespace quoridor
