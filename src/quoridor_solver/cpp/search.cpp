#include "search.hpp"

#include <algorithm>
#include <cstdlib>

#include "hand_evaluation.hpp"

namespace quoridor {
namespace {

constexpr int kIllegal = 32000;  // the score of a position with a pawn sealed in
constexpr int kHistoryLimit = 1024;

// exp(-i / 8) in 16-bit fixed point. The search uses no floating point, so that it visits the
// same nodes on every computer.
constexpr auto kDecay = [] {
  std::array<int, 96> table{};
  int64_t value = int64_t{1} << 32;
  for (auto& entry : table) entry = int(value >> 16), value = value * 57835 >> 16;
  return table;
}();

// log(sum(exp(rating))), so that a move's surprise is this minus its rating.
int log_total(const RatedMoves& moves) {
  const int top = *std::max_element(moves.rating, moves.rating + moves.size);
  int total = 0;
  for (int i = 0; i < moves.size; ++i) total += kDecay[std::min((top - moves.rating[i]) / 8, 95)];
  const int octave = 31 - __builtin_clz(total);
  const int log2_256ths = 256 * (octave - 17) + (total >> (octave - 8));
  return top + log2_256ths * 177 / 1024;
}

// The table counts decisive scores from the position, the search from the root.
int to_table(int score, int ply) {
  return score > kDecisive ? score + ply : score < -kDecisive ? score - ply : score;
}
int from_table(int score, int ply) { return to_table(score, -ply); }

// Adds to an estimate, but leaves a count of plies alone.
int shift(int score, int amount) { return std::abs(score) > kDecisive ? score : score + amount; }

// The score of a race that the trailing side has no walls to stop, or 0 if it is still open.
// Jumps can shift a race by a move or two, so a narrow lead counts only if the routes never meet.
int race_score(const Position& position, const Routes& routes, int ply) {
  const int us = position.side, them = us ^ 1;
  const int ours = routes[us].length, theirs = routes[them].length;
  const bool leading = ours <= theirs;
  if (position.hand[leading ? them : us]) return 0;
  const int spare = leading ? theirs - ours : ours - theirs - 1;
  if (spare < 2 && (routes[us].squares & routes[them].squares)) return 0;
  return leading ? kRaceWin - (ply + 2 * ours - 1) : -kRaceWin + ply + 2 * theirs;
}

bool fits(const Position& position, Move move) {
  const int us = position.side;
  if (move == kNoMove) return false;
  if (is_wall(move))
    return position.hand[us] && has(position.free_slots(orientation_of(move)), square_of(move));
  return has(pawn_targets(position.passages(), position.pawn[us], position.pawn[us ^ 1]), move);
}

// Hands out moves best first. Most nodes want only a few, so nothing is sorted in advance.
class Picker {
 public:
  void fill(const RatedMoves& moves) {
    size_ = moves.size;
    for (int i = 0; i < size_; ++i) packed_[i] = moves.rating[i] * 256 + moves.move[i];
  }

  bool next(Move& move, int& rating) {
    if (taken_++ == size_) return false;
    // Unsigned, so that the moves already handed out wrap round to a huge distance.
    uint32_t nearest = UINT32_MAX;
    for (int i = 0; i < size_; ++i) nearest = std::min(nearest, uint32_t(last_ - 1 - packed_[i]));
    last_ -= int(nearest) + 1;
    move = Move(last_ & 255);
    rating = last_ >> 8;
    return true;
  }

 private:
  int packed_[RatedMoves::kCapacity];
  int size_ = 0, taken_ = 0, last_ = 1 << 29;
};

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
  find_routes(root, frames_[0].routes);
  report.score = evaluate(root, frames_[0]);
  RatedMoves rated;
  const int total = rate_moves(root, frames_[0], rated);
  root_moves_.clear();
  Random random{limits.seed ^ root.key};
  for (int i = 0; i < rated.size; ++i) {
    const Move move = rated.move[i];
    if (std::find(moves.begin(), moves.end(), move) == moves.end()) continue;
    const bool strays = !is_wall(move) && !has(frames_[0].routes[root.side].squares, move);
    const int bonus = strays ? -limits.noise : random.below(limits.noise);
    root_moves_.push_back({move, total - rated.rating[i], bonus});
  }
  std::stable_sort(root_moves_.begin(), root_moves_.end(),
                   [](RootMove a, RootMove b) { return a.surprise < b.surprise; });
  report.line = {root_moves_[0].move};

