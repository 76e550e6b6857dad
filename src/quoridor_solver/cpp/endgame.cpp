// With the walls fixed, a game has only 2 * 81 * 81 states, and working backward from the goal
// rows scores them all. Placing a wall is an exit from that table into the table of the next
// arrangement, so the arrangements are solved from the fullest down.
#include "endgame.hpp"

#include <algorithm>

#include "rules.hpp"
#include "score.hpp"

namespace quoridor {
namespace {

constexpr int kHalf = kSquares * kSquares, kStates = 2 * kHalf;
constexpr int kStride[2] = {kSquares, 1};
constexpr int16_t kNone = -32000;  // a pawn is sealed in; or, as an exit, no wall can be placed

using Scores = std::array<int16_t, kStates>;

constexpr int state_of(int side, int mover, int waiter) {
  return side * kHalf + mover * kStride[side] + waiter * kStride[side ^ 1];
}

int state_of(const Position& position) {
  const int side = position.side;
  return state_of(side, position.pawn[side], position.pawn[side ^ 1]);
}

// The score of a move, from the score of the state that it leads to.
constexpr int16_t one_ply_earlier(int16_t score) {
  return score == kNone ? kNone : int16_t((score > 0) - (score < 0) - score);
}

// Offers `side` the wall that leads to `next`, in every state.
void add_exit(Scores& exits, int side, const Scores& next) {
  int16_t* best = &exits[side * kHalf];
  const int16_t* reply = &next[(side ^ 1) * kHalf];
  for (int i = 0; i < kHalf; ++i) best[i] = std::max(best[i], one_ply_earlier(reply[i]));
}

class Retrograde {
 public:
  // `exits` holds the score of the best wall in each state, where there are walls to place.
  const Scores& solve(const Position& arrangement, const Scores* exits) {
    open_ = arrangement.passages();
    list_neighbours();
    size_ = 0;
    set_up_states();
    std::vector<std::pair<int, int>> events;  // (plies to the end, state), soonest last
    for (int state = 0; exits && state < kStates; ++state) {
      const int exit = (*exits)[state];
      if (!undecided_[state] || exit == kNone) continue;
      ++undecided_[state];
      if (exit) events.emplace_back(kWin - std::abs(exit), state);
    }
    std::sort(events.rbegin(), events.rend());

    // The states that end in an odd number of plies are wins for the mover, and the rest losses.
    for (int plies = 1, done = 0; done < size_ || !events.empty(); ++plies) {
      const int begin = size_;
      const bool wins = plies % 2;
      size_ = wins ? step_back<true>(done, begin) : step_back<false>(done, begin);
      done = begin;
      for (; !events.empty() && events.back().first == plies; events.pop_back())
        decide_one_move(events.back().second, wins, size_);
      const auto score = int16_t(wins ? kWin - plies : plies - kWin);
      for (int i = begin; i < size_; ++i) scores_[queue_[i]] = score;
    }
    return scores_;
  }

 private:
  void list_neighbours() {
    for (int square = 0; square < kSquares; ++square) {
      const Bits around = open_.neighbours(bit(square));
      degree_[square] = uint8_t(count(around));
      int i = 0;
      for_each(around, [&](int other) { neighbours_[square][i++] = uint8_t(other); });
    }
  }

  void set_up_states() {
    Bits connected[2] = {kGoal[kRed], kGoal[kBlue]};
    for (Bits& region : connected)
      for (Bits before = 0; before != region;) before = region, region |= open_.neighbours(region);
    scores_.fill(kNone);
    undecided_.fill(0);
    for (int side : {kRed, kBlue}) {
      const Bits waiting = connected[side ^ 1] & ~kGoal[side ^ 1];
      for_each(connected[side] & ~kGoal[side], [&](int mover) {
        for_each(waiting & ~bit(mover), [&](int waiter) {
          scores_[state_of(side, mover, waiter)] = 0;
          undecided_[state_of(side, mover, waiter)] = degree_[mover];
        });
        for_each(waiting & open_.neighbours(bit(mover)), [&](int waiter) {
          undecided_[state_of(side, mover, waiter)] =
              uint8_t(count(pawn_targets(open_, mover, waiter)));
        });
        for_each(kGoal[side ^ 1] & ~bit(mover), [&](int waiter) {
          scores_[state_of(side, mover, waiter)] = -kWin;
          queue_[size_++] = uint16_t(state_of(side, mover, waiter));
        });
      });
    }
  }

