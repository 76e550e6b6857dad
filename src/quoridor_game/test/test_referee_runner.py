from types import SimpleNamespace

import pytest

from quoridor_game import events
from quoridor_game.journal.storage import Storage
from quoridor_game.runner import Runner
from quoridor_ros.stalls import StallWatch


@pytest.mark.parametrize(
    ("times_s", "skipped"),
    [([0, 900, 901, 903], []), ([900, 4500, 4501], [3600]), ([900, 800, 801], [-100])],
)
def test_a_step_of_the_clock_is_told_to_the_referee_and_logged(tmp_path, times_s, skipped):
    clock, logged, storage = SimpleNamespace(s=0.0), [], Storage(tmp_path)
    runner = Runner(
        storage,
        None,
        StallWatch(lambda: 0.0),
        lambda: clock.s,
        lambda: 0.0,
        lambda view: None,
        lambda event, *_: logged.append(events.decode(events.FORMAT, *events.encode(event))),
    )
    for clock.s in times_s:
        runner.tick()
    storage.close()
    assert [event.seconds for event in logged if isinstance(event, events.TimeSkipped)] == skipped
