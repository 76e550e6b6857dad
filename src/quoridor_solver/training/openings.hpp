// Where self-play starts, and how it strays from the search's choice.
#pragma once

#include <cmath>
#include <sstream>

#include "hand_evaluation.hpp"
#include "network.hpp"

namespace quoridor {

// A legal move drawn by its rating. The higher the temperature, the odder the move.
inline Move draw_move(const Position& position, const Network* network, double temperature,
                      Random& random) {
  Prospects prospects;
  find_prospects(position, prospects);
  RatedMoves moves;
  if (network) {
    Activations activations;
    network->evaluate(position, prospects, activations);
    network->rate_moves(position, prospects, activations, moves);
  } else {
    hand_rate_moves(position, prospects, moves);
  }
  Move choice = kNoMove;
  double highest = -1e9;
  for (int i = 0; i < moves.size; ++i) {
    const double gumbel = -std::log(-std::log((random.below(1 << 30) + 0.5) / (1 << 30)));
    const double value = moves.rating[i] / (kNat * temperature) + gumbel;
    if (value > highest && !has_sealed_pawn(position.after(moves.move[i])))
      highest = value, choice = moves.move[i];
  }
  return choice;
}

// How people open: mostly a walk to the middle, and then a wall behind or beside a pawn. The
// network sees left and right alike, so the mirror images need no lines.
constexpr const char* kCommonOpenings[] = {"e2 e8 e3 e7 e4 e6",
                                           "e2 e8 e3 e7 e4 e6 e3v",
                                           "e2 e8 e3 e7 e4 e6 e3v e6v",
                                           "e2 e8 e3 e7 e4 e6 e3v d6v",
                                           "e2 e8 e3 e7 e4 e6 e3h",
                                           "e2 e8 e3 e7 e4 e6 e3h e6h",
                                           "e2 e8 e3 e7 e4 e6 e3h d6h",
                                           "e2 e8 e3 e7 e4 e6 e3h c6h",
                                           "e2 e8 e3 e7 e4 e6 a3h",
                                           "e2 e8 e3 e7 e4 e6 a3h h6h",
                                           "e2 e8 e3 e7 e4 e6 c3h",
                                           "e2 e8 e3 e7 e4 e6 c3v",
                                           "e2 e8 e3 e7 e4 e6 d4v",
                                           "e2 e8 e3 e7 e4 e6 d5v",
                                           "e2 e8 e3 e7 e4 e6 d5h",
                                           "e2 e8 e3 e7 d2h",
                                           "e2 e8 d7v",
                                           "c3h e8 f3h",
                                           "c3h a3h f3h h3h",
                                           "d1v"};

inline Position after_line(const char* line) {
  Position position;
  std::istringstream names(line);
  for (std::string name; names >> name;) {
    const int square = 9 * (name[1] - '1') + name[0] - 'a';
    position = position.after(name.size() == 2 ? Move(square) : wall_move(name[2] == 'v', square));
  }
  return position;
}

// Two in five follow a common opening. The rest go their own way sooner, some of them wildly.
inline Position draw_opening(const Network* network, Random& random) {
  const int kind = random.below(5);
  Position position;
  if (kind < 2) {
    position = after_line(kCommonOpenings[random.below(int(std::size(kCommonOpenings)))]);
  } else {
    for (int steps = random.below(7); steps; --steps)
      position = position.after(Move(position.pawn[position.side] + (position.side ? -9 : 9)));
  }
  const double temperature = kind == 4 ? 4.0 : 1.0 + 0.2 * random.below(6);
  for (int plies = 2 + random.below(kind < 2 ? 3 : 6); plies; --plies)
    position = position.after(draw_move(position, network, temperature, random));
  return position;
}

}  // namespace quoridor
