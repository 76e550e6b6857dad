// What the network sees. Each pawn's prospects are described from its own side of the board, so
// one set of weights serves both colours. The engine and the trainer share this file.
#pragma once

#include <algorithm>

#include "score.hpp"
#include "threats.hpp"

namespace quoridor {

// The first index of each group of inputs.
namespace input {
constexpr int kLengths = 32, kLeads = 21, kHands = kWallsEach + 1, kFewHands = 4;
constexpr int kPawn = 0;
constexpr int kOtherPawn = kPawn + kSquares;
constexpr int kOtherPawnNearby = kOtherPawn + kSquares;
constexpr int kBothHands = kOtherPawnNearby + 50;
constexpr int kLength = kBothHands + kHands * kHands;
constexpr int kLengthByTheirHand = kLength + kLengths;
constexpr int kLead = kLengthByTheirHand + kLengths * kHands;
constexpr int kLeadByTheirHand = kLead + kLeads;
constexpr int kOverlap = kLeadByTheirHand + kLeads * kHands;
constexpr int kCuts = kOverlap + 12;
constexpr int kFreeCuts = kCuts + 20;
constexpr int kTouches = kFreeCuts + 16;
constexpr int kExposure = kTouches + 24 * kFewHands;
constexpr int kDetour = kExposure + 16;
constexpr int kLeadAfterDetour = kDetour + 20 * kFewHands;
constexpr int kSealings = kLeadAfterDetour + kLeads;
constexpr int kAmbush = kSealings + 5;
constexpr int kLeadAfterAmbush = kAmbush + 20 * kFewHands;
constexpr int kAmbushStep = kLeadAfterAmbush + kLeads;
constexpr int kWayRound = kAmbushStep + 12;
constexpr int kLeadAfterWayRound = kWayRound + 20 * kFewHands;
constexpr int kRoute = kLeadAfterWayRound + kLeads;
constexpr int kWall = kRoute + kSquares;
constexpr int kWallNearby = kWall + 128;
constexpr int kCount = kWallNearby + 73;
}  // namespace input

// A move's rating is the sum of four of the network's outputs, from these groups.
namespace term {
constexpr int kWall = 0;
constexpr int kNearUs = kWall + 128;
constexpr int kNearThem = kNearUs + 73;
constexpr int kEffect = kNearThem + 73;
constexpr int kDirection = kEffect + 48;
constexpr int kOnRoute = kDirection + 25;
constexpr int kFacing = kOnRoute + 2;
constexpr int kGain = kFacing + 10;
constexpr int kCount = 384;
static_assert(kGain + 5 <= kCount);
}  // namespace term

// Squares and walls as a player sees them.
struct Views {
  static constexpr int kFar = 72;
  uint8_t square[2][kSquares]{};
  uint8_t wall[2][kMoveCodes]{};
  uint8_t nearby[2][kSquares][kMoveCodes]{};  // a wall within three squares of a pawn, or kFar

  Views() {
    for (int player : {kRed, kBlue}) {
      for (int at = 0; at < kSquares; ++at)
        square[player][at] = uint8_t(player == kRed ? at : 72 - at / 9 * 9 + at % 9);
      for (int orientation : {kHorizontal, kVertical}) {
        for_each(kSlots, [&](int slot) {
          const Move move = wall_move(orientation, slot);
          const int rank = player == kRed ? slot / 9 : 7 - slot / 9, file = slot % 9;
          wall[player][move] = uint8_t(64 * orientation + 8 * rank + file);
          for (int at = 0; at < kSquares; ++at) {
            const unsigned up = rank - square[player][at] / 9 + 3, right = file - at % 9 + 3;
            nearby[player][at][move] =
                uint8_t(up < 6 && right < 6 ? 36 * orientation + 6 * up + right : kFar);
          }
        });
      }
    }
  }
};
inline const Views kViews;

struct Inputs {
  int size = 0;
  uint16_t index[144];  // 21 single inputs, 81 squares, and two for each of 20 walls

