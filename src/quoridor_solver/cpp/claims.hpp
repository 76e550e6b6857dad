// The positions that threads are searching now, so that each takes a different move (ABDADA).
// A claim that is overwritten or seen late costs some work twice, and never a move.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace quoridor {

class Claims {
 public:
  bool has(uint64_t key) const { return keys_[key % kSize].load(std::memory_order_relaxed) == key; }
  void add(uint64_t key) { keys_[key % kSize].store(key, std::memory_order_relaxed); }
  void remove(uint64_t key) { keys_[key % kSize].store(0, std::memory_order_relaxed); }

 private:
  static constexpr size_t kSize = 4096;
  std::array<std::atomic<uint64_t>, kSize> keys_{};
};

}  // namespace quoridor
