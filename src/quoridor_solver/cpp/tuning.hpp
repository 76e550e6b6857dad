// Every constant that shapes the search. The trainer's `match` command plays two settings
// against each other; change a default only when such a match shows a gain.
#pragma once

namespace quoridor {

constexpr int kPly = 16;  // depths are in sixteenths of a ply

struct Tuning {
  // A move's surprise is minus the logarithm of its chance of being the best.
  int reduction_per_nat = 20;  // depth taken off for each nat of surprise
  int reduction_offset = 11;   // and given back to every move
  int prune_depth = 16;        // a move reduced this far below depth zero is skipped
  int history_weight = 64;     // rating added to a move that has always caused a cut-off
  int killer_bonus = 48;       // rating added to the last move to cause one at this ply
  int futility_base = 60;      // a node this far above beta is not searched,
  int futility_per_ply = 70;   //   plus this much for each ply of depth
  int pass_reduction = 0;     // depth taken off the null-move search; 0 turns it off
  int aspiration = 40;         // half the width of the first window at the root
  int pv_discount = 0;         // sixteenths of the reduction waived on the principal variation
  int forced_extension = 0;
};

}  // namespace quoridor
