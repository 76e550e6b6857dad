// Fits the network to self-play samples with AdamW, and writes quantised weights.
//
//   fit out=FILE [from=FILE] [epochs=N] [rate=R] [decay=D] [seed=N] SAMPLES...
//
// The end of the last file is held out, and its losses are printed after each epoch.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <numeric>

#include "hand_evaluation.hpp"
#include "network.hpp"
#include "options.hpp"
#include "sample.hpp"

namespace quoridor {
namespace {

constexpr size_t kParameters = sizeof(Layers<float>) / sizeof(float);
constexpr int kBatch = 512;
constexpr int kFirstPolicyInput = kHidden - kPolicyInputs;
constexpr float kMaxWeight = 7.9f;  // keeps every sum of the integer network inside its type
constexpr float kPolicyWeight = 0.2f;
constexpr float kActivityCost = 5e-5f;  // units that rest at zero cost the kernels nothing

template <typename T>
T* flat(Layers<T>& layers) {
  return reinterpret_cast<T*>(&layers);
}

// Written with explicit vectors: GCC leaves the plain loops scalar once it has inlined them.
constexpr int kLanes = 16;
using Lanes [[gnu::vector_size(4 * kLanes), gnu::aligned(4), gnu::may_alias]] = float;

template <int kCount>
void add_scaled(float* __restrict to, const float* __restrict from, float scale) {
#pragma GCC unroll 32
  for (int i = 0; i < kCount; i += kLanes) *(Lanes*)(to + i) += scale * *(const Lanes*)(from + i);
}

template <int kCount>
float dot(const float* a, const float* b) {
  Lanes sums = {};
  for (int i = 0; i < kCount; i += kLanes) sums += *(const Lanes*)(a + i) * *(const Lanes*)(b + i);
  float sum = 0;
  for (int i = 0; i < kLanes; ++i) sum += sums[i];
  return sum;
}

// Clips in place, and lists the units that are not zero, since the rest need no more work.
template <int kCount>
int activate(float* units, int* active) {
  int size = 0;
  for (int i = 0; i < kCount; ++i) units[i] = std::clamp(units[i], 0.f, 1.f);
  for (int i = 0; i < kCount; ++i) active[size] = i, size += units[i] > 0;
  return size;
}

struct Losses {
  double value = 0, policy = 0, hits = 0;
};

// Runs one sample forward and, given somewhere to add the gradient, backward.
void learn(const Layers<float>& net, const Sample& sample, Losses& losses,
           Layers<float>* gradient) {
  const auto [position, best] = sample.unpack();
  Prospects prospects;
  if (!find_prospects(position, prospects)) throw std::runtime_error("a sample has a sealed pawn");

  Inputs inputs[2];
  const bool mirrored = is_shown_mirrored(position, prospects);
  alignas(64) float first[2 * kWidth], hidden[kHidden], terms[term::kCount];
  for (int half : {0, 1}) {
    describe(position, prospects, position.side ^ half, mirrored, inputs[half]);
    float sum[kWidth] = {};
    for (int i = 0; i < inputs[half].size; ++i)
      add_scaled<kWidth>(sum, net.embedding[inputs[half].index[i]], 1);
    std::copy_n(sum, kWidth, first + half * kWidth);
  }
  int active[2 * kWidth], policy_active[kPolicyInputs];
  const int active_count = activate<2 * kWidth>(first, active);
  std::copy_n(net.hidden_bias, kHidden, hidden);
  for (int i = 0; i < active_count; ++i)
    add_scaled<kHidden>(hidden, net.hidden[active[i]], first[active[i]]);
  for (float& unit : hidden) unit = std::clamp(unit, 0.f, 1.f);

  const int phase = phase_of(position);
  const float logit =
      hand_evaluate(position, prospects) / (2.f * kLogit) + dot<kHidden>(hidden, net.value[phase]);
  const float chance = 1 / (1 + std::exp(-std::clamp(logit, -30.f, 30.f)));
  const float value_error = chance - sample.followed;
  losses.value += value_error * value_error;

  float* policy_in = hidden + kFirstPolicyInput;
  const int policy_count = activate<kPolicyInputs>(policy_in, policy_active);
  std::copy_n(net.policy_bias, term::kCount, terms);
  for (int i = 0; i < policy_count; ++i)
    add_scaled<term::kCount>(terms, net.policy[policy_active[i]], policy_in[policy_active[i]]);
  std::array<int, 4> used[RatedMoves::kCapacity];
  float odds[RatedMoves::kCapacity];
  int size = 0, target = 0;
  describe_moves(position, prospects, mirrored,
                 [&, best = best](Move move, int a, int b, int c, int d) {
                   if (move == best) target = size;
                   used[size] = {a, b, c, d};
                   odds[size++] = terms[a] + terms[b] + terms[c] + terms[d];
                 });
  const float top = *std::max_element(odds, odds + size);
  losses.hits += odds[target] == top;
  for (int i = 0; i < size; ++i) odds[i] = std::exp(std::max(odds[i] - top, -30.f));
  const float total = std::accumulate(odds, odds + size, 0.f);
  losses.policy -= std::log(odds[target] / total);
  if (!gradient) return;

  // After a quick search, or in a position that is lost anyway, the move chosen says little.
  const float weight =
      kPolicyWeight * (sample.quick ? 0.25f : 1.f) * (sample.searched < 0.02f ? 0.3f : 1.f);
  alignas(64) float d_terms[term::kCount] = {}, d_hidden[kHidden] = {}, d_first[2 * kWidth] = {};
  for (int i = 0; i < size; ++i)
    for (int index : used[i]) d_terms[index] += weight * (odds[i] / total - (i == target));
  add_scaled<term::kCount>(gradient->policy_bias, d_terms, 1);
  for (int i = 0; i < policy_count; ++i) {
    const int unit = policy_active[i];
    add_scaled<term::kCount>(gradient->policy[unit], d_terms, policy_in[unit]);
    d_hidden[kFirstPolicyInput + unit] = dot<term::kCount>(net.policy[unit], d_terms);
  }
  add_scaled<kHidden>(gradient->value[phase], hidden, value_error);
  add_scaled<kHidden>(d_hidden, net.value[phase], value_error);
  for (int i = 0; i < kHidden; ++i) d_hidden[i] *= (hidden[i] > 0) & (hidden[i] < 1);
  add_scaled<kHidden>(gradient->hidden_bias, d_hidden, 1);
  for (int i = 0; i < active_count; ++i) {
    const int unit = active[i];
    add_scaled<kHidden>(gradient->hidden[unit], d_hidden, first[unit]);
    d_first[unit] = (first[unit] < 1) * (dot<kHidden>(net.hidden[unit], d_hidden) + kActivityCost);
  }
  for (int half : {0, 1})
    for (int i = 0; i < inputs[half].size; ++i)
      add_scaled<kWidth>(gradient->embedding[inputs[half].index[i]], d_first + half * kWidth, 1);
}

class AdamW {
 public:
  // Also clears the gradient.
  void step(float* __restrict weights, float* __restrict gradient, float rate, float decay) {
    for (size_t i = 0; i < kParameters; ++i) {
      const float slope = gradient[i] / kBatch;
      gradient[i] = 0;
      mean_[i] += 0.1f * (slope - mean_[i]);
      square_[i] += 0.005f * (slope * slope - square_[i]);
      const float change = mean_[i] / (std::sqrt(square_[i] + 1e-20f) + 2e-5f) + decay * weights[i];
      weights[i] = std::clamp(weights[i] - rate * change, -kMaxWeight, kMaxWeight);
    }
  }

