#include "network.hpp"

#include <cstring>
#include <fstream>
#include <stdexcept>

#include "hand_evaluation.hpp"

namespace quoridor {
namespace {

// From [input][output] to [output / kBlock][input / 2][output % kBlock][input % 2].
template <size_t kIn, size_t kOut>
void interleave(int16_t (&weights)[kIn][kOut]) {
  std::vector<int16_t> ordered;
  for (size_t block = 0; block < kOut; block += kBlock)
    for (size_t in = 0; in < kIn; in += 2)
      for (size_t out = block; out < block + kBlock; ++out)
        ordered.insert(ordered.end(), {weights[in][out], weights[in + 1][out]});
  std::memcpy(weights, ordered.data(), sizeof weights);
}

template <typename Matrix>
const int16_t* flat(const Matrix& weights) {
  return reinterpret_cast<const int16_t*>(&weights);
}

}  // namespace

std::unique_ptr<Layers<int16_t>> read_weights(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open the weights file " + path);
  const WeightsHeader expected;
  WeightsHeader header;
  auto layers = std::make_unique<Layers<int16_t>>();
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  file.read(reinterpret_cast<char*>(layers.get()), sizeof *layers);
  if (!file || std::memcmp(&header, &expected, sizeof header) || file.peek() != EOF)
    throw std::runtime_error(path + " is not a weights file of version " +
                             std::to_string(expected.version));
  return layers;
}

Network Network::load(const std::string& path, const Kernels& kernels) {
  auto layers = read_weights(path);
  interleave(layers->hidden);
  interleave(layers->policy);
  Network network;
  network.kernels_ = kernels;
  network.layers_ = std::move(layers);
  return network;
}

int Network::evaluate(const Position& position, const Prospects& prospects,
                      Activations& activations) const {
  const Layers<int16_t>& layers = *layers_;
  alignas(64) int16_t first[2 * kWidth];
  activations.mirrored = is_shown_mirrored(position, prospects);
  for (int half : {0, 1}) {
    const int player = position.side ^ half;
    Inputs inputs;
    describe(position, prospects, player, activations.mirrored, inputs);
    kernels_.embed(layers.embedding, inputs.index, inputs.size, first + half * kWidth);
  }
  alignas(64) int32_t sums[kHidden];
  kernels_.multiply(flat(layers.hidden), first, 2 * kWidth, sums);
  for (int i = 0; i < kHidden; ++i) {
    const auto sum = int16_t((sums[i] >> kOneShift) + layers.hidden_bias[i]);
    activations.hidden[i] = std::clamp<int16_t>(sum, 0, kOne);
  }
  const int16_t* weights = layers.value[phase_of(position)];
  int value = 0;
  for (int i = 0; i < kHidden; ++i) value += activations.hidden[i] * weights[i];
  return hand_evaluate(position, prospects) / 2 + value / (kOne * kOne / kLogit);
}

void Network::rate_moves(const Position& position, const Prospects& prospects,
                         const Activations& activations, RatedMoves& moves) const {
  alignas(64) int32_t terms[term::kCount];
  const int first = position.hand[position.side] ? 0 : term::kDirection / kBlock * kBlock;
  for (int block = first; block < term::kCount; block += kBlock) {
    kernels_.multiply(flat(layers_->policy) + block * kPolicyInputs,
                      activations.hidden + kHidden - kPolicyInputs, kPolicyInputs, terms + block);
  }
  for (int i = first; i < term::kCount; ++i) terms[i] += layers_->policy_bias[i] * kOne;
  describe_moves(
      position, prospects, activations.mirrored, [&](Move move, int a, int b, int c, int d) {
        moves.add(move, (terms[a] + terms[b] + terms[c] + terms[d]) / (kOne * kOne / kNat));
      });
}

}  // namespace quoridor
