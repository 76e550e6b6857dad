"""The referee's state as others see it: GameState, before it is a message."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from quoridor_core import Board, Colour, Move, Outcome, Position
from quoridor_game.journal.entries import Options
from quoridor_game.journal.match import Result
from quoridor_game.referee.arranging import Arranging, announcement, missing_walls
from quoridor_game.referee.person_turn import PersonTurn
from quoridor_game.referee.resets import pieces_are_reset
from quoridor_game.referee.robot_turn import RobotTurn
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import my_move
from quoridor_game.wording.prompt import Phase, Prompt, tell
from quoridor_game.wording.sentence import Sentence, Voice, say

Stage = Arranging | PersonTurn | RobotTurn | None


@dataclass(frozen=True)
class View:
    game_id: str
    phase: Phase
    prompt: Prompt
    press_ends_turn: bool
    view_clear: bool
    start: Position
    moves: tuple[Move, ...]
    position: Position
    board: Board
    wanted: Board
    outcome: Outcome | None
    options: Options
    planned_move: Move | None
    hint: Move | None
    red_win_chance: float
    solver_trouble: str
    red: str
    names: Mapping[Colour, str]
    next_name: str
    is_puzzle: bool
    latest_result: Result | None
    record_name: str
    calls: int  # The times that somebody has sought attention.
    seconds_left: int | None = None  # Once a game that is left alone has had its last call.
    is_starting: bool = False


def view_of(
    now: Situation, stage: Stage, notices: tuple[Sentence, ...], red_win_chance: float, calls: int
) -> View:
    match, racks = now.match, now.sight.last_good
    prompt = prompt_of(now, stage)
    if match.outcome:
        prompt = prompt.after(announcement(match.outcome))
    return View(
        game_id=match.game_id,
        phase=_phase(now, stage),
        prompt=prompt.then(*notices),
        press_ends_turn=not (isinstance(stage, PersonTurn) and stage.ends_by_itself(now)),
        view_clear=now.sight.clear,
        start=match.game.start,
        moves=match.game.moves,
        position=match.game.position,
        board=replace(match.board, red_rack=racks.red_rack, blue_rack=racks.blue_rack),
        wanted=stage.wanted(now) if isinstance(stage, RobotTurn | Arranging) else match.board,
        outcome=match.outcome,
        options=match.options,
        planned_move=match.plan,
        hint=stage.hint if isinstance(stage, PersonTurn) else None,
        red_win_chance=red_win_chance,
        solver_trouble=stage.solver_trouble if isinstance(stage, RobotTurn) else "",
        red=match.red,
        names=match.names,
        next_name=match.next_names.get(Colour.BLUE, ""),
        is_puzzle=bool(match.solutions),
        latest_result=match.latest_result,
        record_name=match.record_name,
        calls=calls,
    )


def prompt_of(now: Situation, stage: Stage) -> Prompt:
    return _warning(now, stage) or now.gantry.trouble(now.time_s) or _game_prompt(now, stage)


def _phase(now: Situation, stage: Stage) -> Phase:
    if isinstance(stage, RobotTurn):
        return stage.phase(now)
    if isinstance(stage, Arranging):
        return Phase.TIDYING if _is_tidying(now, stage) else stage.phase
    return Phase.PERSON_TURN if stage else Phase.SETTING_UP


def _is_tidying(now: Situation, stage: Stage) -> bool:
    return isinstance(stage, Arranging) and stage.tidier.has_begun and now.gantry.carrying


def _warning(now: Situation, stage: Stage) -> Prompt | None:
    gantry, match = now.gantry, now.match
    if not (gantry.carrying and match.plan and match.attempts):
        builds = match.solutions and not match.begun
        doing = say("I am setting up the puzzle.") if builds else say("I am tidying up.")
        return gantry.warning(doing if _is_tidying(now, stage) else None)
    warning = gantry.warning(my_move(match.plan))
    return warning and replace(warning, marks=(str(match.plan),))


def _game_prompt(now: Situation, stage: Stage) -> Prompt:
    match = now.match
    if stage is None:
        return tell(say("Starting.", Voice.SILENT))
    prompt = stage.prompt(now)
    if match.outcome:
        return prompt
    if pieces_are_reset(now):
        return prompt.after(say("The pieces look reset: leave them for a new game, or do this."))
    if match.begun and len(match.game.moves) < 2:
        return prompt.after(*missing_walls(match.game.start))
    return prompt
