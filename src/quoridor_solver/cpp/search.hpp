// One thread's iterative-deepening alpha-beta search.
#pragma once

#include "claims.hpp"
#include "limits.hpp"
#include "network.hpp"
#include "table.hpp"
#include "tuning.hpp"

namespace quoridor {

class Search {
 public:
  // With no network, the hand-written evaluation is used. Threads share `table` and `claims`.
  Search(Table& table, const Network* network, const Tuning& tuning = {}, Claims* claims = nullptr)
      : table_(table), network_(network), tuning_(tuning), claims_(claims) {}

  // Chooses among `moves`, which are legal and at least one. `earlier` holds the keys of the
  // game's positions before `root`, oldest first.
  Report run(const Position& root, const std::vector<Move>& moves,
             const std::vector<uint64_t>& earlier, const Limits& limits,
             const Progress& progress = {});

 private:
  static constexpr int kMaxPly = 120;

  struct Frame {
    Prospects prospects;
    Activations activations;
    int line_length = 0;
    Move line[kMaxPly + 1];
  };
  struct RootMove {
    Move move;
    int surprise, bonus;
    bool searched = false;
  };

  int search_root(const Position& root, int depth, int alpha, int beta, Report& report);
  int search(const Position& position, int depth, int alpha, int beta, int ply, int reversible);
  int search_move(const Position& position, Move move, int depth, int reduction, bool first,
                  int alpha, int beta, int ply, int reversible);
  int evaluate(const Position& position, Frame& frame) const;
  int rate_moves(const Position& position, const Frame& frame, RatedMoves& moves) const;
  int reduction_for(int surprise) const;
  bool is_pruned(int depth, int reduction) const;
  bool is_shared(int depth) const;
  bool is_claimed(const Position& position, Move move, int depth) const;
  void reward(int side, Move best, const Move* tried, int tried_count, int depth);
  void extend_line(int ply, Move move);

  Table& table_;
  const Network* network_;
  Tuning tuning_;
  Claims* claims_;
  ProspectCache cache_;
  Limits limits_;
  uint64_t nodes_ = 0;
  bool aborted_ = false;
  std::vector<RootMove> root_moves_;
  std::vector<uint64_t> keys_;  // the game so far, then the line being searched
  int root_index_ = 0;
  int history_[2][kMoveCodes] = {};
  std::vector<Frame> frames_{kMaxPly + 2};
};

}  // namespace quoridor
