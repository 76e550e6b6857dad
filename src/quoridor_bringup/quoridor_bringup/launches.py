"""The arguments and the nodes of robot.launch.py, sim.launch.py and replay.launch.py."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_path, get_packages_with_prefixes

from quoridor_bringup.description import Argument, Given, Launch, Node, OnExit
from quoridor_core import QuoridorError
from quoridor_core.user_files import default_params_file

CONFIG = get_package_share_path("quoridor_bringup") / "config"
_InFiles = Callable[[str], Mapping[str, Any]]

_VIEWS = (
    Argument("rviz", "false", "Start RViz with the robot's layout."),
    Argument("web", "true", "Serve the players' page."),
    Argument("web_port", "8080", "The page's port."),
    Argument("network", "local", "local, or lan to let other computers join the ROS graph."),
    Argument("language", "en", "Of the instructions, the page and the voice: en, fr or de."),
)
_PLAY = (
    Argument(
        "level",
        "medium",
        "beginner, easy, greedy, medium, hard, max, adaptive, or your own solver's.",
    ),
    Argument("first", "blue", "Who starts: blue (the person) or red (the robot)."),
    Argument("red", "engine", "Who chooses red's moves: engine, person or page."),
    Argument("turn_end", "button", "button, or auto for a still, legal board."),
    Argument("hand_guard", "auto", "For a hand during motion: pause, warn, off, or the strongest."),
    Argument(
        "image_transport",
        "compressed",
        "How frames reach the vision node: compressed or raw. With start_camera:=false, raw.",
    ),
    Argument(
        "mover", "gantry", "Who carries the robot's pieces: gantry, or person if there is none."
    ),
    Argument("voice", "auto", "auto speaks if a voice is installed; off is silent."),
    Argument("open_day", "false", "Greet visitors, record, and move only a well-guarded gantry."),
    Argument("record", "false", "Record a bag."),
    Argument("bag", "", "The new folder to record to; a dated one by default."),
    Argument("solver", "", "A Python file with choose(position), to play in place of the engine."),
    Argument("start_solver", "true", "false if another node serves plan_move."),
    Argument("start_driver", "true", "false if another node serves move_piece."),
)
# Stock nodes use /tf. Each robot has its own, or two would both publish `board` to `camera`.
_OWN_TF = ("--ros-args", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static", "--")
_SAVED_FILE = Argument("params_file", "", "Your parameters; by default, those that setup saved.")


def _views(given: Given, more: Mapping[str, Any]) -> list[Node]:
    web = Node(
        "quoridor_web", "web_node", "web", {**more, **given.parameters("language", port="web_port")}
    )
    layout = ("-d", str(CONFIG / "quoridor.rviz"))
    rviz = Node("rviz2", "rviz2", "rviz", arguments=(*layout, *_OWN_TF), on_exit=OnExit.NOTHING)
    nodes = [node for node in (web, rviz) if given.flag(node.name)]
    if (stock := "robot_state_publisher") in get_packages_with_prefixes():
        urdf = get_package_share_path("quoridor_description") / "urdf/quoridor.urdf"
        parameters = {"robot_description": urdf.read_text()}
        nodes.append(Node(stock, stock, stock, parameters, _OWN_TF, OnExit.NOTHING))
    return nodes


def _vision(parameters: Mapping[str, Any]) -> Node:
    return Node("quoridor_vision", "vision_node", "vision", parameters, handles_frames=True)


def _compressed(in_files: _InFiles) -> dict[str, str]:
    """Our cameras offer JPEG, which fits a socket's usual buffer. Others may offer only raw."""
    return {} if "transport" in in_files("vision") else {"transport": "compressed"}


def _choices(given: Given, in_files: _InFiles) -> dict[str, Any]:
    """What several nodes must agree on. In a file, it is enough to give it to the referee."""
    names = "language", "mover", "open_day"
    found = {name: v for name, v in in_files("referee").items() if name in names}
    found = {
        name: str(value).strip().lower()
        for name, value in (found | given.parameters(*names)).items()
    }
    return found | ({"open_day": given.flag("open_day")} if "open_day" in given else {})


def _as_words(sides: Any) -> str:
    """ROS has no empty list."""
    return ",".join(map(str, sides)) if isinstance(sides, list | tuple) else str(sides)