  // One winning move decides a state, or its last move turning out to lose.
  void decide_one_move(int state, bool wins, int& size) {
    const int left = undecided_[state];
    undecided_[state] = uint8_t(wins ? 0 : left - (left > 0));
    queue_[size] = uint16_t(state);
    size += wins ? left > 0 : left == 1;
  }

  // Visits every pawn move into the states of queue_[begin, end), and returns the queue's new size.
  template <bool kWins>
  int step_back(int begin, int end) {
    int size = end;
    for (int i = begin; i < end; ++i) {
      const unsigned state = queue_[i];
      const int side = state < kHalf;  // who has just moved
      const int red = state % kHalf / kSquares, blue = state % kSquares;
      const int to = side ? blue : red, other = side ? red : blue;
      const int row = state_of(side, 0, other), stride = kStride[side];
      bool adjacent = false;
      for (int n = 0; n < degree_[to]; ++n) {
        const int from = neighbours_[to][n];
        adjacent |= from == other;
        decide_one_move(row + from * stride, kWins, size);
      }
      if (!adjacent) continue;
      for_each(open_.neighbours(bit(other)), [&](int from) {
        if (has(pawn_targets(open_, from, other), to))
          decide_one_move(row + from * stride, kWins, size);
      });
    }
    return size;
  }

  Passages open_{};
  uint8_t neighbours_[kSquares][4], degree_[kSquares];
  Scores scores_;
  std::array<uint8_t, kStates> undecided_;  // moves not yet known to lose; 0 once it is scored
  std::array<uint16_t, kStates + 1> queue_;
  int size_ = 0;
};

Position with_wall(Position position, Move wall) {
  position.walls[orientation_of(wall)] |= bit(square_of(wall));
  return position;
}

}  // namespace

std::optional<std::vector<SolvedMove>> solve_endgame(const Position& position,
                                                     const Limits& limits) {
  const int left = position.hand[kRed] + position.hand[kBlue];
  std::vector<Move> walls;
  for (int orientation = 0; left && orientation < 2; ++orientation)
    for_each(position.free_slots(orientation),
             [&](int slot) { walls.push_back(wall_move(orientation, slot)); });
  Retrograde retrograde;
  Scores no_exits;
  no_exits.fill(kNone);

  // Both walls down. A pair is solved once, and serves as an exit from each of its two walls.
  std::vector<Scores> last_wall(left == 2 ? walls.size() : 0, no_exits);
  const Clock::time_point start = Clock::now();
  const int tables = int(walls.size() * (walls.size() + 12) / 2);  // those with exits count more
  for (int a = 0, seen = 0; a < int(last_wall.size()); ++a) {
    const Position one = with_wall(position, walls[a]);
    for (int b = 0; b < a; ++b) {
      const auto forecast = (Clock::now() - start) / ++seen * tables;
      if (limits.interrupted() || (seen >= 64 && forecast > limits.deadline - start)) return {};
      if (!has(one.free_slots(orientation_of(walls[b])), square_of(walls[b]))) continue;
      const Scores& scores = retrograde.solve(with_wall(one, walls[b]), nullptr);
      for (int side : {kRed, kBlue}) {
        add_exit(last_wall[a], side, scores);
        add_exit(last_wall[b], side, scores);
      }
    }
  }

  // One wall down, placed by either side.
  int16_t wall_scores[kMoveCodes] = {};
  Scores first_wall = no_exits;
  for (size_t i = 0; i < walls.size(); ++i) {
    for (int placer : {kRed, kBlue}) {
      if (!position.hand[placer]) continue;
      if (limits.interrupted()) return {};
      const int holder = position.hand[placer] == 2 ? placer : placer ^ 1;
      Scores exits = no_exits;
      if (left == 2) std::copy_n(&last_wall[i][holder * kHalf], kHalf, &exits[holder * kHalf]);
      const Scores& scores = retrograde.solve(with_wall(position, walls[i]), &exits);
      add_exit(first_wall, placer, scores);
      if (placer == position.side) wall_scores[walls[i]] = scores[state_of(position.after_pass())];
    }
  }

  const Scores& scores = retrograde.solve(position, &first_wall);
  std::vector<SolvedMove> solved;
  for (Move move : legal_moves(position)) {
    const int16_t reply =
        is_wall(move) ? wall_scores[move] : scores[state_of(position.after(move))];
    solved.push_back({move, one_ply_earlier(reply)});
  }
  return solved;
}

}  // namespace quoridor
