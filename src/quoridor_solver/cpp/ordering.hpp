// From move ratings to probabilities and to an order.
#pragma once

#include <algorithm>

#include "score.hpp"

namespace quoridor {

// exp(-i / 8) in 16-bit fixed point. The search uses no floating point, so that it visits the
// same nodes on every computer.
constexpr auto kDecay = [] {
  std::array<int, 96> table{};
  int64_t value = int64_t{1} << 32;
  for (auto& entry : table) entry = int(value >> 16), value = value * 57835 >> 16;
  return table;
}();

// log(sum(exp(rating))), so that a move's surprise is this minus its rating.
inline int log_total(const RatedMoves& moves) {
  const int top = *std::max_element(moves.rating, moves.rating + moves.size);
  int total = 0;
  for (int i = 0; i < moves.size; ++i) total += kDecay[std::min((top - moves.rating[i]) / 8, 95)];
  const int octave = 31 - __builtin_clz(total);
  const int log2_256ths = 256 * (octave - 17) + (total >> (octave - 8));
  return top + log2_256ths * 177 / 1024;
}

// Hands out moves best first. Most nodes want only a few, so nothing is sorted in advance.
class Picker {
 public:
  explicit Picker(const RatedMoves& moves) : size_(moves.size) {
    for (int i = 0; i < size_; ++i) packed_[i] = moves.rating[i] * 256 + moves.move[i];
  }

  bool next(Move& move, int& rating) {
    if (taken_++ == size_) return false;
    // Unsigned, so that the moves already handed out wrap round to a huge distance.
    uint32_t nearest = UINT32_MAX;
    for (int i = 0; i < size_; ++i) nearest = std::min(nearest, uint32_t(last_ - 1 - packed_[i]));
    last_ -= int(nearest) + 1;
    move = Move(last_ & 255);
    rating = last_ >> 8;
    return true;
  }

 private:
  int packed_[RatedMoves::kCapacity];
  int size_, taken_ = 0, last_ = 1 << 29;
};

}  // namespace quoridor
