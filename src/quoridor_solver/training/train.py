"""Train the network by self-play. Run the same command again to resume.

Each generation plays games with the newest weights, then fits them to the latest games. With no
weights to start from, the first generation is played by the hand-written evaluation.
"""

import argparse
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_CORE = _HERE.parent / "cpp"
_PROGRAMS = {
    "selfplay": (["kernels", "network", "rules", "search"], []),
    "fit": (["kernels", "network"], ["-ffast-math"]),
}
_WANDER_PERCENT = 3


def build(folder: Path, name: str) -> Path:
    """For this processor alone, which is why colcon does not build it."""
    program, (modules, flags) = folder / name, _PROGRAMS[name]
    sources = [*_CORE.glob("*pp"), *_HERE.glob("*pp")]
    if program.exists() and all(s.stat().st_mtime < program.stat().st_mtime for s in sources):
        return program
    print(f"Building {program}", flush=True)
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-O3", "-march=native", *flags]
    command += shlex.split(os.environ.get("CXXFLAGS", ""))
    command += [f"-I{_CORE}", f"{_HERE / name}.cpp", *(f"{_CORE / m}.cpp" for m in modules)]
    _make(program, [*command, "-o", _partial(program)])
    return program


def train(arguments: argparse.Namespace) -> Path:
    folder: Path = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    selfplay, fit = build(folder, "selfplay"), build(folder, "fit")
    weights: Path = arguments.start
    history: list[str] = []
    for generation in range(1, arguments.generations + 1):
        samples = folder / f"samples-{generation:03}.bin"
        fitted = folder / f"weights-{generation:03}.qnet"
        history.append(samples.name)
        seed = 1000 * arguments.seed + generation
        if not samples.exists():
            print(f"Generation {generation} of {arguments.generations}: playing", flush=True)
            command = [str(selfplay), f"nodes={arguments.nodes}", f"wander={_WANDER_PERCENT}"]
            command += [f"a.net={weights}"] if weights else []
            _play(samples, command, arguments.games, seed, arguments.jobs)
        if not fitted.exists():
            print(f"Generation {generation} of {arguments.generations}: fitting", flush=True)
            command = [str(fit), f"out={_partial(fitted)}", f"seed={seed}"]
            command += history[-arguments.window :]
            command += [f"decay={arguments.decay}"]
            command += [f"from={weights}", "epochs=1", f"rate={arguments.rate}"] if weights else []
            _make(fitted, command)
        weights = fitted
    return weights


def _play(samples: Path, command: list[str], games: int, seed: int, jobs: int) -> None:
    """Share the games among processes, each with a seed of its own, and join their samples."""
    parts = [samples.with_suffix(f".{job}") for job in range(jobs)]

    def play_share(job: int) -> None:
        share = [f"games={len(range(job, games, jobs))}", f"seed={seed + (job << 32)}"]
        _make(parts[job], [*command, *share, f"out={_partial(parts[job])}"])

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(play_share, range(jobs)))
    Path(_partial(samples)).write_bytes(b"".join(part.read_bytes() for part in parts))
    os.replace(_partial(samples), samples)
    for part in parts:
        part.unlink()


def _partial(path: Path) -> str:
    return f"{path}.partial"


def _make(path: Path, command: list[str]) -> None:
    """The file gets its name only once it is whole, so an interruption costs one step."""
    subprocess.run(command, check=True, cwd=path.parent)
    os.replace(_partial(path), path)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the programs, samples and weights")
    parser.add_argument(
        "--start", type=lambda text: Path(text).resolve(), help="weights to improve"
    )
    for name, default, meaning in (
        ("generations", 20, "how many in all"),
        ("games", 2000, "games in each"),
        ("nodes", 2500, "nodes for a thorough move; four in five get an eighth of them"),
        ("window", 12, "how many of the latest generations are learned from"),
        ("jobs", 1, "how many processes share a generation's games"),
        ("seed", 1, "with --jobs, fixes the games"),
    ):
        parser.add_argument(f"--{name}", type=_positive, default=default, help=meaning)
    parser.add_argument("--rate", type=float, default=0.001, help="the peak learning rate")
    parser.add_argument("--decay", type=float, default=0.15, help="how fast weights fade in a fit")
    try:
        print(f"The weights are in {train(parser.parse_args())}")
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Training stopped: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to resume.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
