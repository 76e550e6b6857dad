"""Settings as frozen dataclasses whose fields carry a description and bounds."""

from __future__ import annotations

import dataclasses
import difflib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from quoridor_core.errors import SettingError

T = TypeVar("T")


@dataclass(frozen=True)
class Spec:
    default: Any
    description: str
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    live: bool
    any_of: tuple[str, ...]
    secret: bool


def setting(
    default: T,
    description: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
    any_of: tuple[str, ...] = (),
    secret: bool = False,
) -> T:
    """A dataclass field. The default fixes its type: bool, int, float, str, or a tuple of one of
    them with a fixed length. A `live` setting may change while its node runs. One with `any_of`
    is given as a list of those words, or as text, and is kept as text with commas. A `secret`
    one is never shown: as a parameter, it seems to have its default."""
    spec = Spec(default, description, low, high, choices, live, any_of, secret)
    return dataclasses.field(default=default, metadata={"spec": spec})


def specs(settings_type: Any) -> dict[str, Spec]:
    return {field.name: field.metadata["spec"] for field in dataclasses.fields(settings_type)}


def with_values(settings: T, values: Mapping[str, Any]) -> T:
    """A copy with these values. Raises SettingError, as a `__post_init__` check may too."""
    known = specs(settings)
    checked = {}
    for name, value in values.items():
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"known: {', '.join(known)}."
            raise SettingError(f"Unknown parameter {name}; {advice}")
        checked[name] = _checked(name, known[name], known[name].default, value)
    return dataclasses.replace(settings, **checked)  # type: ignore[type-var]


def _as_meant(text: str, like: Any) -> Any:
    """A choice in capitals, or a number or a flag in quotes."""
    word = text.strip().lower()
    if isinstance(like, bool):
        return {"true": True, "false": False}.get(word, text)
    try:
        return word if isinstance(like, str) else float(word)
    except ValueError:
        return text


def _checked(name: str, spec: Spec, like: Any, value: Any) -> Any:
    def refuse(wanted: str) -> SettingError:
        given = "" if spec.secret else f", not {value!r}"
        return SettingError(f"Parameter {name} must be {wanted}{given}.")

    if spec.any_of:
        items = value if isinstance(value, list | tuple) else ["" if value is None else value]
        words = set(re.findall(r"[^\s,;]+", " ".join(map(str, items)).lower()))
        if not words <= {*spec.any_of, "none"}:
            raise refuse(f"any of {', '.join(spec.any_of)}")
        return ",".join(word for word in spec.any_of if word in words)
    if isinstance(like, tuple):
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != len(like):
            raise refuse(f"a list of {len(like)} values")
        return tuple(_checked(name, spec, like[0], item) for item in value)
    if isinstance(value, str) and (spec.choices or not isinstance(like, str)):
        value = _as_meant(value, like)
    if isinstance(like, bool):
        if not isinstance(value, bool):
            raise refuse("true or false")
        return value
    if isinstance(like, str):
        # YAML reads a bare `off` as false, and a camera index such as 0 as a number.
        if value is False and "off" in spec.choices:
            return "off"
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise refuse(f"one of {', '.join(spec.choices)}" if spec.choices else "text")
        if spec.choices and value not in spec.choices:
            raise refuse(f"one of {', '.join(spec.choices)}")
        return str(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise refuse("a number")
    if isinstance(like, int) and value != int(value):
        raise refuse("a whole number")
    low = -math.inf if spec.low is None else spec.low
    high = math.inf if spec.high is None else spec.high
    if not low <= value <= high:
        raise refuse(f"from {low:g} to {high:g}")
    return type(like)(value)
