import ast
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SRC = Path(__file__).resolve().parents[2]
BASE = {"core", "interfaces", "ros"}
NODES = {"vision", "solver", "driver", "game", "web"}
MAY_USE = {
    "core": set(),
    "ros": {"core", "interfaces"},
    **dict.fromkeys(NODES, BASE),
    "sim": BASE | {"solver", "firmware"},
    "tools": BASE | NODES | {"sim", "firmware"},
    "bringup": BASE | NODES | {"sim", "firmware", "tools"},
}
ROSDEP_KEYS = {
    "cv2": "python3-opencv",
    "serial": "python3-serial",
    **{name: f"python3-{name}" for name in ("aiohttp", "matplotlib", "numpy", "yaml")},
}
# These have no rosdep key for a Debian package, or are needed by few.
OPTIONAL = {"rosbags", "torch", "rosbag2_py"}


def imports(folder):
    found = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                found |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add(node.module.split(".")[0])
    return found - set(sys.stdlib_module_names)


def declared(package):
    manifest = ElementTree.parse(SRC / package / "package.xml").getroot()
    return {entry.text for entry in manifest if entry.tag in ("depend", "exec_depend")}


def test_every_package_has_a_rule():
    packages = {path.parent.name.removeprefix("quoridor_") for path in SRC.glob("*/package.xml")}
    assert packages == {*MAY_USE, "interfaces"}


@pytest.mark.parametrize("name", sorted(MAY_USE))
def test_a_package_and_its_tests_use_only_the_packages_below_it(name):
    package = f"quoridor_{name}"
    used = {each for each in imports(SRC / package) | declared(package) if "quoridor_" in each}
    assert used <= {f"quoridor_{allowed}" for allowed in {name, *MAY_USE[name]}}


@pytest.mark.parametrize("name", sorted(MAY_USE))
def test_package_xml_names_everything_that_is_imported(name):
    package = f"quoridor_{name}"
    needed = imports(SRC / package / package) - OPTIONAL - {package}
    assert {ROSDEP_KEYS.get(module, module) for module in needed} <= declared(package)


def test_core_needs_nothing_but_python():
    assert imports(SRC / "quoridor_core" / "quoridor_core") == {"quoridor_core"}


def test_no_node_of_the_robot_listens_to_the_simulators_truth():
    for name in NODES:
        for path in (SRC / f"quoridor_{name}").rglob("*.py"):
            assert "sim/report" not in path.read_text(), path
