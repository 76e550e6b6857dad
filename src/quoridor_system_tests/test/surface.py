"""What the installed packages offer to users' programs, as plain data."""

import argparse
import enum
import importlib
import inspect
from pathlib import Path

import rclpy

MODULES = ("core", "core.geometry", "vision", "solver", "driver")
NODES = {
    "camera": "vision.camera_node.CameraNode",
    "vision": "vision.vision_node.VisionNode",
    "solver": "solver.solver_node.SolverNode",
    "driver": "driver.driver_node.DriverNode",
    "referee": "game.referee_node.RefereeNode",
    "voice": "voice.voice_node.VoiceNode",
    "web": "web.web_node.WebNode",
    "table": "sim.table_node.TableNode",
}


def _arguments(thing):
    """In order, with a mark on those that may be left out."""
    if isinstance(thing, enum.EnumMeta) or not callable(thing):
        return []
    try:
        parameters = inspect.signature(thing).parameters.values()
    except ValueError:
        return []
    needed = (p.default is p.empty for p in parameters)
    return [p.name + ("" if n else "=") for p, n in zip(parameters, needed, strict=True)]


def python_names():
    found = {}
    for name in MODULES:
        module = importlib.import_module(f"quoridor_{name}")
        own = [n for n in vars(module) if n.isupper() and n[0] != "_"]
        own += [
            n for n, f in vars(module).items() if inspect.getmodule(f) is module and n[0] != "_"
        ]
        for public in getattr(module, "__all__", own):
            thing = getattr(module, public)
            found[f"{name}.{public}"] = _arguments(thing)
            for member in vars(thing) if inspect.isclass(thing) else ():
                if member[0] != "_":
                    found[f"{name}.{public}.{member}"] = _arguments(getattr(thing, member))
    return found


def flags(bringup):
    from quoridor_tools import cli

    found = {}
    commands = {*cli.COMMANDS, *(f"bench_{name}" for name in cli.BENCHMARKS)}
    for name in sorted(commands - {"bench", "test", "exec"}):
        parser = argparse.ArgumentParser()
        parser.set_defaults(bringup=bringup)
        importlib.import_module(f"quoridor_tools.commands.{name}").add_arguments(parser)
        words = parser.format_usage().replace("[", " ").replace("]", " ").split()
        found[name] = sorted(word for word in words if word.startswith("--"))
    return found


def interfaces(source):
    """The fields of each, in order; then its constants."""
    found = {}
    for path in sorted(Path(source, "quoridor_interfaces").glob("*/*.*")):
        lines = (" ".join(line.partition("#")[0].split()) for line in path.read_text().splitlines())
        lines = list(filter(None, lines))
        found[path.name] = {
            "fields": [line for line in lines if "=" not in line],
            "constants": [line.replace(" = ", "=") for line in lines if "=" in line],
        }
    return found


def node(name, folder):
    """Its parameters with their types, and the topics and services that it offers or takes."""
    module, _, kind = NODES[name].rpartition(".")
    given = {"camera": "device", "driver": "port", "table": "port"}.get(name)
    arguments = ["-p", f"{given}:={folder}/{name}"] if given else []
    arguments += ["-p", f"data_dir:={folder}"] if name in ("referee", "web") else []
    arguments += ["-p", "port:=0"] if name == "web" else []
    rclpy.init(args=["--ros-args", *arguments])
    made = getattr(importlib.import_module(f"quoridor_{module}"), kind)()
    try:
        found = [
            f"parameter {n} {p.type_.name}" for n, p in made.get_parameters_by_prefix("").items()
        ]
        for role, listing in (
            ("publishes", made.get_publisher_names_and_types_by_node),
            ("subscribes", made.get_subscriber_names_and_types_by_node),
            ("serves", made.get_service_names_and_types_by_node),
        ):
            found += [f"{role} {topic} {kinds[0]}" for topic, kinds in listing(name, "/")]
    finally:
        made.destroy_node()
        rclpy.shutdown()
    return sorted(found)
