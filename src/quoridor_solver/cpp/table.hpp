// The transposition table. An entry is one atomic word, so threads share it without locks.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "board.hpp"

namespace quoridor {

enum Bound { kEmpty, kUpper, kLower, kExact };

struct Entry {
  uint32_t check : 22;
  uint32_t depth : 10;
  int16_t score;
  Move move;
  uint8_t bound : 2;
  uint8_t age : 6;
};
static_assert(sizeof(Entry) == sizeof(uint64_t));

class Table {
 public:
  static constexpr int kMaxDepth = 1023;

  explicit Table(size_t bytes) : buckets_(std::max<size_t>(1, bytes / sizeof(Bucket))) {}

  void clear() {
    for (auto& bucket : buckets_)
      for (auto& slot : bucket.slots) slot.store(0, std::memory_order_relaxed);
    age_ = 0;
  }

  void start_search() { age_ = (age_ + 1) & 63; }
  void prefetch(uint64_t key) { __builtin_prefetch(&bucket_of(key)); }

  Entry find(uint64_t key) {
    for (const auto& slot : bucket_of(key).slots) {
      const Entry entry = load(slot);
      if (entry.check == check_of(key) && entry.bound != kEmpty) return entry;
    }
    return {0, 0, 0, kNoMove, kEmpty, 0};
  }

  // Replaces the same position, or else the shallowest and oldest entry of its bucket.
  void store(uint64_t key, int depth, int score, Bound bound, Move move) {
    Slot* victim = nullptr;
    int least = 1 << 30;
    for (auto& slot : bucket_of(key).slots) {
      const Entry old = load(slot);
      if (old.check == check_of(key) && old.bound != kEmpty) {
        if (move == kNoMove) move = old.move;
        victim = &slot;
        break;
      }
      const int worth = old.bound == kEmpty ? -9999 : int(old.depth) - 24 * ((age_ - old.age) & 63);
      if (worth < least) least = worth, victim = &slot;
    }
    const Entry entry{check_of(key),  uint32_t(std::clamp(depth, 0, kMaxDepth)),
                      int16_t(score), move,
                      uint8_t(bound), age_};
    uint64_t word;
    std::memcpy(&word, &entry, sizeof word);
    victim->store(word, std::memory_order_relaxed);
  }

 private:
  using Slot = std::atomic<uint64_t>;
  struct alignas(32) Bucket {
    Slot slots[4] = {};
  };

  static uint32_t check_of(uint64_t key) { return key & 0x3fffff; }
  static Entry load(const Slot& slot) {
    const uint64_t word = slot.load(std::memory_order_relaxed);
    Entry entry;
    std::memcpy(&entry, &word, sizeof word);
    return entry;
  }
  Bucket& bucket_of(uint64_t key) { return buckets_[size_t(Bits{key} * buckets_.size() >> 64)]; }

  std::vector<Bucket> buckets_;
  uint8_t age_ = 0;
};

}  // namespace quoridor
