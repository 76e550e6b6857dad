// Drives every part of the core through whole games, for a build with sanitizers.
#include <cstdio>

#include "engine.hpp"
#include "rules.hpp"

using namespace quoridor;

int main(int, char** argv) {
  std::vector<Network> networks;
  for (const Kernels& kernels : available_kernels())
    networks.push_back(Network::load(argv[1], kernels));
  const std::atomic<bool> never{false};
  if (perft(Position{}, 2, never) != 16677) return 1;

  Table table(1 << 16);
  Random random{7};
  int searches = 0, solved = 0;
  bool solved_two_walls = false;  // once is enough: it is slow
  for (int game = 0; game < 12; ++game) {
    Request request;
    request.network = game % 4 == 3 ? nullptr : &networks[game % networks.size()];
    request.threads = 1 + game % 2;
    request.limits.nodes = 300;
    request.limits.noise = 30;
    while (!request.position.is_over() && request.earlier.size() < 200) {
      request.solved_walls = solved_two_walls ? game % 2 : 2;
      const std::vector<Move> legal = legal_moves(request.position);
      const Report report = think(request, table);
      if (!std::count(legal.begin(), legal.end(), report.line.at(0))) return 2;
      ++searches;
      solved += report.exact;
      solved_two_walls |= report.exact;
      const Move move = random.below(3) ? report.line[0] : legal[random.below(int(legal.size()))];
      request.earlier.push_back(request.position.key);
      request.position = request.position.after(move);
    }
  }
  std::printf("%d %d\n", searches, solved);
}
