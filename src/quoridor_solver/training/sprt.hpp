// The sequential probability ratio test, on pairs of games from one opening.
#pragma once

#include <cmath>

namespace quoridor {

// Weighs "no gain" against "a gain of this many Elo", and errs one time in twenty either way.
class Sprt {
 public:
  static constexpr double kBound = 2.944;  // log(19)

  explicit Sprt(double elo) : hoped_(1 / (1 + std::pow(10, -elo / 400))) {}

  void add_pair(double share) { ++pairs_, sum_ += share, squares_ += share * share; }

  // In the normal approximation. Above kBound the gain is accepted; below -kBound, rejected.
  double log_ratio() const {
    const double mean = sum_ / pairs_, variance = squares_ / pairs_ - mean * mean;
    return pairs_ * (hoped_ - 0.5) * (2 * mean - 0.5 - hoped_) / (2 * variance);
  }

 private:
  double hoped_;
  // A won pair and a lost one to begin with, so that a lucky start cannot decide it.
  double pairs_ = 2, sum_ = 1, squares_ = 1;
};

}  // namespace quoridor
