import errno
import os
import shutil
from pathlib import Path

import pytest
from referee_bench import Bench

from quoridor_core import QuoridorError, Record, parse_move
from quoridor_game import commands, events
from quoridor_game.journal import entries
from quoridor_game.journal.storage import Storage
from quoridor_game.referee import Referee

FORMAT_1 = Path(__file__).parent / "data" / "journal-format-1.jsonl"
MOVES = ["e8", "e2", "d4h"]


def resume(folder):
    storage = Storage(folder)
    referee = Referee()
    for command in referee.handle(events.Started({}, storage.resumed), 0.0):
        if isinstance(command, commands.Note | commands.Save):
            storage.take(command)
    storage.flush()
    storage.close()
    return [str(move) for move in referee.view().moves], storage.damage


@pytest.fixture
def journal(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "journal.jsonl"))


def test_format_1_resumes(journal):
    assert resume(journal.parent) == (MOVES, "")


def test_a_cut_anywhere_costs_only_the_torn_line(journal):
    whole = journal.read_bytes()
    for size in range(whole.index(b"\n") + 1, len(whole), 7):
        journal.write_bytes(whole[:size])
        complete = [
            line for line in whole[:size].splitlines() if line.endswith(b"}") and b"crc" in line
        ]
        expected = MOVES[: sum(b'"type": "move"' in line for line in complete)]
        assert resume(journal.parent) == resume(journal.parent) == (expected, "")
    assert [path.name for path in journal.parent.iterdir()] == ["journal.jsonl"]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [(b'"e2"', b'"d1"', ["e8"]), (b'"format": 1', b'"format": 2', []), (b"{", b"\xff\0", [])],
)
def test_a_damaged_journal_is_set_aside_and_never_overwritten(journal, old, new, kept):
    damaged = journal.read_bytes().replace(old, new)
    for number in (1, 2):
        journal.write_bytes(damaged)
        moves, damage = resume(journal.parent)
        assert moves == kept
        assert "set aside" in damage
        assert journal.with_name(f"journal.damaged-{number}.jsonl").read_bytes() == damaged


def test_a_full_disk_is_reported_and_everything_is_written_once_there_is_room(
    tmp_path, monkeypatch
):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    bench, storage = Bench(), Storage(tmp_path)
    bench.person_plays("e8")
    bench.ask("resign")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for command in bench.take(commands.Note | commands.Save):
            storage.take(command)
        assert "No space left" in storage.problem
    bench.give(events.StorageReported(storage.problem))
    assert "I cannot save games" in bench.says
    storage.flush()
    storage.close()
    assert storage.problem == ""
    record = storage.record_path(bench.view.game_id)
    assert Record.load(record).tags["Ending"] == "resignation"
    record.write_text(annotated := record.read_text() + "# a pity\n")
    assert resume(tmp_path) == (["e8"], "")
    assert record.read_text() == annotated


def test_two_referees_cannot_share_a_folder(tmp_path):
    first = Storage(tmp_path)
    with pytest.raises(QuoridorError, match="Another referee"):
        Storage(tmp_path)
    first.close()


def test_events_survive_being_published():
    for event in (events.Started({"level": "easy"}, [entries.Resigned()]), events.Pressed(1.5)):
        assert events.decode(events.FORMAT, *events.encode(event)) == event
    with pytest.raises(QuoridorError, match="later release"):
        events.decode(events.FORMAT + 1, "tick", "{}")


def test_trouble_with_the_folder_of_games_stops_neither_the_record_nor_the_journal(tmp_path):
    (tmp_path / "games").write_text("in the way")
    (tmp_path / "journal.jsonl").write_bytes(FORMAT_1.read_bytes())
    storage = Storage(tmp_path)
    storage.take(commands.Save("game-0", '[Result "*"] 1. e2'))
    storage.take(commands.Note(entries.Moved(parse_move("a7v"))))
    storage.close()
    assert "so I put them in" in storage.problem
    assert "1. e2" in (tmp_path / "game-0.txt").read_text()
    assert resume(tmp_path) == ([*MOVES, "a7v"], "")


WON = ["e8", "d1", "e7", "c1", "e6", "b1", "e5", "a1", "e4", "a2", "e3", "a3", "e2", "a4", "e1"]


def keep(folder, bench):
    storage = Storage(folder)
    for command in bench.take(commands.Note | commands.Save | commands.Discard):
        storage.take(command)
    storage.close()


@pytest.mark.parametrize("then", [["new"], ["resign"], ["resign", "undo"], ["undo", "new"]])
def test_no_damage_to_the_journal_costs_a_finished_game_its_record(tmp_path, then):
    bench = Bench()
    bench.play(*WON[:-1])
    bench.person_plays(WON[-1])
    bench.commands = [*map(commands.Note, bench.journal), *bench.take(commands.Save)]
    keep(tmp_path, bench)
    (record,), journal = tmp_path.glob("games/*"), tmp_path / "journal.jsonl"
    won, whole = record.read_text(), journal.read_bytes()
    for at in range(0, len(whole), 97):
        journal.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        storage = Storage(tmp_path)
        storage.close()
        bench.journal, bench.commands = storage.resumed, []
        bench.restart()
        for service in then:
            bench.ask(service)
        keep(tmp_path, bench)
        assert record.read_text() == won


def test_a_game_that_goes_on_replaces_its_beginning_and_another_gets_its_own_file(tmp_path):
    storage = Storage(tmp_path)
    for result, moves in [
        ("abandoned", "e2"),
        ("red", "e2 e8"),
        ("unfinished", "e2"),
        ("red", "d1"),
    ]:
        storage.take(commands.Save("game", f'[Result "{result}"] {moves}'))
    storage.close()
    kept = {path.stem: len(Record.load(path).game.moves) for path in tmp_path.glob("games/*")}
    assert kept == {"game": 2, "game_2": 1}
