// How badly walls could lengthen a route. This is what the network gains most from being told.
#pragma once

#include "routes.hpp"

namespace quoridor {

// The worst that one wall could do by closing a gap.
struct Threat {
  Bits walls[2] = {};       // by orientation, those that cause the longest detour
  uint8_t detour = 0;       // extra steps, if it is placed now
  uint8_t ambush = 0;       // extra steps, if it is held back until the pawn has walked up to it,
  uint8_t ambush_step = 0;  //   which takes this long
  uint8_t sealings = 0;     // closing walls that are illegal, because they leave no way round
};

inline Threat find_threat(const Position& position, int player, const Route& route,
                          const Stages& stages) {
  Threat threat;
  const Passages open = position.passages();
  for (int orientation : {kHorizontal, kVertical}) {
    for_each(route.cutting[orientation] & contacts(position, orientation).two, [&](int slot) {
      const Passages narrowed = open.with_wall(orientation, slot);
      const auto extra_steps = [&](int step) {
        const int rest = distance(narrowed, stages[step], kGoal[player]);
        return rest == kSealed ? kSealed : step + rest - route.length;
      };
      // From beside the wall the flood is shortest, and it tells as well whether the wall seals.
      const Bits beside = rectangle(0, 1, 0, 1) << slot;
      int step = 0;
      while (!(stages[step] & beside)) ++step;
      const int ambush = extra_steps(step);
      threat.sealings += ambush == kSealed;
      if (ambush == kSealed) return;
      if (ambush > threat.ambush || (ambush == threat.ambush && step < threat.ambush_step))
        threat.ambush = uint8_t(ambush), threat.ambush_step = uint8_t(step);

      if (ambush < threat.detour) return;  // placed now, it would do no more than that
      const int detour = step ? extra_steps(0) : ambush;
      if (detour > threat.detour)
        threat.detour = uint8_t(detour), threat.walls[0] = threat.walls[1] = 0;
      if (detour == threat.detour) threat.walls[orientation] |= bit(slot);
    });
  }
  return threat;
}

// Extra steps if several walls shut the area round the route's last exposed step, or kSealed.
inline int way_round(const Position& position, int player, const Route& route,
                     const Stages& stages) {
  const Passages open = position.passages();
  Bits shut = stages[route.exposure];
  for (int ring = 0; ring < 2; ++ring) shut |= open.neighbours(shut);
  shut &= ~stages[0];
  const Passages rest{open.north & ~(shut | shut >> 9), open.east & ~(shut | shut >> 1)};
  const int length = distance(rest, stages[0], kGoal[player]);
  return length == kSealed ? kSealed : length - route.length;
}

}  // namespace quoridor
