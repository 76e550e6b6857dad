// One searched position of a self-play game. A sample file is a plain array of these.
#pragma once

#include "board.hpp"

namespace quoridor {

struct Sample {
  static constexpr uint8_t kVersion = 1;

  uint64_t walls[2];  // bit 8 * rank + file
  uint8_t pawn[2], hand[2], side;
  Move best;
  uint8_t version, unused;
  float searched;  // the mover's chance of winning, by this position's search
  float followed;  // the same, blended with the searches and the result that followed

  static Sample of(const Position& position, Move best, float chance) {
    Sample sample{{}, {}, {}, position.side, best, kVersion, 0, chance, chance};
    for (int i : {0, 1}) {
      sample.pawn[i] = position.pawn[i];
      sample.hand[i] = position.hand[i];
      for_each(position.walls[i], [&](int slot) { sample.walls[i] |= 1ull << (slot - slot / 9); });
    }
    return sample;
  }

  // The position, mirrored left to right if asked, and its best move.
  std::pair<Position, Move> unpack(bool mirrored) const {
    const auto image = [&](int square, int last_file) {
      return mirrored ? square + last_file - 2 * (square % 9) : square;
    };
    Position position;
    position.side = side;
    for (int i : {0, 1}) {
      position.pawn[i] = uint8_t(image(pawn[i], 8));
      position.hand[i] = hand[i];
      for_each(walls[i], [&](int index) { position.walls[i] |= bit(image(index + index / 8, 7)); });
    }
    return {position, Move(image(best, is_wall(best) ? 7 : 8))};
  }
};
static_assert(sizeof(Sample) == 32);

}  // namespace quoridor
