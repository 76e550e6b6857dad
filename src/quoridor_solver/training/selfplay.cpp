// Plays games at a fixed number of nodes a move, to make samples or to compare two settings.
//
//   selfplay games=N nodes=N seed=N [out=FILE] [wander=PERCENT] [sprt=ELO] [a.net=FILE]
//            [b.net=FILE] [a.nodes=N] [b.nodes=N] [a.CONSTANT=N] [b.CONSTANT=N] [jitter.CONSTANT=N]
//
// A player without a network uses the hand-written evaluation. With wander=0 each opening is
// played with both colours, which makes it a match; with sprt, it ends once that test decides.
// Otherwise `a` plays both sides, and gives most moves only a quick search.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <memory>
#include <optional>

#include "openings.hpp"
#include "options.hpp"
#include "rules.hpp"
#include "sample.hpp"
#include "search.hpp"
#include "sprt.hpp"

namespace quoridor {
namespace {

constexpr int kMaxPlies = 160;
constexpr float kLambda = 0.85f;  // how much of a sample's target comes from later in the game
// The score learns from many games, and the ratings from deep searches. So one move in
// kThoroughEvery gets all of the nodes, and the rest a kQuickShare-th.
constexpr int kThoroughEvery = 5, kQuickShare = 8;

const std::pair<const char*, int Tuning::*> kTunable[] = {
    {"reduction_per_nat", &Tuning::reduction_per_nat},
    {"reduction_offset", &Tuning::reduction_offset},
    {"halfway_reduction", &Tuning::halfway_reduction},
    {"prune_depth", &Tuning::prune_depth},
    {"history_weight", &Tuning::history_weight},
    {"futility_base", &Tuning::futility_base},
    {"futility_per_ply", &Tuning::futility_per_ply},
    {"aspiration", &Tuning::aspiration},
};

struct Player {
  std::optional<Network> network;
  Tuning tuning;
  Limits limits;
  Table table{1 << 20};

  Player(Options& options, const std::string& prefix, double nodes) {
    const std::string path = options.text(prefix + "net");
    if (!path.empty()) network = Network::load(path);
    limits.nodes = uint64_t(options.number(prefix + "nodes", nodes));
    for (const auto& [name, field] : kTunable)
      tuning.*field = int(options.number(prefix + name, tuning.*field));
  }

  const Network* evaluation() const { return network ? &*network : nullptr; }
};

// Returns red's result. The game ends as soon as a search finds it decided.
float play(Position position, std::array<Player*, 2> players, int wander_percent, Random& random,
           std::vector<Sample>& samples) {
  std::unique_ptr<Search> searches[2];
  for (int side : {kRed, kBlue}) {
    Player& player = *players[side];
    player.table.clear();
    searches[side] = std::make_unique<Search>(player.table, player.evaluation(), player.tuning);
  }
  std::vector<uint64_t> earlier;
  std::vector<bool> wandered;
  float result = 0.5f;
  while (!position.is_over() && earlier.size() < kMaxPlies &&
         std::count(earlier.begin(), earlier.end(), position.key) < 2) {
    Player& player = *players[position.side];
    player.table.start_search();
    const bool quick = wander_percent && random.below(kThoroughEvery);
    Limits limits = player.limits;
    limits.nodes /= quick ? kQuickShare : 1;
    const Report report =
        searches[position.side]->run(position, legal_moves(position), earlier, limits);
    const float chance = 1 / (1 + std::exp(-std::clamp(float(report.score) / kLogit, -20.f, 20.f)));
    samples.push_back(Sample::of(position, report.line[0], chance, quick));
    wandered.push_back(false);
    if (std::abs(report.score) > (wander_percent ? kDecisive : 6 * kLogit)) {
      result = (report.score > 0) == (position.side == kRed);
      break;
    }
    // A game that is all but won teaches little, so the winner is made to err more often.
    Move move = report.line[0];
    if (random.below(100) < wander_percent * (chance > 0.93f ? 6 : 1))
      move = draw_move(position, player.evaluation(), chance > 0.93f ? 2.5 : 1.6, random);
    wandered.back() = move != report.line[0];
    earlier.push_back(position.key);
    position = position.after(move);
  }
  if (position.is_over()) result = position.has_won(kRed);

  // TD(lambda), cut wherever the move played was not the search's own.
  float later = result;
  for (size_t i = samples.size(); i--;) {
    Sample& sample = samples[i];
    const auto swap_view = [&](float chance) { return sample.side == kRed ? chance : 1 - chance; };
    if (!wandered[i]) sample.followed += kLambda * (swap_view(later) - sample.searched);
    later = swap_view(sample.followed);
  }
  return result;
}

// Moves one constant up for one player and down for the other, at random for each opening, and
// counts how the higher value fares. One match measures many constants in this way.
struct Jitter {
  const char* name;
  int Tuning::*field;
  int amount, sign = 0;
  double points = 0;

