#include "search.hpp"

#include <algorithm>
#include <cstdlib>

#include "hand_evaluation.hpp"
#include "ordering.hpp"
#include "race.hpp"

namespace quoridor {
namespace {

constexpr int kIllegal = 32000;  // the score of a position with a pawn sealed in
constexpr int kHistoryLimit = 1024;
constexpr int kSharedDepth = 3 * kPly;  // nearer the horizon, a claim costs more than it saves

// The table counts decisive scores from the position, the search from the root.
int to_table(int score, int ply) {
  return score > kDecisive ? score + ply : score < -kDecisive ? score - ply : score;
}
int from_table(int score, int ply) { return to_table(score, -ply); }

// Adds to an estimate, but leaves a count of plies alone.
int shift(int score, int amount) { return std::abs(score) > kDecisive ? score : score + amount; }

bool fits(const Position& position, Move move) {
  const int us = position.side;
  if (move == kNoMove) return false;
  if (is_wall(move))
    return position.hand[us] && has(position.free_slots(orientation_of(move)), square_of(move));
  return has(pawn_targets(position.passages(), position.pawn[us], position.pawn[us ^ 1]), move);
}

}  // namespace

Report Search::run(const Position& root, const std::vector<Move>& moves,
                   const std::vector<uint64_t>& earlier, const Limits& limits,
                   const Progress& progress) {
  limits_ = limits;
  nodes_ = 0;
  aborted_ = false;
  keys_ = earlier;
  root_index_ = int(keys_.size());
  keys_.resize(keys_.size() + kMaxPly + 2);
  keys_[root_index_] = root.key;

  Report report;
  find_prospects(root, frames_[0].prospects);
  report.score = evaluate(root, frames_[0]);
  RatedMoves rated;
  const int total = rate_moves(root, frames_[0], rated);
  root_moves_.clear();
  Random random{limits.seed ^ root.key};
  for (int i = 0; i < rated.size; ++i) {
    const Move move = rated.move[i];
    if (std::find(moves.begin(), moves.end(), move) == moves.end()) continue;
    const bool strays = !is_wall(move) && !has(frames_[0].prospects[root.side].squares, move);
    const int bonus = strays ? -limits.noise : random.below(limits.noise);
    root_moves_.push_back({move, total - rated.rating[i], bonus});
  }
  std::stable_sort(root_moves_.begin(), root_moves_.end(),
                   [](RootMove a, RootMove b) { return a.surprise < b.surprise; });
  report.line = {root_moves_[0].move};

  // A result that has stood for this many iterations will not change.
  constexpr int kSettled = 8;
  int decided_for = 0;
  for (int depth = 1; depth <= limits.depth && decided_for < kSettled; ++depth) {
    // Search in a window round the last score, and widen it until the score falls inside.
    int width =
        depth < 3 || std::abs(report.score) > kDecisive ? 2 * kInfinity : tuning_.aspiration;
    int alpha = std::max(report.score - width, -kInfinity);
    int beta = std::min(report.score + width, kInfinity);
    while (true) {
      const int score = search_root(root, depth * kPly, alpha, beta, report);
      if (aborted_ || (alpha < score && score < beta)) break;
      width *= 2;
      if (score <= alpha) alpha = std::max(score - width, -kInfinity);
      if (score >= beta) beta = std::min(score + width, kInfinity);
    }
    report.nodes = nodes_;
    if (aborted_) break;
    report.depth = depth;
    if (progress) progress(report);
    decided_for = std::abs(report.score) > kDecisive ? decided_for + 1 : 0;
  }
  return report;
}

// The first iteration looks at every move. A move that beats alpha goes into the report at once,
// so that an unfinished iteration still counts.
int Search::search_root(const Position& root, int depth, int alpha, int beta, Report& report) {
  int best = -kInfinity;
  for (RootMove& move : root_moves_) move.searched = false;
  for (const bool may_put_off : {true, false}) {
    for (auto it = root_moves_.begin(); it != root_moves_.end() && best < beta; ++it) {
      if (it->searched) continue;
      const bool first = it == root_moves_.begin();
      const int reduction = first ? 0 : reduction_for(it->surprise);
      if (depth > kPly && best > -kDecisive && is_pruned(depth, reduction)) continue;
      if (may_put_off && !first && is_claimed(root, it->move, depth)) continue;
      it->searched = true;
      const int found =
          search_move(root, it->move, depth, reduction, first, shift(alpha, -it->bonus),
                      shift(beta, -it->bonus), 0, root_index_);
      const int score = shift(found, it->bonus);
      if (aborted_) return best;
      best = std::max(best, score);
      if (score <= alpha) continue;
      alpha = report.score = score;
      extend_line(0, it->move);
      report.line.assign(frames_[0].line, frames_[0].line + frames_[0].line_length);
      it->surprise = std::min(it->surprise, kNat);
      std::rotate(root_moves_.begin(), it, it + 1);
    }
  }
  return best;
}

// Principal variation search: after the first move, a reduced null-window search tries to show
// that a move is no better. One that survives is searched again, halfway and then in full.
int Search::search_move(const Position& position, Move move, int depth, int reduction, bool first,
                        int alpha, int beta, int ply, int reversible) {
  const Position next = position.after(move);
  table_.prefetch(next.key);
  const auto probe = [&](int child_depth, int upper) {
    return -search(next, child_depth, -upper, -alpha, ply + 1, is_wall(move) ? 0 : reversible + 1);
  };
  const bool shared = is_shared(depth);
  depth -= kPly;
  if (first) return probe(depth, beta);
  if (shared) claims_->add(next.key);
  int score = probe(depth - reduction, alpha + 1);
  if (shared) claims_->remove(next.key);  // all threads join in a search that is repeated
  if (score > alpha && reduction > tuning_.halfway_reduction && depth > reduction / 2)
    score = probe(depth - reduction / 2, alpha + 1);
  if (score > alpha && reduction > 0 && depth > 0) score = probe(depth, alpha + 1);
  if (score > alpha && score < beta) score = probe(depth, beta);
  return score;
}

// `reversible` counts the plies since the last wall: only those positions can recur.
int Search::search(const Position& position, int depth, int alpha, int beta, int ply,
                   int reversible) {
  Frame& frame = frames_[ply];
  frame.line_length = 0;
  const int us = position.side;
  const bool on_pv = beta - alpha > 1;

  // 1. Limits, the end of the game, and repetition, which counts as a draw.
  if (++nodes_ >= limits_.nodes || (nodes_ % 256 == 0 && limits_.interrupted())) aborted_ = true;
  if (aborted_) return 0;
  if (position.has_won(us ^ 1)) return -kSeenWin + ply;
  const int index = root_index_ + ply;
  keys_[index] = position.key;
  for (int back = 4; back <= reversible; back += 2)
    if (keys_[index - back] == position.key) return 0;

  // 2. The transposition table.
  const Entry entry = table_.find(position.key);
  const int stored = from_table(entry.score, ply);
  const bool settles = on_pv ? depth <= 0 && entry.bound == kExact
                             : entry.bound & (stored >= beta ? kLower : kUpper);
  if (settles && int(entry.depth) >= depth) return stored;
  const auto is_futile = [&](int score, int depth_to_go) {
    const int margin = tuning_.futility_base + tuning_.futility_per_ply * depth_to_go / kPly;
    return !on_pv && std::abs(beta) < kDecisive && score - margin >= beta;
  };
  if ((entry.bound & kLower) && is_futile(stored, depth - int(entry.depth))) return stored;

  // 3. The table's move, which often ends the search here before anything is evaluated.
  const int first_alpha = alpha;
  int best = -kInfinity, tried_count = 0;
  Move best_move = kNoMove, tried[RatedMoves::kCapacity];
  const auto try_move = [&](Move move, int reduction) {
    const int score =
        search_move(position, move, depth, reduction, !tried_count, alpha, beta, ply, reversible);
    if (aborted_ || score == -kIllegal) return;
    tried[tried_count++] = move;
    best = std::max(best, score);
    if (score <= alpha) return;
    alpha = score;
    best_move = move;
    if (on_pv) extend_line(ply, move);
  };
  const bool at_horizon = depth <= 0 || ply >= kMaxPly;
  if (!at_horizon && fits(position, entry.move)) try_move(entry.move, 0);

  if (best < beta && !aborted_) {
    // 4. Both routes. This is also where an illegal wall is found out.
    if (!cache_.find_routes(position, frame.prospects)) return kIllegal;
    if (const int race = race_score(position, frame.prospects, ply)) return race;
    if (network_) cache_.find_threats(position, frame.prospects);  // only it is told of them

    // 5. The static evaluation ends the line at the horizon, or far enough above beta.
    const int estimate = evaluate(position, frame);
    if (at_horizon || (entry.bound == kEmpty && is_futile(estimate, depth))) {
      if (entry.bound == kEmpty) table_.store(position.key, 0, estimate, kExact, kNoMove);
      return estimate;
    }

    // 6. The other moves, from the most promising down. The more surprising a move, the less
    // deeply it is searched, and past a point not at all, unless all else loses. One that another
    // thread is searching is put off until last, when its result is likely to be in the table.
    RatedMoves moves, put_off;
    const int total = rate_moves(position, frame, moves);
    Picker picker(moves);
    Move move;
    for (int rating; best < beta && !aborted_ && picker.next(move, rating);) {
      if (move == entry.move) continue;
      const int reduction = reduction_for(total - rating);
      if (best > -kDecisive && is_pruned(depth, reduction)) break;
      if (tried_count && is_claimed(position, move, depth)) {
        put_off.add(move, rating);
      } else {
        try_move(move, reduction);
      }
    }
    for (int i = 0; i < put_off.size && best < beta && !aborted_; ++i)
      try_move(put_off.move[i], reduction_for(total - put_off.rating[i]));
  }
  if (aborted_ || !tried_count) return 0;

  // 7. Remember what was learned.
  if (best >= beta) reward(us, best_move, tried, tried_count, depth);
  const Bound bound = best >= beta ? kLower : best > first_alpha ? kExact : kUpper;
  table_.store(position.key, depth, to_table(best, ply), bound, best_move);
  return best;
}

int Search::evaluate(const Position& position, Frame& frame) const {
  const int score = network_ ? network_->evaluate(position, frame.prospects, frame.activations)
                             : hand_evaluate(position, frame.prospects);
  return std::clamp(score, -kMaxEstimate, kMaxEstimate);
}

// Adds what this search has learned to the evaluation's ratings, and returns their log_total.
int Search::rate_moves(const Position& position, const Frame& frame, RatedMoves& moves) const {
  if (network_) {
    network_->rate_moves(position, frame.prospects, frame.activations, moves);
  } else {
    hand_rate_moves(position, frame.prospects, moves);
  }
  for (int i = 0; i < moves.size; ++i) {
    const Move move = moves.move[i];
    moves.rating[i] += history_[position.side][move] * tuning_.history_weight / kHistoryLimit;
  }
  return log_total(moves);
}

int Search::reduction_for(int surprise) const {
  return std::max(0, surprise * tuning_.reduction_per_nat / kNat - tuning_.reduction_offset);
}

bool Search::is_pruned(int depth, int reduction) const {
  return reduction > depth + tuning_.prune_depth;
}

bool Search::is_shared(int depth) const { return claims_ && depth >= kSharedDepth; }

bool Search::is_claimed(const Position& position, Move move, int depth) const {
  return is_shared(depth) && claims_->has(position.after(move).key);
}

void Search::reward(int side, Move best, const Move* tried, int tried_count, int depth) {
  const int amount = std::min(2 * depth, kHistoryLimit / 4);
  for (int i = 0; i < tried_count; ++i) {
    int& history = history_[side][tried[i]];
    history += (tried[i] == best ? amount : -amount) - history * amount / kHistoryLimit;
  }
}

void Search::extend_line(int ply, Move move) {
  Frame& frame = frames_[ply];
  const Frame& child = frames_[ply + 1];
  frame.line[0] = move;
  std::copy_n(child.line, child.line_length, frame.line + 1);
  frame.line_length = child.line_length + 1;
}

}  // namespace quoridor
