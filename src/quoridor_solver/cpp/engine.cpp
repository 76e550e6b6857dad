#include "engine.hpp"

#include <future>

#include "endgame.hpp"
#include "rules.hpp"

namespace quoridor {
namespace {

bool is_allowed(const Request& request, Move move) {
  return request.only.empty() || std::count(request.only.begin(), request.only.end(), move);
}

// So that games end, no position is brought about a third time while there is any other move.
std::vector<Move> fresh_moves(const Request& request) {
  const std::vector<Move> legal =
      request.only.empty() ? legal_moves(request.position) : request.only;
  std::vector<Move> fresh;
  std::copy_if(legal.begin(), legal.end(), std::back_inserter(fresh), [&](Move move) {
    const uint64_t key = request.position.after(move).key;
    return std::count(request.earlier.begin(), request.earlier.end(), key) < 2;
  });
  return fresh.empty() ? legal : fresh;
}

// Helpers search the same position, take other moves first, and leave their results in the table.
Report search(const Request& request, const Limits& limits, Table& table,
              const Progress& progress) {
  const std::vector<Move> moves = fresh_moves(request);
  const auto claims = request.threads > 1 ? std::make_unique<Claims>() : nullptr;
  const auto run = [&](const Limits& own_limits, const Progress& own_progress) {
    return Search(table, request.network, {}, claims.get())
        .run(request.position, moves, request.earlier, own_limits, own_progress);
  };
  std::atomic<bool> finished{false};
  std::vector<std::future<Report>> helpers;
  Limits helper_limits = limits;
  helper_limits.stop = &finished;
  Report report;
  try {
    for (int i = 1; i < request.threads; ++i)
      helpers.push_back(std::async(std::launch::async, run, helper_limits, Progress{}));
    report = run(limits, progress);
  } catch (...) {
    finished = true;
    throw;
  }
  finished = true;
  for (auto& helper : helpers) report.nodes += helper.get().nodes;
  return report;
}

// The quickest win or the slowest loss. Among equals, the search's choice.
Report exact_report(const Request& request, const std::vector<SolvedMove>& solved,
                    const Report& searched) {
  const auto rank = [&](SolvedMove m) {
    return is_allowed(request, m.move) ? 2 * m.score + (m.move == searched.line[0]) : -3 * kWin;
  };
  const SolvedMove best = *std::max_element(
      solved.begin(), solved.end(), [&](SolvedMove a, SolvedMove b) { return rank(a) < rank(b); });
  const int depth = best.score ? kWin - std::abs(best.score) : searched.depth;
  return {depth, best.score, searched.nodes, {best.move}, true};
}

}  // namespace

Report think(const Request& request, Table& table, const Progress& progress) {
  constexpr uint64_t kFallbackNodes = 2000;
  table.start_search();
  const Position& position = request.position;
  if (position.hand[kRed] + position.hand[kBlue] <=
      std::min(request.solved_walls, kMaxSolvedWalls)) {
    Limits brief = request.limits;
    brief.nodes = std::min(brief.nodes, kFallbackNodes);
    const Report fallback = search(request, brief, table, {});
    if (const auto solved = solve_endgame(position, request.limits)) {
      const Report report = exact_report(request, *solved, fallback);
      if (progress) progress(report);
      return report;
    }
    if (request.limits.interrupted()) return fallback;
  }
  return search(request, request.limits, table, progress);
}

}  // namespace quoridor
