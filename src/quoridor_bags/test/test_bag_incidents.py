import json

from quoridor_bags.record.incidents import Incidents
from quoridor_bags.record.troubles import Cause, Troubles


def incidents(until_s, trouble_of, process_of=lambda node, now_s: "1"):
    """Each node reports every second, unless its trouble is None."""
    troubles, found = Troubles(0.0), []
    for now_s in range(until_s):
        for node in ("camera", "referee"):
            if (trouble := trouble_of(node, now_s)) is not None:
                troubles.hear(node, trouble, process_of(node, now_s), now_s)
        found += [(now_s, str(cause)) for cause in troubles.take_incident(now_s)]
    return found


def test_a_trouble_is_one_incident_however_long_and_a_flicker_is_none():
    ill = [*range(5), 50, *range(60, 200), *range(300, 303)]
    found = incidents(400, lambda node, s: f"Late by {s}." * (node == "camera" and s in ill))
    assert found == [(61, "camera: Late by 61."), (301, "camera: Late by 301.")]


def test_a_fault_that_begins_soon_after_another_is_an_incident_if_it_lasts():
    def found(referee_ill):
        ill = {"camera": range(60, 65), "referee": referee_ill}
        return incidents(200, lambda node, s: "Ill." * (s in ill[node]))

    assert found(range(70, 200)) == [(61, "camera: Ill."), (81, "referee: Ill.")]
    assert found(range(62, 66)) == [(61, "camera: Ill.")]


def test_a_new_fault_on_a_node_that_is_ill_already_is_an_incident():
    found = incidents(200, lambda n, s: ("Waiting." if s < 100 else "Full.") * (n == "referee"))
    assert [cause for _, cause in found] == ["referee: Waiting.", "referee: Full."]


def test_a_crash_is_listed_as_one_and_not_as_what_the_new_node_first_misses():
    def trouble_of(node, now_s):
        story = {60: None, 61: None, 62: "Waiting.", 63: "Waiting.", 64: "Waiting."}
        return story.get(now_s, "") if node == "referee" else ""

    found = incidents(200, trouble_of, lambda node, s: str(node == "referee" and s > 60))
    assert found == [(62, "referee: It crashed or was killed, and has been restarted.")]


def test_a_node_that_never_comes_back_is_an_incident():
    found = incidents(200, lambda node, s: None if node == "referee" and s > 60 else "")
    assert found == [(71, "referee: It has fallen silent.")]


def test_an_incident_without_frames_keeps_its_time_its_cause_and_its_turn(tmp_path):
    kept = Incidents(tmp_path, "/")
    for _ in range(2):
        kept.keep([Cause("camera", "silent", "gone")], "game-1", {})
    facts = [json.loads(file.read_text()) for file in sorted(tmp_path.glob("*/incident.json"))]
    assert [(each["format"], each["cause"]) for each in facts] == [(1, "camera: gone")] * 2
    assert {each["number"] for each in facts} == {1, 2}
    assert facts[0]["parts"] == [{"node": "camera", "code": "silent"}]