def _player_of_games(
    given: Given, scratch: Path, in_files: _InFiles, more: Mapping[str, Mapping[str, Any]]
) -> list[Node]:
    """The robot less its camera. `more` has parameters by node, which the arguments beat."""

    def parameters(node: str, *names: str, **renamed: str) -> dict[str, Any]:
        return {**more.get(node, {}), **given.parameters(*names, **renamed)}

    if "solver" in given and not given.flag("start_solver"):
        raise QuoridorError("Argument solver needs our solver's node: leave out start_solver.")
    choices = _choices(given, in_files)
    open_day = choices.get("open_day") in (True, "true")
    referee = (
        parameters("referee", "level", "first", "red", "turn_end", "seed", "data_dir") | choices
    )
    if open_day and "level" not in in_files("referee"):
        referee.setdefault("level", "adaptive")
    sides = {**in_files("vision"), **in_files("driver"), **more.get("driver", {})}
    screens = {"screened_sides": _as_words(sides.get("screened_sides", ""))}
    vision = parameters("vision", "data_dir", transport="image_transport") | screens
    vision |= (
        {"data_dir": more["vision"]["data_dir"]} if "data_dir" in more.get("vision", {}) else {}
    )
    if choices.get("mover") == "person":  # Nothing moves, so only the board has to be clear.
        vision |= {"watch_margin": False, "gantry_file": "", "data_dir": f"{scratch}/data"}
    nodes = [_vision(vision)]
    if not given.flag("start_solver"):
        nodes.append(Node("quoridor_solver", "coach_node", "coach"))
        referee["any_level"] = True
    elif file := given["solver"] or in_files("solver").get("file"):
        path = Path(str(file)).expanduser().absolute()
        nodes.append(Node("quoridor_solver", "solver_node", "solver", {"file": str(path)}))
        # The level is what the page shows, and the record keeps.
        referee |= {"any_level": True, "level": re.sub(r"[^\w.+-]", "_", path.stem)[:29] + ".py"}
    else:
        nodes.append(Node("quoridor_solver", "solver_node", "solver"))
    nodes.append(Node("quoridor_game", "referee_node", "referee", referee))
    if given.flag("start_driver") and choices.get("mover") != "person":
        driver = parameters("driver", "port", "protocol", "hand_guard", "data_dir") | screens
        driver |= {"open_day": choices["open_day"]} if "open_day" in choices else {}
        nodes.append(Node("quoridor_driver", "driver_node", "driver", driver))
    if given.choice("voice", "auto", "off") == "auto":
        language = {name: value for name, value in choices.items() if name == "language"}
        nodes.append(Node("quoridor_voice", "voice_node", "voice", language))
    if given.flag("record") if "record" in given else open_day:
        recorder = parameters("recorder", "bag", "data_dir")
        recorder |= {"by_game": True} if open_day and "bag" not in given else {}
        nodes.append(Node("quoridor_bags", "recorder_node", "recorder", recorder))
    return nodes + _views(given, parameters("web", "data_dir") | choices)


def _on_clock(nodes: list[Node], simulated: bool) -> list[Node]:
    return [replace(n, parameters={**n.parameters, "use_sim_time": simulated}) for n in nodes]


def _robot(given: Given, scratch: Path, in_files: _InFiles) -> list[Node]:
    more: dict[str, dict[str, Any]] = {"web": given.parameters("camera")}
    if not in_files("web").get("saved_file"):
        saved_file = Path(given["params_file"] or default_params_file())
        more["web"]["saved_file"] = str(saved_file.absolute())
    cameras = []
    if given.flag("start_camera"):
        device, more["vision"] = given.parameters(device="camera"), _compressed(in_files)
        cameras = [Node("quoridor_vision", "camera_node", "camera", device, handles_frames=True)]
    nodes = _player_of_games(given, scratch, in_files, more) + cameras
    return _on_clock(nodes, given.flag("use_sim_time")) if "use_sim_time" in given else nodes


def _guards(table: Mapping[str, Any], open_day: bool, own: Mapping[str, Any]) -> dict[str, Any]:
    """The simulated machine's curtain and panels, of which its driver must know. For an open day
    it is built as the checklist says, unless the user has said how."""
    guards = {name: table[name] for name in ("curtain", "screened_sides") if name in table}
    if open_day and not guards and "camera_mm" not in table:
        original = own.get("machine", table.get("machine")) == "original"
        guards = {"curtain": not original, "screened_sides": "robot,red,blue"}
    if "screened_sides" in guards:
        guards["screened_sides"] = _as_words(guards["screened_sides"])
    return guards


