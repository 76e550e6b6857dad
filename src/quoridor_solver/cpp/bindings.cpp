// The module quoridor_solver._native. Moves cross as their codes; see board.hpp.
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>

#include "endgame.hpp"
#include "engine.hpp"
#include "rules.hpp"

namespace py = pybind11;
using namespace py::literals;
using namespace quoridor;

namespace {

struct Stop {
  std::atomic<bool> flag{false};
};

void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

// quoridor_core explains bad positions to users. This only keeps them away from the search.
Position make_position(std::array<int, 2> pawns, const std::vector<int>& walls,
                       std::array<int, 2> hands, int side) {
  Position position;
  require(side == kRed || side == kBlue, "no such side");
  require(pawns[0] != pawns[1], "the pawns share a square");
  position.side = uint8_t(side);
  for (int i : {kRed, kBlue}) {
    require(0 <= pawns[i] && pawns[i] < kSquares, "a pawn is off the board");
    require(0 <= hands[i] && hands[i] <= kWallsEach, "an impossible number of walls left");
    position.pawn[i] = uint8_t(pawns[i]);
    position.hand[i] = uint8_t(hands[i]);
  }
  require(int(walls.size()) + hands[0] + hands[1] <= 2 * kWallsEach, "too many walls");
  for (int code : walls) {
    require(kSquares <= code && code < kMoveCodes, "not a wall");
    const int orientation = orientation_of(Move(code)), slot = square_of(Move(code));
    require(has(position.free_slots(orientation), slot), "a wall does not fit");
    position.walls[orientation] |= bit(slot);
  }
  require(!has_sealed_pawn(position), "a pawn is sealed in");
  position.rehash();
  return position;
}

Report think_for_python(const Position& position, std::vector<uint64_t> earlier, Table& table,
                        const Network* network, std::optional<double> seconds,
                        std::optional<int> depth, std::optional<uint64_t> nodes, int noise,
                        uint64_t seed, int threads, int solved_walls, const Stop& stop,
                        const std::function<void(Report)>& progress, std::vector<Move> only) {
  require(!position.is_over(), "the game is over");
  const std::vector<Move> legal = only.empty() ? only : legal_moves(position);
  for (Move move : only) require(std::count(legal.begin(), legal.end(), move), "an illegal move");
  Request request{position, std::move(earlier), {}, std::move(only), network,
                  threads,  solved_walls};
  Limits& limits = request.limits;
  if (seconds)
    limits.deadline =
        Clock::now() + std::chrono::microseconds(int64_t(std::min(*seconds, 1e9) * 1e6));
  limits.depth = std::min(depth.value_or(limits.depth), limits.depth);
  limits.nodes = nodes.value_or(limits.nodes);
  limits.noise = noise;
  limits.seed = seed;
  limits.stop = &stop.flag;
  py::gil_scoped_release release;
  return think(request, table, [&](const Report& report) { progress(report); });
}

// The exact score of every legal move.
std::map<int, int> solve_for_python(const Position& position) {
  require(!position.is_over(), "the game is over");
  require(position.hand[kRed] + position.hand[kBlue] <= kMaxSolvedWalls, "too many walls left");
  std::map<int, int> scores;
  const auto solved = solve_endgame(position, {});
  for (const SolvedMove& each : solved.value()) scores[each.move] = each.score;
  return scores;
}

Network load_network(const std::string& path, const std::string& kernel) {
  for (const Kernels& kernels : available_kernels())
    if (kernel.empty() || kernel == kernels.name) return Network::load(path, kernels);
  throw py::value_error("this processor cannot run the kernel " + kernel);
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  const auto without_gil = py::call_guard<py::gil_scoped_release>();
  module.attr("LOGIT") = kLogit;
  module.attr("DECISIVE") = kDecisive;
  module.attr("WIN") = kWin;
  module.attr("MAX_SOLVED_WALLS") = kMaxSolvedWalls;

  py::class_<Position>(module, "Position")
      .def(py::init(&make_position), "pawns"_a, "walls"_a, "hands"_a, "side"_a)
      .def_readonly("key", &Position::key)
      .def("legal_moves", &legal_moves)
      .def("distance", [](const Position& position, bool blue) {
        return distance(position.passages(), bit(position.pawn[blue]), kGoal[blue]);
      });
  py::class_<Stop>(module, "Stop")
      .def(py::init())
      .def("set", [](Stop& stop) { stop.flag = true; })
      .def("is_set", [](const Stop& stop) { return stop.flag.load(); });
  py::class_<Table>(module, "Table").def(py::init<size_t>()).def("clear", &Table::clear);
  py::class_<Network>(module, "Network").def(py::init(&load_network), "path"_a, "kernel"_a = "");
  py::class_<Report>(module, "Report")
      .def_readonly("depth", &Report::depth)
      .def_readonly("score", &Report::score)
      .def_readonly("nodes", &Report::nodes)
      .def_readonly("line", &Report::line)
      .def_readonly("exact", &Report::exact);

  module.def("kernels", [] {
    std::vector<std::string> names;
    for (const Kernels& kernels : available_kernels()) names.emplace_back(kernels.name);
    return names;
  });
  module.def(
      "perft",
      [](const Position& position, int depth, const Stop& stop) {
        return perft(position, depth, stop.flag);
      },
      without_gil);
  module.def("solve", &solve_for_python, without_gil);
  module.def("think", &think_for_python, "position"_a, "earlier"_a, "table"_a, "network"_a,
             "seconds"_a, "depth"_a, "nodes"_a, "noise"_a, "seed"_a, "threads"_a, "solved_walls"_a,
             "stop"_a, "progress"_a, "only"_a = std::vector<Move>{});
}
