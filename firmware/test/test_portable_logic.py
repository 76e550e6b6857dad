"""Builds the portable logic for this computer, under ASan and UBSan, and runs its C++ tests."""

import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
LOGIC = HERE.parent / "quoridor_firmware" / "src"
UNIT_TESTS = re.findall(r"^inline void (\w+)\(\)", (HERE / "unit_tests.h").read_text(), re.M)


@pytest.fixture(scope="module")
def native_tests(tmp_path_factory):
    program = tmp_path_factory.mktemp("firmware") / "native_tests"
    # As one translation unit, it both compiles and runs faster.
    sources = [word for path in sorted(LOGIC.glob("*.cpp")) for word in ("-include", path)]
    flags = ["-std=c++17", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    command = ["c++", *flags, f"-I{LOGIC}", *sources, HERE / "native_tests.cpp", "-o", program]
    subprocess.run(command, check=True)

    def run(*arguments):
        # The firmware has no heap, and the leak checker cannot run in every container.
        env = {"ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run([program, *arguments], env=env, capture_output=True, check=False)
        return done.returncode, done.stderr.decode(errors="replace"), done.stdout

    return run


@pytest.mark.parametrize("name", UNIT_TESTS)
def test_unit(native_tests, name):
    assert native_tests(name)[:2] == (0, "")


def test_a_million_malformed_inputs_move_nothing_and_break_nothing(native_tests):
    status, errors, counts = native_tests("fuzz", "1000000")
    assert (status, errors) == (0, "")
    malformed, texts_obeyed, frames_obeyed = map(int, counts.split())
    assert malformed == 1_000_000
    # The mutations that came out as proper commands did move it, so motion would have shown.
    assert min(texts_obeyed, frames_obeyed) > 1000
