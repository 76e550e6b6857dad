// The hand-written evaluation and move ordering: paths, walls in hand and tempo.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "prospects.hpp"
#include "score.hpp"

namespace quoridor {

// The network learns a correction to half of this, so a change here needs new weights.
inline int hand_evaluate(const Position& position, const Prospects& prospects) {
  // The last walls are worth the most: without any, a player can no longer answer a threat.
  constexpr int kHandValue[] = {0, 330, 560, 760, 940, 1110, 1270, 1420, 1560, 1690, 1810};
  constexpr int kStep = 70, kStepPerWallPlaced = 3;
  const int us = position.side, them = us ^ 1;
  const int step = kStep + kStepPerWallPlaced * (20 - position.hand[us] - position.hand[them]);
  return step * (prospects[them].length - prospects[us].length) + step / 2 +
         kHandValue[position.hand[us]] - kHandValue[position.hand[them]];
}

inline void hand_rate_moves(const Position& position, const Prospects& prospects,
                            RatedMoves& moves) {
  const int us = position.side, them = us ^ 1;
  for_each(pawn_targets(position.passages(), position.pawn[us], position.pawn[them]), [&](int to) {
    moves.add(Move(to), has(prospects[us].squares, to) ? 6 * kNat : 3 * kNat);
  });
  if (!position.hand[us]) return;
  for (int orientation : {kHorizontal, kVertical}) {
    const Contacts meets = contacts(position, orientation);
    for_each(position.free_slots(orientation), [&](int slot) {
      const auto is_beside = [&](int square) {
        return std::abs(2 * (slot / 9 - square / 9) + 1) <= 1 &&
               std::abs(2 * (slot % 9 - square % 9) + 1) <= 1;
      };
      const int halves = 4 * has(prospects[them].cutting[orientation], slot) +
                         2 * has(prospects[them].touching[orientation], slot) -
                         2 * has(prospects[us].cutting[orientation], slot) + has(meets.one, slot) +
                         2 * has(meets.two, slot) + is_beside(position.pawn[them]) +
                         is_beside(position.pawn[us]);
      moves.add(wall_move(orientation, slot), halves * kNat / 2);
    });
  }
}

}  // namespace quoridor