  int decided_for = 0;
  for (int depth = 1; depth <= limits.depth && decided_for < 8; ++depth) {
    // Search in a window round the last score, and widen it until the score falls inside.
    int width = depth < 3 || std::abs(report.score) > kDecisive ? 2 * kInfinity : tuning_.aspiration;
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

// The root prunes nothing. A move that beats alpha goes into the report at once, so that an
// unfinished iteration still counts.
int Search::search_root(const Position& root, int depth, int alpha, int beta, Report& report) {
  int best = -kInfinity;
  for (auto it = root_moves_.begin(); it != root_moves_.end() && best < beta; ++it) {
    const bool first = it == root_moves_.begin();
    const int reduction = first ? 0 : reduction_for(it->surprise, true);
    const int found = search_move(root, it->move, depth, reduction, first, shift(alpha, -it->bonus),
                                  shift(beta, -it->bonus), 0, root_index_);
    const int score = shift(found, it->bonus);
    if (aborted_) break;
    best = std::max(best, score);
    if (score <= alpha) continue;
    alpha = report.score = score;
    extend_line(0, it->move);
    report.line.assign(frames_[0].line, frames_[0].line + frames_[0].line_length);
    it->surprise = std::min(it->surprise, kNat);
    std::rotate(root_moves_.begin(), it, it + 1);
  }
  return best;
}

// Principal variation search: after the first move, a reduced null-window search tries to show
// that a move is no better, and only one that survives it is searched in full.
int Search::search_move(const Position& position, Move move, int depth, int reduction, bool first,
                        int alpha, int beta, int ply, int reversible) {
  const Position next = position.after(move);
  table_.prefetch(next.key);
  const auto probe = [&](int child_depth, int upper) {
    return -search(next, child_depth, -upper, -alpha, ply + 1, is_wall(move) ? 0 : reversible + 1);
  };
  depth -= kPly;
  if (first) return probe(depth, beta);
  int score = probe(depth - reduction, alpha + 1);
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
  if (position.has_won(us ^ 1)) return -kWin + ply;
  const int index = root_index_ + ply;
  keys_[index] = position.key;
  for (int back = 4; back <= reversible; back += 2)
    if (keys_[index - back] == position.key) return 0;

  // 2. The transposition table.
  const Entry entry = table_.find(position.key);
  const int stored = from_table(entry.score, ply);
  if (int(entry.depth) >= depth && (!on_pv || depth <= 0) &&
      (entry.bound & (stored >= beta ? kLower : kUpper)) && (!on_pv || entry.bound == kExact))
    return stored;

  // 3. Both routes. This is also where an illegal wall is found out.
  if (!find_routes(position, frame.routes)) return kIllegal;
  if (const int race = race_score(position, frame.routes, ply)) return race;

  // 4. The static evaluation ends the line at the horizon, or far enough above beta.
  const int estimate = evaluate(position, frame);
  if (depth <= 0 || ply >= kMaxPly) {
    if (entry.bound == kEmpty) table_.store(position.key, 0, estimate, kExact, kNoMove);
    return estimate;
  }
  if (!on_pv && std::abs(beta) < kDecisive) {
    if (estimate - tuning_.futility_base - tuning_.futility_per_ply * depth / kPly >= beta)
      return estimate;
    if (tuning_.pass_reduction && estimate >= beta && depth >= 2 * kPly && position.hand[us]) {
      const int score = -search(position.after_pass(), depth - tuning_.pass_reduction - depth / 4,
                                -beta, -alpha, ply + 1, 0);
      if (score >= beta && !aborted_) return std::min(score, kMaxEstimate > beta ? kMaxEstimate : beta);
    }
  }

  // 5. The table's move, then the rest from the most promising down. The more surprising a move,
  // the less deeply it is searched, and past a point not at all, unless all else loses.
  const int first_alpha = alpha;
  int best = -kInfinity, tried_count = 0;
  Move best_move = kNoMove, tried[RatedMoves::kCapacity];
  const auto try_move = [&](Move move, int reduction, int extension) {
    const int score =
        search_move(position, move, depth + extension, reduction, !tried_count, alpha, beta, ply, reversible);
    if (aborted_ || score == -kIllegal) return;
    tried[tried_count++] = move;
    best = std::max(best, score);
    if (score <= alpha) return;
    alpha = score;
    best_move = move;
    if (on_pv) extend_line(ply, move);
  };
  if (fits(position, entry.move)) try_move(entry.move, 0, 0);
  if (best < beta && !aborted_) {
    RatedMoves moves;
    const int total = rate_moves(position, frame, moves);
    Picker picker;
    picker.fill(moves);
    Move move;
    for (int rating; best < beta && !aborted_ && picker.next(move, rating);) {
      if (move == entry.move) continue;
      const int reduction = reduction_for(total - rating, on_pv);
      if (best > -kDecisive && depth - kPly - reduction < -tuning_.prune_depth) break;
      try_move(move, reduction, 0);
    }
  }
  if (aborted_ || !tried_count) return 0;

  // 6. Remember what was learned.
  if (best >= beta) {
    frame.killer = best_move;
    reward(us, best_move, tried, tried_count, depth);
  }
  const Bound bound = best >= beta ? kLower : best > first_alpha ? kExact : kUpper;
  table_.store(position.key, depth, to_table(best, ply), bound, best_move);
  return best;
}

int Search::evaluate(const Position& position, Frame& frame) const {
  const int score = network_ ? network_->evaluate(position, frame.routes, frame.activations)
                             : hand_evaluate(position, frame.routes);
  return std::clamp(score, -kMaxEstimate, kMaxEstimate);
}

// Adds what this search has learned to the evaluation's ratings, and returns their log_total.
int Search::rate_moves(const Position& position, const Frame& frame, RatedMoves& moves) const {
  if (network_) {
    network_->rate_moves(position, frame.routes, frame.activations, moves);
  } else {
    hand_rate_moves(position, frame.routes, moves);
  }
  for (int i = 0; i < moves.size; ++i) {
    const Move move = moves.move[i];
    moves.rating[i] += history_[position.side][move] * tuning_.history_weight / kHistoryLimit +
                       (move == frame.killer ? tuning_.killer_bonus : 0);
  }
  return log_total(moves);
}

int Search::reduction_for(int surprise, bool on_pv) const {
  const int reduction = surprise * tuning_.reduction_per_nat / kNat - tuning_.reduction_offset;
  return std::max(0, on_pv ? reduction * (16 - tuning_.pv_discount) / 16 : reduction);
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
