"""The referee's state as others see it: GameState, before it is a message."""

from __future__ import annotations

from dataclasses import dataclass, replace

from quoridor_core import Board, Move, Outcome, Position
from quoridor_game.journal.entries import Options
from quoridor_game.referee.interludes import Arranging, announcement, missing_walls
from quoridor_game.referee.person_turn import PersonTurn
from quoridor_game.referee.resets import pieces_are_reset
from quoridor_game.referee.robot_turn import RobotTurn
from quoridor_game.referee.situation import Situation
from quoridor_game.wording.explain import in_words
from quoridor_game.wording.prompt import Needs, Phase, Prompt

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


def view_of(now: Situation, stage: Stage, notices: tuple[str, ...], red_win_chance: float) -> View:
    match, racks = now.match, now.sight.last_good
    prompt = _warning(now) or now.gantry.trouble(now.time_s) or _game_prompt(now, stage)
    if match.outcome:
        prompt = prompt.after(announcement(match.outcome))
    return View(
        game_id=match.game_id,
        phase=_phase(now, stage),
        prompt=replace(prompt, instruction=" ".join(filter(None, (prompt.instruction, *notices)))),
        press_ends_turn=not (isinstance(stage, PersonTurn) and stage.ends_by_itself(now)),
        view_clear=now.sight.clear,
        start=match.game.start,
        moves=match.game.moves,
        position=match.game.position,
        board=replace(match.board, red_rack=racks.red_rack, blue_rack=racks.blue_rack),
        wanted=stage.wanted(match) if isinstance(stage, RobotTurn) else match.board,
        outcome=match.outcome,
        options=match.options,
        planned_move=match.plan,
        hint=stage.hint if isinstance(stage, PersonTurn) else None,
        red_win_chance=red_win_chance,
        solver_trouble=stage.solver_trouble if isinstance(stage, RobotTurn) else "",
    )


def _phase(now: Situation, stage: Stage) -> Phase:
    if now.match.outcome:
        return Phase.GAME_OVER
    if isinstance(stage, RobotTurn):
        return stage.phase(now)
    if isinstance(stage, PersonTurn):
        return Phase.PERSON_TURN
    return Phase.RESTORING if now.match.restoring else Phase.SETTING_UP


def _warning(now: Situation) -> Prompt | None:
    gantry, match = now.gantry, now.match
    if not (gantry.carrying and match.plan and match.attempts):
        return gantry.warning()
    warning = gantry.warning(f"My move is {in_words(match.plan)}.")
    return warning and replace(warning, marks=(str(match.plan),))


def _game_prompt(now: Situation, stage: Stage) -> Prompt:
    match = now.match
    if match.outcome:
        return now.sight.blindness() or Prompt(Needs.NOTHING, "Put the pieces back to play again.")
    if stage is None:
        return Prompt(Needs.NOTHING, "Starting.")
    prompt = stage.prompt(now)
    if pieces_are_reset(now):
        return prompt.after("The pieces look reset: leave them for a new game. If not:")
    if match.begun and len(match.game.moves) < 2:
        return prompt.after(missing_walls(match.game.start))
    return prompt