  void redraw(Player& a, Player& b, Random& random) {
    const int next = random.below(2) ? 1 : -1;
    a.tuning.*field += (next - sign) * amount;
    b.tuning.*field -= (next - sign) * amount;
    sign = next;
  }
};

void run(Options options) {
  int games = int(options.number("games", 100));
  const int wander_percent = int(options.number("wander", 0));
  const double sprt_elo = options.number("sprt", 0);
  const double nodes = options.number("nodes", 2000);
  Random random{uint64_t(options.number("seed", 1))};
  const std::string path = options.text("out");
  Player a(options, "a.", nodes), b(options, "b.", nodes);
  std::vector<Jitter> jitters;
  for (const auto& [name, field] : kTunable) {
    if (const int amount = int(options.number(std::string("jitter.") + name, 0)))
      jitters.push_back({name, field, amount});
  }
  options.refuse_the_rest();
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  if (!path.empty()) out.open(path, std::ios::binary);

  Position opening;
  Sprt sprt(sprt_elo);
  Player& rival = wander_percent ? a : b;
  double points = 0, won_as_red = 0;
  size_t total = 0;
  for (int game = 1; game <= games; ++game) {
    const bool a_is_red = game % 2;
    if (a_is_red || wander_percent) opening = draw_opening(rival.evaluation(), random);
    if (a_is_red)
      for (Jitter& jitter : jitters) jitter.redraw(a, b, random);
    std::vector<Sample> samples;
    const float red = play(opening, {a_is_red ? &a : &rival, a_is_red ? &rival : &a},
                           wander_percent, random, samples);
    const float won = a_is_red ? red : 1 - red;
    points += won;
    if (a_is_red) won_as_red = won;
    if (!a_is_red) sprt.add_pair((won_as_red + won) / 2);
    if (std::abs(sprt.log_ratio()) > Sprt::kBound) games = game;
    for (Jitter& jitter : jitters) jitter.points += jitter.sign > 0 ? won : 1 - won;
    total += samples.size();
    if (out.is_open())
      out.write(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample));
    if (game % 500 == 0 || game == games)
      std::printf("%d games, %zu samples, a scores %.1f%%\n", game, total, 100 * points / game);
    std::fflush(stdout);
  }
  if (const double ratio = sprt.log_ratio(); sprt_elo) {
    const char* verdict = ratio > 0 ? "accepted" : "rejected";
    std::printf("a gain of %g Elo is %s: log-likelihood ratio %.2f\n", sprt_elo,
                std::abs(ratio) > Sprt::kBound ? verdict : "undecided", ratio);
  }
  for (const Jitter& jitter : jitters)
    std::printf("higher %s scores %.1f%%\n", jitter.name, 100 * jitter.points / games);
}

}  // namespace
}  // namespace quoridor

int main(int argc, char** argv) try {
  quoridor::run({argc - 1, argv + 1});
} catch (const std::exception& error) {
  std::fprintf(stderr, "selfplay: %s\n", error.what());
  return 2;
}
