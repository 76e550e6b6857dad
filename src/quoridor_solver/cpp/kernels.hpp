// The network's arithmetic, once for each instruction set. All of it is in integers, so every
// version gives the same results.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace quoridor {

constexpr int kWidth = 128;  // of one player's first layer
constexpr int kBlock = 64;   // outputs of a dense layer are computed this many at a time
constexpr int kOneShift = 9, kOne = 1 << kOneShift;  // weights and activations are fixed point

// Weights and `out` must be aligned to 64 bytes.
struct Kernels {
  const char* name;
  // out = the sum of the chosen rows, clipped to 0..kOne.
  void (*embed)(const int16_t (*rows)[kWidth], const uint16_t* chosen, int count, int16_t* out);
  // out = weights * in, for kBlock outputs. Weights are laid out [input / 2][output][input % 2].
  // No input is negative, and they are a multiple of 16.
  void (*multiply)(const int16_t* weights, const int16_t* in, int count, int32_t* out);
};

// Those that this processor can run, fastest first. The last is "portable".
std::vector<Kernels> available_kernels();

}  // namespace quoridor
