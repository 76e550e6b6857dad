// With the walls fixed, a game has only 2 * 81 * 81 states, and working backward from the goal
// rows scores them all. Arrangements that differ by one wall are much alike, so all of them are
// solved at once, each in one bit of a word: its lane.
#pragma once

#include <vector>

#include "board.hpp"

namespace quoridor {

constexpr int kStates = 2 * kSquares * kSquares;
constexpr int16_t kNone = -32000;  // the score of a move that cannot be made

using Scores = std::array<int16_t, kStates>;

constexpr int state_of(int side, int mover, int waiter) {
  return (side * kSquares + waiter) * kSquares + mover;
}

inline int state_of(const Position& position) {
  const int side = position.side;
  return state_of(side, position.pawn[side], position.pawn[side ^ 1]);
}

// Lanes in which the mover can leave for another arrangement by placing a wall.
struct Exits {
  int holder = kRed;                  // who can
  std::vector<const Scores*> scores;  // for each lane, as Retrograde::solve() returns them
};

class Retrograde {
 public:
  // Each of `walls` is a lane: `base` with that wall, or as it is for kNoMove. For each state, the
  // result is the score of the best wall that leads to it, for the player who places that wall.
  const Scores& solve(const Position& base, const std::vector<Move>& walls,
                      const std::vector<Exits>& exits = {});

  // From the latest solve(), the score of each lane's wall if it leads to `base` after a pass.
  const std::vector<int16_t>& wall_scores() const { return wall_scores_; }

 private:
  using Lanes = Bits;
  static constexpr int kMargin = 9;  // lets a step that no lane allows be read all the same
  struct Event {
    uint8_t mover, waiter, lane;
  };

  void lay_out(const Position& base, const std::vector<Move>& walls);
  void find_wins_of(int winner, const std::vector<Exits>& exits);
  void list_exits(int winner, const Exits& exits);
  template <bool kWins>
  void play_back(int side, int plies);
  template <bool kWins>
  Lanes decided_by_steps(int side, int mover, int waiter) const;
  void decide(int side, int mover, int waiter, Lanes lanes, int plies);
  Lanes lanes_of(int side, int mover, int waiter) const {
    return standing_[side][mover] & connected_[side ^ 1][waiter];
  }

  Passages open_{};
  Lanes step_[kSquares][4];         // the lanes that allow a step in each direction
  Lanes connected_[2][kSquares];    // those in which a pawn there can reach its goal,
  Lanes standing_[2][kSquares];     //   and has not yet
  Bits beside_[kSquares];           // a square's neighbours in `base`
  Bits changed_[2][kSquares] = {};  // by side and mover, the waiters of the states just decided
  Bits changed_rows_ = 0;           // their movers
  int watched_ = 0;
  std::vector<Lanes> decided_ = std::vector<Lanes>(kStates + 2 * kMargin);  // mover before waiter
  std::vector<Lanes> may_exit_ = std::vector<Lanes>(kStates / 2);  // with no loss known yet
  std::vector<std::vector<Event>> events_;  // by the plies in which the exit ends the game
  std::vector<int16_t> wall_scores_;
  Scores best_;
};

}  // namespace quoridor
