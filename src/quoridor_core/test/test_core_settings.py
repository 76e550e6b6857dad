from dataclasses import dataclass

import pytest

from quoridor_core.errors import SettingError
from quoridor_core.settings import setting, with_values


@dataclass(frozen=True)
class Example:
    speed_mm_s: float = setting(1.5, "", low=0, high=10)
    count: int = setting(1, "", low=0, high=5)
    mode: str = setting("a", "", choices=("a", "b"))
    device: str = setting("", "")
    on: bool = setting(False, "")
    rgb: tuple[int, ...] = setting((0, 0, 0), "", low=0, high=255)


def test_values_take_the_type_of_their_default():
    got = with_values(Example(), {"speed_mm_s": 2, "count": 3.0, "device": 0, "rgb": [1, 2, 3]})
    assert repr(got) == repr(Example(speed_mm_s=2.0, count=3, device="0", rgb=(1, 2, 3)))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("sped_mm_s", 1, "Unknown parameter sped_mm_s; did you mean speed_mm_s"),
        ("speed_mm_s", 11, "speed_mm_s must be from 0 to 10"),
        ("speed_mm_s", float("nan"), "a number"),
        ("speed_mm_s", True, "a number"),
        ("count", 1.5, "a whole number"),
        ("mode", "c", "one of a, b"),
        ("on", "yes", "true or false"),
        ("rgb", [1, 2], "a list of 3"),
        ("rgb", [1, 2, 300], "rgb must be from 0 to 255"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value, words):
    with pytest.raises(SettingError, match=words):
        with_values(Example(), {name: value})
