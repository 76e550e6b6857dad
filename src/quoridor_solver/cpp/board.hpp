// Bitboards, moves and the position.
//
// Square 9 * rank + file is one bit of a 128-bit word. A wall is named, as in the notation, by
// the one of its four squares nearest a1, so sets of walls use the same layout.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace quoridor {

using Bits = unsigned __int128;

constexpr int kSquares = 81;
constexpr int kRed = 0, kBlue = 1;
constexpr int kHorizontal = 0, kVertical = 1;
constexpr int kWallsEach = 10;

constexpr Bits rectangle(int rank_from, int rank_to, int file_from, int file_to) {
  Bits bits = 0;
  for (int rank = rank_from; rank <= rank_to; ++rank)
    for (int file = file_from; file <= file_to; ++file) bits |= Bits{1} << (9 * rank + file);
  return bits;
}

constexpr Bits kSlots = rectangle(0, 7, 0, 7);
constexpr Bits kGoal[2] = {rectangle(8, 8, 0, 8), rectangle(0, 0, 0, 8)};

constexpr Bits bit(int square) { return Bits{1} << square; }
constexpr bool has(Bits bits, int square) { return (bits >> square) & 1; }

inline int count(Bits bits) {
  return __builtin_popcountll(uint64_t(bits)) + __builtin_popcountll(uint64_t(bits >> 64));
}

inline int lowest(Bits bits) {
  return uint64_t(bits) ? __builtin_ctzll(uint64_t(bits))
                        : 64 + __builtin_ctzll(uint64_t(bits >> 64));
}

template <typename Visit>
inline void for_each(Bits bits, Visit visit) {
  for (auto low = uint64_t(bits); low; low &= low - 1) visit(__builtin_ctzll(low));
  for (auto high = uint64_t(bits >> 64); high; high &= high - 1) visit(64 + __builtin_ctzll(high));
}

// A pawn move is its target square; then come 81 horizontal and 81 vertical walls.
using Move = uint8_t;
constexpr int kMoveCodes = 3 * kSquares;
constexpr Move kNoMove = 255;

constexpr Move wall_move(int orientation, int slot) { return Move(81 * (1 + orientation) + slot); }
constexpr bool is_wall(Move move) { return move >= kSquares; }
constexpr int orientation_of(Move wall) { return wall >= 2 * kSquares; }
constexpr int square_of(Move move) { return move % kSquares; }

inline std::string move_name(Move move) {
  std::string name{char('a' + square_of(move) % 9), char('1' + square_of(move) / 9)};
  if (is_wall(move)) name += "hv"[orientation_of(move)];
  return name;
}

// SplitMix64: unlike the standard distributions, it gives the same numbers on every platform.
struct Random {
  uint64_t state;

  constexpr uint64_t next() {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  constexpr int below(int limit) { return int(((next() >> 32) * uint64_t(limit)) >> 32); }
};

struct HashKeys {
  uint64_t pawn[2][kSquares]{}, wall[kMoveCodes]{}, hand[2][kWallsEach + 1]{}, blue_to_move{};

  constexpr HashKeys() {
    Random random{1};
    for (auto& side : pawn)
      for (auto& key : side) key = random.next();
    for (auto& key : wall) key = random.next();
    for (auto& side : hand)
      for (auto& key : side) key = random.next();
    blue_to_move = random.next();
  }
};
inline constexpr HashKeys kKeys;

// The steps that no wall or edge blocks, each marked on its square nearer a1.
struct Passages {
  Bits north, east;

  Bits neighbours(Bits from) const {
    return (from & north) << 9 | (from >> 9 & north) | (from & east) << 1 | (from >> 1 & east);
  }

  Passages with_wall(int orientation, int slot) const {
    if (orientation == kHorizontal) return {north & ~(Bits{3} << slot), east};
    return {north, east & ~(Bits{513} << slot)};
  }
};

struct Position {
  Bits walls[2] = {0, 0};  // by orientation
  uint64_t key = 0;
  uint8_t pawn[2] = {4, 76};
  uint8_t hand[2] = {kWallsEach, kWallsEach};
  uint8_t side = kRed;

  Position() { rehash(); }

  void rehash() {
    key = side ? kKeys.blue_to_move : 0;
    for (int i : {0, 1}) {
      key ^= kKeys.pawn[i][pawn[i]] ^ kKeys.hand[i][hand[i]];
      for_each(walls[i], [&](int slot) { key ^= kKeys.wall[wall_move(i, slot)]; });
    }
  }

  bool has_won(int player) const { return player == kRed ? pawn[kRed] >= 72 : pawn[kBlue] < 9; }
  bool is_over() const { return has_won(kRed) || has_won(kBlue); }

  Passages passages() const {
    constexpr Bits below_top = rectangle(0, 7, 0, 8), left_of_edge = rectangle(0, 8, 0, 7);
    const Bits h = walls[kHorizontal], v = walls[kVertical];
    return {below_top & ~(h | h << 1), left_of_edge & ~(v | v << 9)};
  }

  // Where a wall neither overlaps nor crosses another. It may still seal a pawn in.
  Bits free_slots(int orientation) const {
    const Bits h = walls[kHorizontal], v = walls[kVertical];
    return kSlots & ~(h | v | (orientation == kHorizontal ? h << 1 | h >> 1 : v << 9 | v >> 9));
  }

  Position after_pass() const {
    Position next = *this;
    next.side ^= 1;
    next.key ^= kKeys.blue_to_move;
    return next;
  }

  Position after(Move move) const {
    Position next = after_pass();
    if (is_wall(move)) {
      next.walls[orientation_of(move)] |= bit(square_of(move));
      next.key ^= kKeys.wall[move] ^ kKeys.hand[side][hand[side]];
      next.key ^= kKeys.hand[side][--next.hand[side]];
    } else {
      next.key ^= kKeys.pawn[side][pawn[side]] ^ kKeys.pawn[side][move];
      next.pawn[side] = move;
    }
    return next;
  }
};

// Where the pawn on `from` may go while the other stands on `other`.
inline Bits pawn_targets(const Passages& passages, int from, int other) {
  const Bits steps = passages.neighbours(bit(from));
  if (!has(steps, other)) return steps;
  const Bits beyond = passages.neighbours(bit(other)) & ~bit(from);
  const int behind = 2 * other - from;
  const bool straight = behind >= 0 && has(beyond, behind);
  return (steps & ~bit(other)) | (straight ? bit(behind) : beyond);
}

// The slots where a new wall would meet other walls or the edge at one or more of its three
// posts, and at two or more. Only the second kind can close off a region.
struct Contacts {
  Bits one, two;
};

inline Contacts contacts(const Position& position, int orientation) {
  constexpr Bits west = rectangle(0, 7, 0, 0), east = rectangle(0, 7, 7, 7);
  constexpr Bits south = rectangle(0, 0, 0, 7), north = rectangle(7, 7, 0, 7);
  const Bits h = position.walls[kHorizontal], v = position.walls[kVertical];
  const Bits posts = (h | h << 1 | h >> 1 | v | v << 9 | v >> 9) & kSlots;
  const Bits first = orientation == kHorizontal ? posts << 1 | west : posts << 9 | south;
  const Bits last = orientation == kHorizontal ? posts >> 1 | east : posts >> 9 | north;
  return {(first | posts | last) & kSlots, ((first & last) | (posts & (first | last))) & kSlots};
}

}  // namespace quoridor
