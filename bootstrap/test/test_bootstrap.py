import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SETUP_PY = """\
from setuptools import setup
setup(name="tiny", version="1", packages=["tiny"], data_files=[
    ("share/ament_index/resource_index/packages", ["resource/tiny"]),
    ("share/tiny", ["package.xml"]),
])
"""
PACKAGE_XML = """\
<package format="3"><name>tiny</name><version>1.0.0</version><description>-</description>
<maintainer email="a@example.org">-</maintainer><license>-</license>
<export><build_type>ament_python</build_type></export></package>
"""


@pytest.fixture
def checkout(tmp_path):
    """The script, with one small package in place of the robot."""
    root = tmp_path / "checkout"
    for folder in ("bootstrap", "requirements"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "quoridor", root)
    files = {"setup.py": SETUP_PY, "package.xml": PACKAGE_XML, "resource/tiny": ""}
    for name, text in {**files, "tiny/__init__.py": "print('one')"}.items():
        (root / "src/tiny" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "src/tiny" / name).write_text(text)
    return root


def run(checkout, *arguments, env=None):
    command = [sys.executable, checkout / "quoridor", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def test_a_sourced_ros_is_used_and_only_what_is_stale_or_interrupted_is_built(checkout):
    def use():
        done = run(checkout, "exec", "python3", "-B", "-c", "import tiny")
        return done.stdout, "Building tiny" in done.stderr

    assert use() == ("one\n", True)
    assert not (checkout / ".cache/venv").exists()
    (checkout / "src/tiny/tiny/__init__.py").write_text("print('edited')")
    assert use() == ("edited\n", False)
    (checkout / "src/tiny/setup.py").write_text("import os; os.kill(os.getppid(), 9)")
    assert run(checkout, "exec", "true").returncode == 1
    (checkout / "src/tiny/setup.py").write_text(SETUP_PY)
    assert use() == ("edited\n", True)


def test_a_missing_compiler_gets_a_sentence_saying_what_to_install(checkout):
    done = run(checkout, "sim", env={**os.environ, "CXX": "no-such-compiler"})
    assert done.returncode == 1
    assert done.stderr.endswith("sudo apt install build-essential\n")


def test_an_unsupported_platform_is_told_to_install_ros(checkout):
    if not shutil.which("setarch") or os.uname().machine != "x86_64":
        pytest.skip("this needs setarch on x86-64, to pose as another machine")
    env = {name: value for name, value in os.environ.items() if name != "AMENT_PREFIX_PATH"}
    command = ["setarch", "i686", sys.executable, checkout / "quoridor", "sim"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "install ROS 2 Jazzy" in done.stderr
