"""The search's speed on one thread, its node-count signature, and the time for perft 4."""

import argparse
import json

from quoridor_solver.engines.bench import bench_perft, bench_search, kernels


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kernel", choices=kernels(), default=kernels()[0], help="the network's instruction set"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    search, perft = bench_search(arguments.kernel), bench_perft(4)
    speed = round(search.nodes / search.seconds)
    if arguments.json:
        figures = {"signature": search.nodes, "nodes_per_s": speed, "kernel": arguments.kernel}
        print(json.dumps(figures | {"perft_4": perft.nodes, "perft_4_s": round(perft.seconds, 3)}))
    else:
        print(f"Signature: {search.nodes}")
        print(f"Speed: {speed} nodes/s ({arguments.kernel})")
        print(f"Perft 4: {perft.nodes} in {perft.seconds:.3f} s")
    return 0
