#include "kernels.hpp"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace quoridor {
namespace {

// Plain loops, which the compiler vectorises as far as it can.
void embed_portable(const int16_t (*rows)[kWidth], const uint16_t* chosen, int count,
                    int16_t* out) {
  int16_t sum[kWidth] = {};
  for (int i = 0; i < count; ++i)
    for (int j = 0; j < kWidth; ++j) sum[j] = int16_t(sum[j] + rows[chosen[i]][j]);
  for (int j = 0; j < kWidth; ++j) out[j] = std::clamp<int16_t>(sum[j], 0, kOne);
}

void multiply_portable(const int16_t* weights, const int16_t* in, int count, int32_t* out) {
  int32_t sum[kBlock] = {};
  for (int i = 0; i < count; i += 2, weights += 2 * kBlock) {
    if (!(in[i] | in[i + 1])) continue;
    for (int j = 0; j < kBlock; ++j)
      sum[j] += weights[2 * j] * in[i] + weights[2 * j + 1] * in[i + 1];
  }
  std::copy_n(sum, kBlock, out);
}

#if defined(__x86_64__)

int32_t pair_at(const int16_t* in) {
  int32_t pair;
  std::memcpy(&pair, in, sizeof pair);
  return pair;
}

// Most inputs are zero, and the weights do not fit the first cache, so it pays to skip their rows.
// Bit i is set unless both inputs of pair i are zero. It looks at up to 64 pairs.
[[gnu::target("avx2")]] uint64_t active_pairs(const int16_t* in, int count) {
  uint64_t active = 0;
  for (int i = 0; i < std::min(count, 128); i += 16) {
    const __m256i pairs = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(in + i));
    const __m256i positive = _mm256_cmpgt_epi32(pairs, _mm256_setzero_si256());
    active |= uint64_t(_mm256_movemask_ps(_mm256_castsi256_ps(positive))) << i / 2;
  }
  return active;
}

[[gnu::target("avx2")]] void embed_avx2(const int16_t (*rows)[kWidth], const uint16_t* chosen,
                                        int count, int16_t* out) {
  __m256i sum[kWidth / 16] = {};
  for (int i = 0; i < count; ++i) {
    const auto* row = reinterpret_cast<const __m256i*>(rows[chosen[i]]);
    for (int j = 0; j < kWidth / 16; ++j) sum[j] = _mm256_add_epi16(sum[j], row[j]);
  }
  for (int j = 0; j < kWidth / 16; ++j) {
    const __m256i positive = _mm256_max_epi16(sum[j], _mm256_setzero_si256());
    reinterpret_cast<__m256i*>(out)[j] = _mm256_min_epi16(positive, _mm256_set1_epi16(kOne));
  }
}

[[gnu::target("avx2")]] void multiply_avx2(const int16_t* weights, const int16_t* in, int count,
                                           int32_t* out) {
  __m256i sum[kBlock / 8] = {};
  for (int first = 0; first < count; first += 128) {
    for (uint64_t left = active_pairs(in + first, count - first); left; left &= left - 1) {
      const int i = first + 2 * __builtin_ctzll(left);
      const auto* row = reinterpret_cast<const __m256i*>(weights + i * kBlock);
      const __m256i pair = _mm256_set1_epi32(pair_at(in + i));
      for (int j = 0; j < kBlock / 8; ++j)
        sum[j] = _mm256_add_epi32(sum[j], _mm256_madd_epi16(row[j], pair));
    }
  }
  for (int j = 0; j < kBlock / 8; ++j) reinterpret_cast<__m256i*>(out)[j] = sum[j];
}

[[gnu::target("avx512bw")]] void embed_avx512(const int16_t (*rows)[kWidth], const uint16_t* chosen,
                                              int count, int16_t* out) {
  __m512i sum[kWidth / 32] = {};
  for (int i = 0; i < count; ++i) {
    const auto* row = reinterpret_cast<const __m512i*>(rows[chosen[i]]);
    for (int j = 0; j < kWidth / 32; ++j) sum[j] = _mm512_add_epi16(sum[j], row[j]);
  }
  for (int j = 0; j < kWidth / 32; ++j) {
    const __m512i positive = _mm512_max_epi16(sum[j], _mm512_setzero_si512());
    reinterpret_cast<__m512i*>(out)[j] = _mm512_min_epi16(positive, _mm512_set1_epi16(kOne));
  }
}

[[gnu::target("avx512bw")]] void multiply_avx512(const int16_t* weights, const int16_t* in,
                                                 int count, int32_t* out) {
  __m512i sum[kBlock / 16] = {};
  for (int first = 0; first < count; first += 128) {
    for (uint64_t left = active_pairs(in + first, count - first); left; left &= left - 1) {
      const int i = first + 2 * __builtin_ctzll(left);
      const auto* row = reinterpret_cast<const __m512i*>(weights + i * kBlock);
      const __m512i pair = _mm512_set1_epi32(pair_at(in + i));
      for (int j = 0; j < kBlock / 16; ++j)
        sum[j] = _mm512_add_epi32(sum[j], _mm512_madd_epi16(row[j], pair));
    }
  }
  for (int j = 0; j < kBlock / 16; ++j) reinterpret_cast<__m512i*>(out)[j] = sum[j];
}

#elif defined(__aarch64__)

// In both, the sums stay in 16 of the 32 registers.
void embed_neon(const int16_t (*rows)[kWidth], const uint16_t* chosen, int count, int16_t* out) {
  int16x8_t sum[kWidth / 8] = {};
  for (int i = 0; i < count; ++i) {
#pragma GCC unroll 16
    for (int j = 0; j < kWidth / 8; ++j)
      sum[j] = vaddq_s16(sum[j], vld1q_s16(rows[chosen[i]] + 8 * j));
  }
#pragma GCC unroll 16
  for (int j = 0; j < kWidth / 8; ++j)
    vst1q_s16(out + 8 * j, vminq_s16(vmaxq_s16(sum[j], vdupq_n_s16(0)), vdupq_n_s16(kOne)));
}

void multiply_neon(const int16_t* weights, const int16_t* in, int count, int32_t* out) {
  int32x4_t sum[kBlock / 4] = {};
  for (int i = 0; i < count; i += 2, weights += 2 * kBlock) {
    if (!(in[i] | in[i + 1])) continue;
#pragma GCC unroll 8
    for (int j = 0; j < kBlock / 8; ++j) {
      const int16x8x2_t pair = vld2q_s16(weights + 16 * j);
      int32x4_t &low = sum[2 * j], &high = sum[2 * j + 1];
      low = vmlal_n_s16(low, vget_low_s16(pair.val[0]), in[i]);
      low = vmlal_n_s16(low, vget_low_s16(pair.val[1]), in[i + 1]);
      high = vmlal_high_n_s16(vmlal_high_n_s16(high, pair.val[0], in[i]), pair.val[1], in[i + 1]);
    }
  }
#pragma GCC unroll 16
  for (int j = 0; j < kBlock / 4; ++j) vst1q_s32(out + 4 * j, sum[j]);
}

#endif

}  // namespace

std::vector<Kernels> available_kernels() {
  std::vector<Kernels> kernels;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512bw"))
    kernels.push_back({"avx512", embed_avx512, multiply_avx512});
  if (__builtin_cpu_supports("avx2")) kernels.push_back({"avx2", embed_avx2, multiply_avx2});
#elif defined(__aarch64__)
  kernels.push_back({"neon", embed_neon, multiply_neon});
#endif
  kernels.push_back({"portable", embed_portable, multiply_portable});
  return kernels;
}

}  // namespace quoridor
