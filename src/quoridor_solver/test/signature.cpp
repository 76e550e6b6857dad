// The search of `bench engine`, without Python, for a build that runs on another processor.
// Arguments: the weights, the depth, and each game as its moves' codes with spaces between.
#include <cstdio>
#include <sstream>

#include "engine.hpp"

using namespace quoridor;

int main(int argc, char** argv) {
  const Network network = Network::load(argv[1]);
  unsigned long long nodes = 0;
  for (int game = 3; game < argc; ++game) {
    Request request;
    request.network = &network;
    request.limits.depth = std::atoi(argv[2]);
    std::istringstream codes(argv[game]);
    for (int code; codes >> code; request.position = request.position.after(Move(code))) {
      request.earlier.push_back(request.position.key);
      if (is_wall(Move(code))) request.earlier.clear();
    }
    Table table(16 << 20);
    nodes += think(request, table).nodes;
  }
  std::printf("%s %llu\n", available_kernels()[0].name, nodes);
}
