import pytest
from referee_bench import Bench
from visualization_msgs.msg import Marker

from quoridor_core import geometry
from quoridor_game.markers import game_markers, marker_array


def shown(bench):
    markers = marker_array(game_markers(bench.view), geometry.Point(100.0, 50.0)).markers
    assert {marker.header.frame_id for marker in markers} == {"board"}
    by_id = {(marker.ns, marker.id): marker for marker in markers}
    assert len(by_id) == len(markers)
    return by_id


def test_markers_show_the_game_in_metres():
    bench = Bench()
    bench.person_plays("d4v")
    bench.solver_says("e2")
    markers = shown(bench)
    places = {"pawns": (0.132, 0.012), "walls": (0.117, 0.117), "planned_move": (0.132, 0.042)}
    for namespace, place in {**places, "gripper": (0.1, 0.05)}.items():
        position = markers[namespace, 0].pose.position
        assert (position.x, position.y) == pytest.approx(place)
    assert markers["walls", 0].scale.y > markers["walls", 0].scale.x
    lengths = [len(markers[key].points) for key in (("board", 1), ("racks", 1), ("paths", 1))]
    assert lengths == [81, 10, 9]


def test_what_is_gone_is_deleted():
    bench = Bench()
    bench.person_plays("d4v")
    bench.ask("undo")
    markers = shown(bench)
    assert markers["walls", 0].action == markers["planned_move", 0].action == Marker.DELETE