  void add(int input) { index[size++] = uint16_t(input); }
};

// Lists one player's inputs, and returns the wall that threatens that player most.
inline Move describe(const Position& position, const Routes& routes, int player, Inputs& inputs) {
  using namespace input;
  const int other = player ^ 1;
  const Route &ours = routes[player], &theirs = routes[other];
  const auto& view = kViews.square[player];
  const int pawn = view[position.pawn[player]], other_pawn = view[position.pawn[other]];
  const int their_hand = position.hand[other], few = std::min(their_hand, kFewHands) - 1;
  const int length = std::min(ours.length, kLengths - 1);
  const int lead = theirs.length - ours.length;
  const auto lead_index = [](int steps) { return std::clamp(steps + kLeads / 2, 0, kLeads - 1); };
  const unsigned up = other_pawn / 9 - pawn / 9 + 3, right = other_pawn % 9 - pawn % 9 + 3;

  inputs.add(kPawn + pawn);
  inputs.add(kOtherPawn + other_pawn);
  inputs.add(kOtherPawnNearby + (up < 7 && right < 7 ? 7 * up + right
                                 : (up + right) % 2  ? 49
                                                     : 24));
  inputs.add(kBothHands + kHands * position.hand[player] + their_hand);
  inputs.add(kLength + length);
  inputs.add(kLengthByTheirHand + kHands * length + their_hand);
  inputs.add(kLead + lead_index(lead));
  inputs.add(kLeadByTheirHand + kHands * lead_index(lead) + their_hand);
  inputs.add(kOverlap + std::min(count(ours.squares & theirs.squares), 11));
  if (!their_hand) return kNoMove;  // this route can no longer be attacked

  int cuts = 0, free_cuts = 0, touches = 0;
  for (int orientation : {kHorizontal, kVertical}) {
    cuts += count(ours.cutting[orientation]);
    free_cuts += count(ours.cutting[orientation] & ~theirs.cutting[orientation]);
    touches += count(ours.touching[orientation]);
    for_each(position.walls[orientation], [&](int slot) {
      const Move wall = wall_move(orientation, slot);
      const int nearby = kViews.nearby[player][position.pawn[player]][wall];
      inputs.add(kWall + kViews.wall[player][wall]);
      inputs.index[inputs.size] = uint16_t(kWallNearby + nearby);
      inputs.size += nearby != Views::kFar;
    });
  }
  for_each(ours.squares, [&](int square) { inputs.add(kRoute + view[square]); });
  const Threat threat = find_threat(position, player, ours);
  if (ours.exposure) {
    const int extra = way_round(position, player, ours);
    inputs.add(kWayRound + kFewHands * (extra == kSealed ? 19 : std::min(extra, 18)) + few);
    if (extra != kSealed) inputs.add(kLeadAfterWayRound + lead_index(lead - std::min(extra, 18)));
  }
  inputs.add(kAmbush + kFewHands * std::min(threat.ambush, 19) + few);
  inputs.add(kLeadAfterAmbush + lead_index(lead - threat.ambush));
  inputs.add(kAmbushStep + std::min(threat.ambush_step, 11));
  inputs.add(kCuts + std::min(cuts, 19));
  inputs.add(kFreeCuts + std::min(free_cuts, 15));
  inputs.add(kTouches + kFewHands * std::min(touches, 23) + few);
  inputs.add(kExposure + std::min(ours.exposure, 15));
  inputs.add(kDetour + kFewHands * std::min(threat.detour, 19) + few);
  inputs.add(kLeadAfterDetour + lead_index(lead - threat.detour));
  inputs.add(kSealings + std::min(threat.sealings, 4));
  return threat.wall;
}

// Which set of output weights turns the last layer into a score.
inline int phase_of(const Position& position) {
  return (position.hand[position.side] > 0) + 2 * (position.hand[position.side ^ 1] > 0);
}

// Calls visit(move, term, term, term, term) for each move that passes the overlap test.
// `threats` is what describe() returned for each colour.
template <typename Visit>
inline void describe_moves(const Position& position, const Routes& routes, const Move threats[2],
                           Visit visit) {
  using namespace term;
  const int us = position.side, them = us ^ 1;
  const int from = position.pawn[us], other = position.pawn[them];
  const auto& view = kViews.square[us];
  const Passages open = position.passages();
  for_each(pawn_targets(open, from, other), [&](int to) {
    const int up = view[to] / 9 - view[from] / 9, right = to % 9 - from % 9;
    const int gap = std::abs(to / 9 - other / 9) + std::abs(to % 9 - other % 9);
    const bool facing = has(open.neighbours(bit(to)), other);
    const bool on_route = has(routes[us].squares, to);
    const int gain = on_route ? std::abs(up) + std::abs(right)
                              : routes[us].length - distance(open, bit(to), kGoal[us]);
    visit(Move(to), kDirection + 5 * (up + 2) + right + 2, kOnRoute + on_route,
          kFacing + 2 * (facing ? 0 : std::min(gap, 4)) + has(routes[them].squares, to),
          kGain + std::clamp(gain + 2, 0, 4));
  });
  if (!position.hand[us]) return;

  uint8_t effect[kMoveCodes] = {};
  for (int orientation : {kHorizontal, kVertical}) {
    const Bits free = position.free_slots(orientation);
    const auto mark = [&](Bits slots, int amount) {
      for_each(slots & free, [&](int slot) { effect[wall_move(orientation, slot)] += amount; });
    };
    const Contacts meets = contacts(position, orientation);
    mark(meets.one, 1), mark(meets.two, 1);
    mark(routes[us].touching[orientation], 3), mark(routes[us].cutting[orientation], 3);
    mark(routes[them].touching[orientation], 12), mark(routes[them].cutting[orientation], 12);
  }
  if (threats[us] != kNoMove) effect[threats[us]] += 3;
  if (threats[them] != kNoMove) effect[threats[them]] += 12;
  for (int orientation : {kHorizontal, kVertical}) {
    for_each(position.free_slots(orientation), [&](int slot) {
      const Move wall = wall_move(orientation, slot);
      visit(wall, kWall + kViews.wall[us][wall], kNearUs + kViews.nearby[us][from][wall],
            kNearThem + kViews.nearby[us][other][wall], kEffect + effect[wall]);
    });
  }
}

}  // namespace quoridor
