"""The referee as a pure state machine: events in, commands out, time passed in."""

from __future__ import annotations

from dataclasses import replace

from quoridor_core import Board, Game, Move, Position, QuoridorError, parse_colour
from quoridor_core.settings import specs, with_values
from quoridor_game import events
from quoridor_game.commands import Command, Reply
from quoridor_game.journal.match import ROBOT
from quoridor_game.referee import requests
from quoridor_game.referee.context import Context
from quoridor_game.referee.interludes import Arranging, announcement, missing_walls
from quoridor_game.referee.person_turn import PersonTurn
from quoridor_game.referee.robot_turn import RobotTurn
from quoridor_game.referee.view import View
from quoridor_game.referee.waiting_requests import WaitingRequests
from quoridor_game.wording.explain import differences, in_words
from quoridor_game.wording.prompt import Needs, Phase, Prompt

_START = Board.of_game(Game())
# How long the starting position must stand before it ends a game that is under way.
_ABANDON_S = 5.0
# An older press was made for a table, and an instruction, that may be gone.
_PRESS_LIFE_S = 2.0


class Referee:
    def __init__(self) -> None:
        self._context = Context()
        self._name = "game"
        self._stage: Arranging | PersonTurn | RobotTurn | None = None
        self._stage_key: object = None
        self._red_win_chance = -1.0
        self._storage_problem = ""
        self._waiting = WaitingRequests(self._must_wait, self._serve)

    def handle(self, event: events.Event, now_s: float) -> list[Command]:
        context = self._context
        context.now_s, context.commands = now_s, []
        if isinstance(event, events.Observed):
            context.sight.take(event, now_s, context.settings.frame_age_s)
        context.sight.keep_time(now_s, context.settings.frame_age_s)
        self._take(event)
        if context.match.game_id:
            context.commands += context.gantry.step(now_s)
            self._notice_reset_pieces()
            self._play()
            while self._waiting.serve_next(now_s):
                self._play()
        return context.commands

    def view(self) -> View:
        context, match, stage = self._context, self._context.match, self._stage
        racks = context.sight.last_good
        return View(
            game_id=match.game_id,
            phase=self._phase(),
            prompt=self._prompt(),
            press_ends_turn=not (isinstance(stage, PersonTurn) and stage.ends_by_itself),
            view_clear=context.sight.clear,
            start=match.game.start,
            moves=match.game.moves,
            position=match.game.position,
            board=replace(match.board, red_rack=racks.red_rack, blue_rack=racks.blue_rack),
            wanted=stage.wanted if isinstance(stage, RobotTurn) else match.board,
            outcome=match.outcome,
            level=match.options.level,
            planned_move=match.plan,
            hint=self._hint(),
            red_win_chance=self._red_win_chance,
        )

    def _play(self) -> None:
        self._enter_stage()
        while self._stage:
            self._stage.step()
            if not self._enter_stage():
                break

    def _take(self, event: events.Event) -> None:
        context, stage = self._context, self._stage
        if isinstance(event, events.Started):
            self._start(event)
        elif isinstance(event, events.SettingsChanged):
            context.settings = with_values(context.settings, event.settings)
            context.choose(**{n: v for n, v in event.settings.items() if n in ("first", "level")})
        elif isinstance(event, events.MachineReported):
            context.gantry.take(event, context.now_s)
        elif isinstance(event, events.Pressed):
            if context.now_s - event.stamp_s > _PRESS_LIFE_S:
                return
            context.gantry.pressed(event.stamp_s)
            if context.gantry.ready and isinstance(stage, PersonTurn | RobotTurn):
                context.sight.ignore_until(event.stamp_s)
                stage.pressed()
        elif isinstance(event, events.Planned):
            current = event.position == str(context.match.game.position)
            if current and isinstance(stage, PersonTurn | RobotTurn):
                stage.planned(event)
            if current and isinstance(stage, RobotTurn):
                self._red_win_chance = event.win_chance
        elif isinstance(event, events.CarryEnded):
            context.gantry.carry_ended(context.now_s)
            if not event.error and not event.called_off:
                context.sight.carry_is_done()  # A stop or a stall can hide this in the reports.
            if isinstance(stage, RobotTurn):
                stage.attempts.ended(event)
        elif isinstance(event, events.StorageReported):
            self._storage_problem = event.problem
        elif isinstance(event, events.Requested):
            try:
                reply = Reply(True, self._serve_or_keep(event))
            except QuoridorError as error:
                reply = Reply(False, str(error))
            context.commands.append(reply)

    def _start(self, event: events.Started) -> None:
        context, match = self._context, self._context.match
        known = {name: v for name, v in event.settings.items() if name in specs(context.settings)}
        context.settings = with_values(context.settings, known)
        self._name = event.name
        for entry in event.journal:
            match.apply(entry)
        if match.outcome:
            context.save()  # A crash may have come between the last move and the saving.
        level, first = context.settings.level, context.settings.first
        if level != match.options.level_parameter:
            context.choose(level=level, level_parameter=level)
        if first != match.options.first_parameter:
            context.choose(first=first, first_parameter=first)
            if not match.game_id or (not match.game.moves and match.board.same_places(_START)):
                self._new_game()

    def _serve_or_keep(self, request: events.Requested) -> str:
        if not self._waiting.is_for(request):
            return self._serve(request)
        requests.check(self._context, request)
        return self._waiting.add(request)

    def _must_wait(self, service: str) -> bool:
        """A move that the gantry has made belongs in the record, so it has to be seen first."""
        context, stage = self._context, self._stage
        if context.gantry.carrying or context.gantry.lost_in_motion:
            return True
        if service == "adopt_board" and (self._waiting or context.gantry.moving):
            return context.board is None and context.sight.doubt() is None
        # After these two the table is rearranged anyway, so they need not wait for a Resume.
        if service in ("undo", "new") and context.gantry.at_a_standstill:
            return False
        return isinstance(stage, RobotTurn) and stage.attempts.unchecked

    def _serve(self, request: events.Requested) -> str:
        context, service, argument = self._context, request.service, request.argument
        requests.check(context, request)
        if service == "new":
            first = parse_colour(argument or context.match.options.first)
            context.choose(first=first.value)
            self._new_game()
            return f"A new game, {first} first, starts once the pieces are set up."
        if service == "hint":
            if not isinstance(self._stage, PersonTurn):
                raise QuoridorError("A hint is for your own turn.")
            self._stage.ask_for_hint()
            return "I am looking for a hint."
        if service == "undo":
            return requests.undo(context)
        if service == "resign":
            return requests.resign(context)
        if service == "set_level":
            return requests.set_level(context, argument)
        if service == "adopt_board":
            return requests.adopt_board(context, self._name, argument)
        raise QuoridorError(f"There is no service {service}.")

    def _new_game(self) -> None:
        first = parse_colour(self._context.match.options.first)
        requests.start_game(self._context, self._name, Position(to_move=first))

    def _pieces_are_reset(self) -> bool:
        """One piece out of place is a mistake to explain, even if the start is the result."""
        board, match = self._context.board, self._context.match
        if board is None or not match.begun or match.restoring or not board.same_places(_START):
            return False
        return match.outcome is not None or len(differences(board, match.board)) > 1

    def _notice_reset_pieces(self) -> None:
        context, match = self._context, self._context.match
        if self._pieces_are_reset() and (match.outcome or context.sight.held_s >= _ABANDON_S):
            self._new_game()
        board, start = context.board, match.game.start
        untouched = match.begun and not (match.game.moves or match.plan or match.outcome)
        if untouched and board and board.same_places(_START) and match.board.same_places(_START):
            # Walls that turn up before the first move are played with.
            red = max(start.red_walls_left, len(board.red_rack))
            blue = max(start.blue_walls_left, len(board.blue_rack))
            if (fuller := replace(start, red_walls_left=red, blue_walls_left=blue)) != start:
                context.note("begin", start=str(fuller))

    def _enter_stage(self) -> bool:
        """Follow the match into its next stage, if it has one. A stage's memory ends with it."""
        context, match, previous = self._context, self._context.match, self._stage
        game = match.game
        key = (
            match.game_id,
            match.begun,
            match.restoring,
            match.outcome,
            game.start,
            len(game.moves),
        )
        if key == self._stage_key:
            return False
        self._stage_key = key
        if match.outcome:
            self._stage = None
        elif match.restoring or not match.begun:
            self._stage, self._red_win_chance = Arranging(context), -1.0
        elif game.position.to_move is ROBOT:
            self._stage = RobotTurn(context, may_carry=lambda: not self._waiting)
        else:
            pressed = isinstance(previous, RobotTurn) and previous.pressed_early
            self._stage = PersonTurn(context, pressed)
        return True

    def _phase(self) -> Phase:
        if self._context.match.outcome:
            return Phase.GAME_OVER
        if isinstance(self._stage, RobotTurn):
            return self._stage.phase
        if isinstance(self._stage, PersonTurn):
            return Phase.PERSON_TURN
        return Phase.RESTORING if self._context.match.restoring else Phase.SETTING_UP

    def _hint(self) -> Move | None:
        return self._stage.hint if isinstance(self._stage, PersonTurn) else None

    def _prompt(self) -> Prompt:
        context, outcome = self._context, self._context.match.outcome
        prompt = self._warning() or context.gantry.trouble(context.now_s) or self._game_prompt()
        if outcome:
            prompt = prompt.after(announcement(outcome))
        parts = (prompt.instruction, self._waiting.notice(context.now_s), self._storage_problem)
        return replace(prompt, instruction=" ".join(filter(None, parts)))

    def _warning(self) -> Prompt | None:
        gantry, match = self._context.gantry, self._context.match
        if not (gantry.carrying and match.plan and match.attempts):
            return gantry.warning()
        warning = gantry.warning(f"My move is {in_words(match.plan)}.")
        return warning and replace(warning, marks=(str(match.plan),))

    def _game_prompt(self) -> Prompt:
        match = self._context.match
        if match.outcome:
            again = Prompt(Needs.NOTHING, "Put the pieces back to play again.")
            return self._context.sight.blindness() or again
        if self._stage is None:
            return Prompt(Needs.NOTHING, "Starting.")
        prompt = self._stage.prompt()
        if self._pieces_are_reset():
            return prompt.after("The pieces look reset: leave them for a new game. If not:")
        if match.begun and len(match.game.moves) < 2:
            return prompt.after(missing_walls(match.game.start))
        return prompt
