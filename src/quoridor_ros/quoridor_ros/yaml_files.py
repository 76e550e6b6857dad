"""YAML as people type it, in time and memory that follow the file's size."""

import re
from pathlib import Path
from typing import Any

import yaml

from quoridor_core import QuoridorError
from quoridor_core.user_files import read_text

MOST_BYTES = 256 * 1024
_MOST_VALUES = 50_000  # With every alias written out.
_DEEPEST = 30
# What a web page or a French keyboard leaves where YAML needs a space.
_NO_BREAK_SPACES = re.compile(r"^[ \xa0]++|(?<=[:,-])\xa0++|\xa0++(?=[:#]|$)", re.MULTILINE)


class _Loader(yaml.SafeLoader):
    """ROS has no dates, so what looks like one is text."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_yaml(path: Path) -> Any:
    """Raises QuoridorError, naming the line."""
    text = _NO_BREAK_SPACES.sub(lambda found: " " * len(found[0]), read_text(path, MOST_BYTES))
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        return root and loader.construct_document(_checked(root))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        at_a_tab = mark and text[mark.index : mark.index + 1] == "\t"
        problem = "use spaces, not a tab" if at_a_tab else error.problem
        line = mark.line + 1 if mark else "?"
        raise QuoridorError(f"{path}, line {line}: not valid YAML ({problem}).") from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise QuoridorError(f"{path} is not valid YAML.") from None


def _checked(root: yaml.Node) -> yaml.Node:
    waiting = [(root, 0)]
    for _ in range(_MOST_VALUES):
        if not waiting:
            return root
        node, depth = waiting.pop()
        if depth > _DEEPEST:
            raise _problem("it is nested too deeply, or refers to itself", node)
        if isinstance(node, yaml.MappingNode):
            _refuse_repeats([key for key, _ in node.value])
            waiting += [(each, depth + 1) for pair in node.value for each in pair]
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(each, depth + 1) for each in node.value]
    raise _problem(f"it holds more than {_MOST_VALUES} values", root)


def _refuse_repeats(keys: list[yaml.Node]) -> None:
    """A key given twice would silently lose its first value."""
    seen = set()
    for key in (key for key in keys if isinstance(key, yaml.ScalarNode)):
        if key.value in seen:
            raise _problem(f"{key.value} is given twice", key)
        seen.add(key.value)


def _problem(words: str, node: yaml.Node) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=words, problem_mark=node.start_mark)
