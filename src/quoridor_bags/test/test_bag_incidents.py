import json
import os

from quoridor_bags.record import quota
from quoridor_bags.record.incidents import Incidents, Troubles


def test_a_trouble_is_one_incident_however_long_and_on_however_many_nodes():
    troubles, found = Troubles(0.0), []
    ill = {"vision": [*range(5), 50, *range(60, 200), *range(300, 303)], "referee": range(62, 200)}
    for now_s in range(400):
        found += [(n, now_s) for n in ill if troubles.is_incident(n, now_s not in ill[n], now_s)]
    assert found == [("vision", 61), ("vision", 301)]


def test_an_incident_without_frames_keeps_its_time_and_cause(tmp_path):
    incidents = Incidents(tmp_path, "/")
    for _ in range(2):
        incidents.keep("camera: gone", "game-1", {})
    facts = [json.loads(file.read_text()) for file in tmp_path.glob("*/incident.json")]
    assert [(each["format"], each["cause"]) for each in facts] == [(1, "camera: gone")] * 2


def test_the_quota_removes_the_oldest_of_its_own_bags_and_nothing_else(tmp_path):
    names = ["bags/in-use", "bags/mine", "bags/old", "incidents/old", "bags/new", "incidents/new"]
    for age, name in enumerate(names):
        (folder := tmp_path / name).mkdir(parents=True)
        (folder / "a.mcap").write_bytes(bytes(100))
        if name != "bags/mine":
            quota.mark(folder)
            os.utime(folder / quota.MARK, (age, age))
    kept = [tmp_path / "incidents/old/incident.json", tmp_path / "games/a.txt"]
    for file in kept:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(bytes(1000))
    quota.enforce(tmp_path, 250, tmp_path / "bags/in-use")
    left = {str(file.parent.relative_to(tmp_path)) for file in tmp_path.glob("**/a.mcap")}
    assert left == {"bags/in-use", "bags/mine", "bags/new", "incidents/new"}
    assert all(file.exists() for file in kept)
