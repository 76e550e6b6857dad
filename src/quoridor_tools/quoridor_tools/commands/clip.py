"""Cut a few seconds out of a bag, with the true board, so that `replay` can test for a misread."""

import argparse
from pathlib import Path

from quoridor_bags.files.bag import Bag
from quoridor_bags.replay import clips


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a rosbag2 folder, or one .mcap or .db3 file")
    add("--at", type=float, required=True, metavar="SECONDS", help="from the bag's start")
    add("--truth", required=True, help='the pawns and walls then: "red=e2 blue=e8 d4h c3v"')
    add("--out", type=Path, required=True, metavar="CLIP", help="a new folder")
    add("--namespace", help="of the robot, if the bag holds several")


def run(args: argparse.Namespace) -> int:
    board = clips.parse_truth(args.truth)
    with Bag(args.bag) as bag:
        at_s = clips.cut(bag, args.namespace, args.at, board, args.out)
    print(f"Saved {args.out}: at {at_s:.1f} s the board is {clips.in_words(board)}.")
    return 0
