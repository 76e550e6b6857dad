#include "retrograde.hpp"

#include <algorithm>
#include <utility>

#include "score.hpp"

namespace quoridor {
namespace {

constexpr int kOffset[4] = {9, -9, 1, -1};  // the opposite of direction d is d ^ 1

bool allows(const Passages& open, int square, int direction) {
  const int lower = std::min(square, square + kOffset[direction]);
  return lower >= 0 && has(direction < 2 ? open.north : open.east, lower);
}

}  // namespace

const Scores& Retrograde::solve(const Position& base, const std::vector<Move>& walls,
                                const std::vector<Exits>& exits) {
  lay_out(base, walls);
  for (int side : {kRed, kBlue})
    for (int waiter = 0; waiter < kSquares; ++waiter)
      for (int mover = 0; mover < kSquares; ++mover)
        best_[state_of(side, mover, waiter)] =
            mover != waiter && lanes_of(side, mover, waiter) ? 0 : kNone;
  watched_ = state_of(base.after_pass());
  wall_scores_.assign(walls.size(), 0);
  for (int winner : {kRed, kBlue}) find_wins_of(winner, exits);
  return best_;
}

void Retrograde::lay_out(const Position& base, const std::vector<Move>& walls) {
  open_ = base.passages();
  const Lanes all = ~Lanes{0} >> (128 - walls.size());
  for (int square = 0; square < kSquares; ++square) {
    for (int d = 0; d < 4; ++d) step_[square][d] = allows(open_, square, d) ? all : 0;
    beside_[square] = open_.neighbours(bit(square));
    connected_[kRed][square] = connected_[kBlue][square] = 0;
  }
  for (int lane = 0; lane < int(walls.size()); ++lane) {
    const Move wall = walls[lane];
    const Passages open =
        wall == kNoMove ? open_ : open_.with_wall(orientation_of(wall), square_of(wall));
    const auto block = [&](Bits steps, int d) {
      for_each(steps, [&](int square) {
        step_[square][d] &= ~bit(lane), step_[square + kOffset[d]][d ^ 1] &= ~bit(lane);
      });
    };
    block(open.north ^ open_.north, 0), block(open.east ^ open_.east, 2);
    for (int player : {kRed, kBlue}) {
      Bits region = kGoal[player];
      for (Bits before = 0; before != region;) before = region, region |= open.neighbours(region);
      for_each(region, [&](int square) { connected_[player][square] |= bit(lane); });
    }
  }
  for (int player : {kRed, kBlue})
    for (int square = 0; square < kSquares; ++square)
      standing_[player][square] = has(kGoal[player], square) ? 0 : connected_[player][square];
}

// The winner's states are decided after an odd number of plies, and the loser's after an even one.
void Retrograde::find_wins_of(int winner, const std::vector<Exits>& exits) {
  const int loser = winner ^ 1;
  std::fill(decided_.begin(), decided_.end(), 0);
  std::fill(may_exit_.begin(), may_exit_.end(), 0);
  for (auto& list : events_) list.clear();
  for (const Exits& some : exits) list_exits(winner, some);

  for_each(kGoal[winner], [&](int waiter) {
    for (int mover = 0; mover < kSquares; ++mover)
      if (const Lanes lanes = lanes_of(loser, mover, waiter); lanes && mover != waiter)
        decide(loser, mover, waiter, lanes, 0);
  });
  for (int plies = 1; changed_rows_ || plies < int(events_.size()); ++plies)
    plies % 2 ? play_back<true>(winner, plies) : play_back<false>(loser, plies);
}

void Retrograde::list_exits(int winner, const Exits& exits) {
  const int side = exits.holder;
  for (int lane = 0; lane < int(exits.scores.size()); ++lane) {
    const Lanes one = bit(lane);
    for (int mover = 0; mover < kSquares; ++mover) {
      for (int waiter = 0; standing_[side][mover] && waiter < kSquares; ++waiter) {
        const int score = (*exits.scores[lane])[state_of(side ^ 1, waiter, mover)];
        if (score == kNone) continue;
        if (side != winner) may_exit_[mover * kSquares + waiter] |= one;
        if (side == winner ? score <= 0 : score >= 0) continue;
        const size_t plies = kWin - std::abs(score);
        if (plies >= events_.size()) events_.resize(plies + 1);
        events_[plies].push_back({uint8_t(mover), uint8_t(waiter), uint8_t(lane)});
      }
    }
  }
}

// Looks again at each state of `side` with a move into one that was decided a ply ago.
template <bool kWins>
void Retrograde::play_back(int side, int plies) {
  Bits movers[kSquares] = {};
  for_each(std::exchange(changed_rows_, 0), [&](int waiter) {
    const Bits arrived = std::exchange(changed_[side ^ 1][waiter], 0);
    movers[waiter] = open_.neighbours(arrived) | (arrived & beside_[waiter] ? beside_[waiter] : 0);
  });
  const auto undecided = [&](int mover, int waiter) {
    return standing_[side][mover] & standing_[side ^ 1][waiter] &
           ~decided_[kMargin + (side * kSquares + mover) * kSquares + waiter];
  };
  if (plies < int(events_.size())) {
    for (const auto [mover, waiter, lane] : events_[plies]) {
      if (!kWins) {
        may_exit_[mover * kSquares + waiter] &= ~bit(lane);
        movers[waiter] |= bit(mover);
      } else if (has(undecided(mover, waiter), lane)) {
        decide(side, mover, waiter, bit(lane), plies);
      }
    }
  }
  for (int waiter = 0; waiter < kSquares; ++waiter) {
    for_each(movers[waiter] & ~bit(waiter), [&](int mover) {
      Lanes lanes = undecided(mover, waiter);
      if (!kWins) lanes &= ~may_exit_[mover * kSquares + waiter];
      if (lanes && (lanes &= decided_by_steps<kWins>(side, mover, waiter)))
        decide(side, mover, waiter, lanes, plies);
    });
  }
}

// The lanes in which some pawn move wins, or in which every one loses.
template <bool kWins>
Retrograde::Lanes Retrograde::decided_by_steps(int side, int mover, int waiter) const {
  const Lanes* next = &decided_[kMargin + ((side ^ 1) * kSquares + waiter) * kSquares];
  Lanes found = 0;  // with a move that wins, or with one that is not known to lose
  const auto consider = [&](Lanes allowed, int to) {
    found |= allowed & (kWins ? next[to] : ~next[to]);
  };
  for (int d = 0; d < 4; ++d) {
    const Lanes allowed = step_[mover][d];
    if (mover + kOffset[d] != waiter) {
      consider(allowed, mover + kOffset[d]);
      continue;
    }
    const Lanes straight = step_[waiter][d];
    consider(allowed & straight, waiter + kOffset[d]);
    for (int aside : {d ^ 2, d ^ 3})
      consider(allowed & ~straight & step_[waiter][aside], waiter + kOffset[aside]);
  }
  return kWins ? found : ~found;
}

// For whoever places the wall, the first lane that the mover loses is the best. Where the mover
// wins them all, it is the last.
inline void Retrograde::decide(int side, int mover, int waiter, Lanes lanes, int plies) {
  const int state = state_of(side, mover, waiter);
  const bool wins = plies % 2;
  const auto score = int16_t(wins ? plies + 1 - kWin : kWin - plies - 1);
  Lanes& decided = decided_[kMargin + (side * kSquares + mover) * kSquares + waiter];
  decided |= lanes;
  changed_[side][mover] |= bit(waiter);
  changed_rows_ |= bit(mover);
  if (wins ? decided == lanes_of(side, mover, waiter) : !best_[state]) best_[state] = score;
  if (state == watched_) for_each(lanes, [&](int lane) { wall_scores_[lane] = score; });
}

}  // namespace quoridor
