// What the network sees. Each pawn's prospects are described from its own side of the board, so
// one set of weights serves both colours. The engine and the trainer share this file.
#pragma once

#include <algorithm>

#include "prospects.hpp"
#include "score.hpp"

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

// Squares and walls as a player sees them, directly or in a mirror.
struct View {
  static constexpr int kFar = 72;
  uint8_t square[kSquares]{};
  uint8_t wall[kMoveCodes]{};
  uint8_t nearby[kSquares][kMoveCodes]{};  // a wall within three squares of a pawn, or kFar

  View(int player, bool mirrored) {
    const auto seen = [&](int at, int last) {
      return std::pair{player == kRed ? at / 9 : last - at / 9, mirrored ? last - at % 9 : at % 9};
    };
    for (int at = 0; at < kSquares; ++at)
      square[at] = uint8_t(9 * seen(at, 8).first + seen(at, 8).second);
    for (int orientation : {kHorizontal, kVertical}) {
      for_each(kSlots, [&](int slot) {
        const Move move = wall_move(orientation, slot);
        const auto [rank, file] = seen(slot, 7);
        wall[move] = uint8_t(64 * orientation + 8 * rank + file);
        for (int at = 0; at < kSquares; ++at) {
          const unsigned up = rank - square[at] / 9 + 3, right = file - square[at] % 9 + 3;
          nearby[at][move] =
              uint8_t(up < 6 && right < 6 ? 36 * orientation + 6 * up + right : kFar);
        }
      });
    }
  }
};
inline const View kViews[2][2] = {{{kRed, false}, {kRed, true}}, {{kBlue, false}, {kBlue, true}}};

// Of a position and its mirror image, the network is only ever shown one: that in which the mover's
// route leans to the left. So it treats left and right alike, and has half as much to learn.
inline bool is_shown_mirrored(const Position& position, const Prospects& prospects) {
  constexpr Bits left = rectangle(0, 8, 0, 3), right = rectangle(0, 8, 5, 8);
  for (int player : {int(position.side), position.side ^ 1}) {
    if (const int file = position.pawn[player] % 9; file != 4) return file > 4;
    const Bits route = prospects[player].squares;
    if (const int lean = count(route & right) - count(route & left)) return lean > 0;
  }
  // Both go down the middle, so the walls decide, those nearest the middle files first.
  for (int file = 3; file >= 0; --file) {
    for (const Bits walls : position.walls) {
      constexpr Bits column = rectangle(0, 7, 0, 0);
      const Bits on_left = walls >> file & column, on_right = walls >> (7 - file) & column;
      if (on_left != on_right) return on_right > on_left;
    }
  }
  return false;
}

struct Inputs {
  int size = 0;
  uint16_t index[144];  // 21 single inputs, 81 squares, and two for each of 20 walls

  void add(int input) { index[size++] = uint16_t(input); }
};

// Lists one player's inputs.
inline void describe(const Position& position, const Prospects& prospects, int player,
                     bool mirrored, Inputs& inputs) {
  using namespace input;
  const int other = player ^ 1;
  const Prospect &ours = prospects[player], &theirs = prospects[other];
  const View& view = kViews[player][mirrored];
  const int pawn = view.square[position.pawn[player]];
  const int other_pawn = view.square[position.pawn[other]];
  const int their_hand = position.hand[other], few = std::min(their_hand, kFewHands) - 1;
  const int length = std::min<int>(ours.length, kLengths - 1);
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
  if (!their_hand) return;  // this route can no longer be attacked

  int cuts = 0, free_cuts = 0, touches = 0;
  for (int orientation : {kHorizontal, kVertical}) {
    cuts += count(ours.cutting[orientation]);
    free_cuts += count(ours.cutting[orientation] & ~theirs.cutting[orientation]);
    touches += count(ours.touching[orientation]);
    for_each(position.walls[orientation], [&](int slot) {
      const Move wall = wall_move(orientation, slot);
      const int nearby = view.nearby[position.pawn[player]][wall];
      inputs.add(kWall + view.wall[wall]);
      inputs.index[inputs.size] = uint16_t(kWallNearby + nearby);
      inputs.size += nearby != View::kFar;
    });
  }
  for_each(ours.squares, [&](int square) { inputs.add(kRoute + view.square[square]); });
  const Threat& threat = ours.threat;
  if (ours.exposure) {
    const int extra = ours.way_round;
    inputs.add(kWayRound + kFewHands * (extra == kSealed ? 19 : std::min(extra, 18)) + few);
    if (extra != kSealed) inputs.add(kLeadAfterWayRound + lead_index(lead - std::min(extra, 18)));
  }
  inputs.add(kAmbush + kFewHands * std::min<int>(threat.ambush, 19) + few);
  inputs.add(kLeadAfterAmbush + lead_index(lead - threat.ambush));
  inputs.add(kAmbushStep + std::min<int>(threat.ambush_step, 11));
  inputs.add(kCuts + std::min(cuts, 19));
  inputs.add(kFreeCuts + std::min(free_cuts, 15));
  inputs.add(kTouches + kFewHands * std::min(touches, 23) + few);
  inputs.add(kExposure + std::min<int>(ours.exposure, 15));
  inputs.add(kDetour + kFewHands * std::min<int>(threat.detour, 19) + few);
  inputs.add(kLeadAfterDetour + lead_index(lead - threat.detour));
  inputs.add(kSealings + std::min<int>(threat.sealings, 4));
}

// Which set of output weights turns the last layer into a score.
inline int phase_of(const Position& position) {
  return (position.hand[position.side] > 0) + 2 * (position.hand[position.side ^ 1] > 0);
}

// Calls visit(move, term, term, term, term) for each move that passes the overlap test.
template <typename Visit>
inline void describe_moves(const Position& position, const Prospects& prospects, bool mirrored,
                           Visit visit) {
  using namespace term;
  const int us = position.side, them = us ^ 1;
  const int from = position.pawn[us], other = position.pawn[them];
  const View& view = kViews[us][mirrored];
  const Passages open = position.passages();
  for_each(pawn_targets(open, from, other), [&](int to) {
    const int up = view.square[to] / 9 - view.square[from] / 9;
    const int right = view.square[to] % 9 - view.square[from] % 9;
    const int gap = std::abs(to / 9 - other / 9) + std::abs(to % 9 - other % 9);
    const bool facing = has(open.neighbours(bit(to)), other);
    const bool on_route = has(prospects[us].squares, to);
    const int gain = on_route ? std::abs(up) + std::abs(right)
                              : prospects[us].length - distance(open, bit(to), kGoal[us]);
    visit(Move(to), kDirection + 5 * (up + 2) + right + 2, kOnRoute + on_route,
          kFacing + 2 * (facing ? 0 : std::min(gap, 4)) + has(prospects[them].squares, to),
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
    mark(prospects[us].touching[orientation], 3), mark(prospects[us].cutting[orientation], 3);
    mark(prospects[them].touching[orientation], 12), mark(prospects[them].cutting[orientation], 12);
    mark(prospects[us].threat.walls[orientation], 3);
    mark(prospects[them].threat.walls[orientation], 12);
  }
  for (int orientation : {kHorizontal, kVertical}) {
    for_each(position.free_slots(orientation), [&](int slot) {
      const Move wall = wall_move(orientation, slot);
      visit(wall, kWall + view.wall[wall], kNearUs + view.nearby[from][wall],
            kNearThem + view.nearby[other][wall], kEffect + effect[wall]);
    });
  }
}

}  // namespace quoridor
