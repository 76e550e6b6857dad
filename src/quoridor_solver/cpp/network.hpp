// The quantised network: it scores a position and rates its moves.
//
//   each player's inputs -> kWidth, the mover's first -> kHidden -> a correction to the
//   hand-written score; and the last kPolicyInputs of kHidden -> the terms of the move ratings
#pragma once

#include <memory>

#include "features.hpp"
#include "kernels.hpp"

namespace quoridor {

constexpr int kHidden = kBlock, kPolicyInputs = 32, kPhases = 4;

// A weights file is this header, then Layers<int16_t> in units of 1 / kOne, little-endian.
struct WeightsHeader {
  char magic[4] = {'Q', 'N', 'E', 'T'};
  uint32_t version = 1, inputs = input::kCount, width = kWidth;
};

template <typename T>
struct alignas(64) Layers {
  T embedding[input::kCount][kWidth];
  T hidden[2 * kWidth][kHidden];
  T hidden_bias[kHidden];
  T value[kPhases][kHidden];
  T policy[kPolicyInputs][term::kCount];
  T policy_bias[term::kCount];
};

// Throws std::runtime_error if the file is missing or is not a weights file of this version.
std::unique_ptr<Layers<int16_t>> read_weights(const std::string& path);

// What evaluate() leaves behind for rate_moves().
struct Activations {
  int16_t hidden[kHidden];
  bool mirrored;
};

class Network {
 public:
  static Network load(const std::string& path, const Kernels& kernels = available_kernels()[0]);

  int evaluate(const Position& position, const Prospects& prospects,
               Activations& activations) const;
  void rate_moves(const Position& position, const Prospects& prospects,
                  const Activations& activations, RatedMoves& moves) const;

 private:
  Kernels kernels_;
  std::shared_ptr<const Layers<int16_t>> layers_;  // dense layers reordered for the kernels
};

}  // namespace quoridor
