// Every constant that shapes the search. training/selfplay.cpp plays two settings
// against each other; change a default only when such a match shows a gain.
#pragma once

namespace quoridor {

constexpr int kPly = 16;  // depths are in sixteenths of a ply

// A move's surprise is minus the logarithm of its chance of being the best.
struct Tuning {
  int reduction_per_nat = 19;  // depth taken off a move for each nat of surprise,
  int reduction_offset = 9;    //   less this
  int halfway_reduction = 64;  // a move reduced by more is tried at half that before in full
  int prune_depth = 2;         // a move is skipped if its reduction exceeds the depth by this much
  int history_weight = 64;     // rating added to a move that has always caused a cut-off
  int futility_base = 44;      // a node this far above beta is not searched,
  int futility_per_ply = 58;   //   plus this much for each ply of depth
  int aspiration = 38;         // half the width of the first window at the root
};

}  // namespace quoridor