def _sim(given: Given, scratch: Path, in_files: _InFiles) -> list[Node]:
    # Whatever a parameter file says, a simulation never finds a real port, journal or stop.
    port, data_dir = {"port": f"{scratch}/arduino"}, {"data_dir": f"{scratch}/data"}
    more = {"driver": port | data_dir, "referee": data_dir, "web": data_dir}
    more["vision"] = _compressed(in_files)
    own = given.parameters("port", "human", "games", "seed", "machine", "room", "faults")
    own |= {"fast": given.flag("fast")} if "fast" in given else {}
    choices = _choices(given, in_files)
    mover = choices.get("mover", "gantry")
    own["mover"] = "arm" if mover == "gantry" and not given.flag("start_driver") else mover
    if choices.get("open_day") in (True, "true"):
        more["recorder"] = data_dir
        if own.get("machine", in_files("table").get("machine")) != "original":
            more["driver"]["protocol"] = "framed"  # As the operator's checklist has it.
    guards = _guards(in_files("table"), choices.get("open_day") in (True, "true"), own)
    more["driver"] |= guards
    # Another seed is another gantry in another room, so it has a table of its own.
    seed = own.get("seed", in_files("table").get("seed", 1))
    more["vision"] |= {"data_dir": f"{given['data_dir'] or data_dir['data_dir']}/table-{seed}"}
    table = Node(
        "quoridor_sim", "table_node", "table", port | own | guards, (), OnExit.END_LAUNCH, True
    )
    hardware = _on_clock([table], False)
    if in_files("table").get("swept", True) and own["mover"] == "gantry":
        more["vision"] |= {"gantry_file": f"{scratch}/gantry.json"}
        files = tuple(f"{scratch}/{name}.yaml" for name in ("table", "driver", "vision"))
        ending = OnExit.END_LAUNCH_IF_FAILED
        hardware.append(
            Node("quoridor_commissioning", "simulated_sweep", "sweep", {}, files, ending)
        )
    return hardware + _on_clock(_player_of_games(given, scratch, in_files, more), True)


def _replay(given: Given, scratch: Path, in_files: _InFiles) -> list[Node]:
    if "bag" not in given:
        raise QuoridorError("Argument bag is required: the bag's folder or file.")
    bag = given.parameters("bag", "rate")
    player = Node("quoridor_bags", "player_node", "player", bag, (), OnExit.END_LAUNCH, True)
    data_dir = {"data_dir": f"{scratch}/data"}
    others = [_vision(_compressed(in_files) | data_dir), *_views(given, data_dir)]
    return _on_clock([player], False) + _on_clock(others, True)


ROBOT = Launch(
    "robot",
    (
        Argument("port", "auto", "The Arduino's serial device; auto finds the only one."),
        Argument("protocol", "auto", "auto, original or framed."),
        Argument(
            "camera", "/dev/video0", "A path or an index, a stream's address, a video, or pictures."
        ),
        Argument("start_camera", "true", "false if another driver publishes camera/image_raw."),
        *_PLAY,
        Argument("data_dir", "~/.local/share/quoridor", "For games, a stop and the table."),
        _SAVED_FILE,
        Argument("namespace", "", "The namespace of every node."),
        Argument("use_sim_time", "false", "Follow /clock."),
        *_VIEWS,
    ),
    _robot,
)
SIM = Launch(
    "sim",
    (
        Argument("human", "web", "Who plays blue: web, random, greedy or visitors."),
        Argument("games", "0", "Stop after this many games; 0 for never."),
        Argument("seed", "1", "Fixes both players' choices."),
        Argument("fast", "false", "Do not wait for motion."),
        Argument("machine", "framed", "The Arduino: original, framed or emulated."),
        Argument("room", "ordinary", "How unkind camera and light are: steady, ordinary or harsh."),
        Argument("faults", "none", "all, or names. Only `quoridor sim` can kill or stall nodes."),
        Argument("port", "", "Where to link the Arduino's pty; a temporary folder by default."),
        *_PLAY,
        Argument("data_dir", "", "For the journal and the games; a temporary folder by default."),
        Argument("params_file", "", "Your parameters, laid over config/robot.yaml."),
        Argument("namespace", "sim", "The namespace of every node."),
        *_VIEWS,
    ),
    _sim,
    uses_saved_parameters=False,
)
REPLAY = Launch(
    "replay",
    (
        Argument("bag", "", "The bag's folder or file. It is required."),
        Argument("rate", "1.0", "Speed of playback; 1 is real time."),
        _SAVED_FILE,
        Argument("namespace", "replay", "The namespace of every node."),
        *_VIEWS,
    ),
    _replay,
)
