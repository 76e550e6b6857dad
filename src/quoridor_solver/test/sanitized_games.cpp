// Drives every part of the core through whole games, for a build with sanitizers.
#include <cstdio>

#include "engine.hpp"
#include "rules.hpp"

using namespace quoridor;

// Stands in for a thread that never leaves the best line: its moves are put off, but not lost.
bool finds_a_claimed_line(const Position& root, const Network* network) {
  const auto search = [&](Claims* claims) {
    Table table(1 << 16);
    Limits limits;
    limits.depth = 6;
    return Search(table, network, {}, claims).run(root, legal_moves(root), {}, limits);
  };
  const Report alone = search(nullptr);
  Claims claims;
  Position position = root;
  for (Move move : alone.line) claims.add((position = position.after(move)).key);
  return search(&claims).line == alone.line;
}

int main(int, char** argv) {
  std::vector<Network> networks;
  for (const Kernels& kernels : available_kernels())
    networks.push_back(Network::load(argv[1], kernels));
  const std::atomic<bool> never{false};
  if (perft(Position{}, 2, never) != 16677) return 1;

  Table table(1 << 16);
  Random random{7};
  int found = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Position position;
    for (int ply = 0; ply < 6; ++ply) {
      const std::vector<Move> legal = legal_moves(position);
      position = position.after(legal[random.below(int(legal.size()))]);
    }
    found += finds_a_claimed_line(position, &networks[0]);
  }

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
  std::printf("%d %d %d\n", searches, solved, found);
}