 private:
  std::vector<float> mean_ = std::vector<float>(kParameters), square_ = mean_;
};

std::vector<Sample> read_samples(const std::vector<std::string>& paths) {
  std::vector<Sample> samples;
  for (const std::string& path : paths) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path);
    for (Sample sample; file.read(reinterpret_cast<char*>(&sample), sizeof sample);) {
      if (sample.version != Sample::kVersion)
        throw std::runtime_error(path + " is not a sample file of this version");
      samples.push_back(sample);
    }
  }
  if (samples.size() < 100) throw std::runtime_error("too few samples to learn from");
  return samples;
}

void randomise(Layers<float>& net, Random& random) {
  const auto fill = [&](auto& matrix, float range) {
    for (auto& row : matrix)
      for (float& weight : row) weight = range * (random.below(2001) - 1000) / 1000;
  };
  fill(net.embedding, 0.05f), fill(net.hidden, 0.15f);
  fill(net.value, 0.2f), fill(net.policy, 0.05f);
  std::fill_n(net.hidden_bias, kHidden, 0.2f);
}

void write_weights(Layers<float>& net, const std::string& path) {
  const auto rounded = std::make_unique<Layers<int16_t>>();
  std::transform(flat(net), flat(net) + kParameters, flat(*rounded),
                 [](float weight) { return int16_t(std::lround(weight * kOne)); });
  const WeightsHeader header;
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&header), sizeof header);
  file.write(reinterpret_cast<const char*>(rounded.get()), sizeof *rounded);
  if (!file.flush()) throw std::runtime_error("cannot write the weights to '" + path + "'");
}

void run(Options options) {
  const std::string from = options.text("from"), out = options.text("out");
  const int epochs = int(options.number("epochs", 4));
  const auto rate = float(options.number("rate", 0.003)),
             decay = float(options.number("decay", 0.15));
  Random random{uint64_t(options.number("seed", 1))};
  options.refuse_the_rest();
  std::vector<Sample> samples = read_samples(options.files);
  const std::vector<Sample> held_out(samples.end() - std::min<size_t>(samples.size() / 10, 15000),
                                     samples.end());
  samples.resize(samples.size() - held_out.size());

  const auto net = std::make_unique<Layers<float>>(), gradient = std::make_unique<Layers<float>>();
  if (from.empty()) {
    randomise(*net, random);
  } else {
    const auto start = read_weights(from);
    std::transform(flat(*start), flat(*start) + kParameters, flat(*net),
                   [](int16_t weight) { return float(weight) / kOne; });
  }

  AdamW optimiser;
  const double all = double(epochs) * samples.size();
  size_t seen = 0;
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    for (size_t i = samples.size(); i > 1; --i)
      std::swap(samples[i - 1], samples[random.below(int(i))]);
    Losses trained, tested;
    for (const Sample& sample : samples) {
      learn(*net, sample, trained, gradient.get());
      if (++seen % kBatch) continue;
      const double schedule = std::min(seen / (100.0 * kBatch), 1 - seen / all);
      optimiser.step(flat(*net), flat(*gradient), float(rate * schedule), decay);
    }
    for (const Sample& sample : held_out) learn(*net, sample, tested, nullptr);
    std::printf("epoch %d: value %.5f, held out %.5f; policy %.3f, held out %.3f, %.1f%% right\n",
                epoch, trained.value / samples.size(), tested.value / held_out.size(),
                trained.policy / samples.size(), tested.policy / held_out.size(),
                100 * tested.hits / held_out.size());
    std::fflush(stdout);
  }
  write_weights(*net, out);
}

}  // namespace
}  // namespace quoridor

int main(int argc, char** argv) try {
  quoridor::run({argc - 1, argv + 1});
} catch (const std::exception& error) {
  std::fprintf(stderr, "fit: %s\n", error.what());
  return 2;
}
