// Checks race_score against retrograde analysis, for every pair of squares in random mazes.
// Arguments: how many mazes, and a seed. Prints the races, those judged, and those misjudged.
#include <cstdio>
#include <cstdlib>

#include "race.hpp"
#include "retrograde.hpp"

using namespace quoridor;

int main(int, char** argv) {
  Random random{uint64_t(std::atoll(argv[2]))};
  Retrograde retrograde;
  long long races = 0, judged = 0, wrong = 0;
  for (int maze = std::atoi(argv[1]); maze > 0; --maze) {
    Position position;
    position.hand[kRed] = position.hand[kBlue] = 0;
    for (int walls = 8 + random.below(13); walls > 0;) {
      const int orientation = random.below(2), slot = random.below(kSquares);
      if (!has(position.free_slots(orientation), slot)) continue;
      position.walls[orientation] |= bit(slot);
      --walls;
    }
    const Scores& for_last_mover = retrograde.solve(position, {kNoMove});
    for (int state = 0; state < kStates; ++state) {
      position.side = uint8_t(state % 2);
      position.pawn[kRed] = uint8_t(state / 2 % kSquares);
      position.pawn[kBlue] = uint8_t(state / 2 / kSquares);
      Prospects prospects;
      if (position.pawn[kRed] == position.pawn[kBlue] || position.is_over()) continue;
      if (!find_prospects(position, prospects)) continue;
      ++races;
      const int score = race_score(position, prospects, 0);
      const int truth = -for_last_mover[state_of(position)];
      judged += score != 0;
      wrong += (score > 0 && truth <= 0) || (score < 0 && truth >= 0);
    }
  }
  std::printf("%lld %lld %lld\n", races, judged, wrong);
}
