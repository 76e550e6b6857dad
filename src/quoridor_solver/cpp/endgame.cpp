// Placing a wall is an exit from one arrangement's table into that of the next, so the
// arrangements are solved from the fullest down.
#include "endgame.hpp"

#include <algorithm>

#include "retrograde.hpp"
#include "rules.hpp"

namespace quoridor {
namespace {

// Some of them seal a pawn in, wherever it stands.
std::vector<Move> fitting_walls(const Position& position) {
  std::vector<Move> walls;
  for (int orientation : {kHorizontal, kVertical})
    for_each(position.free_slots(orientation),
             [&](int slot) { walls.push_back(wall_move(orientation, slot)); });
  return walls;
}

Position with_wall(Position position, Move wall) {
  position.walls[orientation_of(wall)] |= bit(square_of(wall));
  return position;
}

}  // namespace

std::optional<std::vector<SolvedMove>> solve_endgame(const Position& position,
                                                     const Limits& limits) {
  const int left = position.hand[kRed] + position.hand[kBlue];
  const std::vector<Move> walls = left ? fitting_walls(position) : std::vector<Move>{};
  Retrograde retrograde;

  // The last of two walls, after each first one.
  std::vector<Scores> last_wall(left == 2 ? walls.size() : 0);
  Exits last_exits;
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < int(last_wall.size()); ++i) {
    const auto forecast = (Clock::now() - start) / std::max(i, 1) * int(walls.size());
    if (limits.interrupted() || (i >= 8 && forecast > limits.deadline - start)) return {};
    const Position one = with_wall(position, walls[i]);
    last_wall[i] = retrograde.solve(one, fitting_walls(one));
    last_exits.scores.push_back(&last_wall[i]);
  }

  // The first, placed by either side.
  int16_t wall_scores[kMoveCodes] = {};
  std::vector<Scores> first_wall(2);
  std::vector<Exits> first_exits;
  for (int placer : {kRed, kBlue}) {
    if (!position.hand[placer]) continue;
    if (limits.interrupted()) return {};
    last_exits.holder = position.hand[placer] == 2 ? placer : placer ^ 1;
    first_wall[placer] = retrograde.solve(position, walls, {last_exits});
    first_exits.push_back({placer, {&first_wall[placer]}});
    for (size_t i = 0; placer == position.side && i < walls.size(); ++i)
      wall_scores[walls[i]] = retrograde.wall_scores()[i];
  }

  const Scores& steps = retrograde.solve(position, {kNoMove}, first_exits);
  std::vector<SolvedMove> solved;
  for (Move move : legal_moves(position))
    solved.push_back(
        {move, is_wall(move) ? wall_scores[move] : steps[state_of(position.after(move))]});
  return solved;
}

}  // namespace quoridor
