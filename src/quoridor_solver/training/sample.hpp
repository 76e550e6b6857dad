// One searched position of a self-play game. A sample file is a plain array of these.
#pragma once

#include "board.hpp"

namespace quoridor {

struct Sample {
  static constexpr uint8_t kVersion = 1;

  uint64_t walls[2];  // bit 8 * rank + file
  uint8_t pawn[2], hand[2], side;
  Move best;
  uint8_t version;
  bool quick;      // the search was a short one
  float searched;  // the mover's chance of winning, by this position's search
  float followed;  // the same, blended with the searches and the result that followed

  static Sample of(const Position& position, Move best, float chance, bool quick) {
    Sample sample{{}, {}, {}, position.side, best, kVersion, quick, chance, chance};
    for (int i : {0, 1}) {
      sample.pawn[i] = position.pawn[i];
      sample.hand[i] = position.hand[i];
      for_each(position.walls[i], [&](int slot) { sample.walls[i] |= 1ull << (slot - slot / 9); });
    }
    return sample;
  }

  // The position and its best move.
  std::pair<Position, Move> unpack() const {
    Position position;
    position.side = side;
    for (int i : {0, 1}) {
      position.pawn[i] = pawn[i];
      position.hand[i] = hand[i];
      for_each(walls[i], [&](int index) { position.walls[i] |= bit(index + index / 8); });
    }
    return {position, best};
  }
};
static_assert(sizeof(Sample) == 32);

}  // namespace quoridor
