import ast
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SRC = Path(__file__).resolve().parents[2]
FLOOR = {"core", "interfaces", "ros", "description"}
NODES = {"vision", "solver", "driver", "game", "web", "voice"}
ROBOT = NODES | {"bags", "bringup"}
WORKSHOP = {"sim", "commissioning", "benchmarks", "tools", "system_tests", "kit"}
MAY_USE = {
    "core": set(),
    "ros": {"core", "interfaces"},
    **dict.fromkeys(ROBOT, FLOOR),
    "bags": FLOOR | {"vision", "game"},
    **dict.fromkeys(WORKSHOP, FLOOR | ROBOT | WORKSHOP | {"firmware"}),
    "sim": FLOOR | {"solver", "firmware", "kit"},
    "kit": {"core"},
}
ROSDEP_KEYS = {
    "cv2": "python3-opencv",
    "PIL": "python3-pil",
    "serial": "python3-serial",
    **{
        name: f"python3-{name}"
        for name in (
            "aiohttp",
            "babel",
            "matplotlib",
            "numpy",
            "reportlab",
            "segno",
            "tqdm",
            "yaml",
        )
    },
}
# `quoridor install` adds these, with the help of python3-venv. mcap brings lz4 and zstandard.
OPTIONAL = {"rosbags", "mcap", "lz4", "zstandard", "piper", "pypdfium2"}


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
    assert packages == {*MAY_USE, "interfaces", "description"}


def ours(modules):
    return {each.removeprefix("quoridor_") for each in modules if each.startswith("quoridor_")}


@pytest.mark.parametrize("name", sorted(MAY_USE))
def test_a_package_uses_only_the_packages_below_it_and_its_tests_sim_too(name):
    package, allowed = f"quoridor_{name}", {name, *MAY_USE[name]}
    assert ours(imports(SRC / package / package) | imports(SRC / package / "launch")) <= allowed
    assert ours(imports(SRC / package / "test")) <= allowed | {"sim"}
    # Bringup names the packages whose nodes it starts, and the page starts the writer of clips.
    assert name == "bringup" or ours(declared(package)) <= allowed | (
        {"bags"} if name == "web" else set()
    )


@pytest.mark.parametrize("name", sorted(MAY_USE))
def test_package_xml_names_what_is_imported_and_no_other_library(name):
    package = f"quoridor_{name}"
    needed = imports(SRC / package / package) - OPTIONAL - {package}
    keys = {ROSDEP_KEYS.get(module, module) for module in needed}
    assert keys <= declared(package)
    libraries = {key for key in declared(package) if key.startswith("python3-")}
    assert libraries - {"python3-venv"} <= keys


def test_no_package_needs_pip_which_ubuntu_refuses():
    for manifest in SRC.glob("*/package.xml"):
        assert "-pip<" not in manifest.read_text(), manifest


def test_core_needs_nothing_but_python():
    assert imports(SRC / "quoridor_core" / "quoridor_core") == {"quoridor_core"}


def test_no_node_of_the_robot_listens_to_the_simulators_truth():
    for name in NODES:
        for path in (SRC / f"quoridor_{name}").rglob("*.py"):
            assert "sim/report" not in path.read_text(), path
