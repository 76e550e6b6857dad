"""The referee as a pure state machine: events in, commands out, time passed in.

Only this class changes the match. The stage whose turn it is looks at a Situation, and answers
with commands.
"""

from __future__ import annotations

import math
from dataclasses import replace

from quoridor_core import LEVELS, Colour, timing
from quoridor_core.settings import specs, with_values
from quoridor_game import events
from quoridor_game.commands import Carry, Command, Note, Reply, Tidy
from quoridor_game.events import Service
from quoridor_game.journal.match import LEFT_ALONE, PERSON, ROBOT, Match
from quoridor_game.referee import names, requests, resets
from quoridor_game.referee.arranging import Arranging
from quoridor_game.referee.attendance import LAST_CALL, WARNING_S, Attendance
from quoridor_game.referee.gantry import GantryState
from quoridor_game.referee.person_turn import PersonTurn
from quoridor_game.referee.robot_turn import RobotTurn
from quoridor_game.referee.sight import Sight
from quoridor_game.referee.situation import Situation
from quoridor_game.referee.view import Stage, View, prompt_of, view_of
from quoridor_game.referee.waiting_requests import WaitingRequests
from quoridor_game.settings import RefereeSettings
from quoridor_game.wording.prompt import Needs
from quoridor_game.wording.sentence import RefusalError, Voice, say

_DOUBLE_CLICK_S = 1.5
_STARTING_S = 20.0  # The camera and the machine may take so long to be heard.
_FOR_THE_PERSON = (
    *(Needs.MOVE, Needs.CHOOSE, Needs.PRESS),
    *(Needs.FIX_BOARD, Needs.TAKE_PIECE, Needs.CLEAR_VIEW),
)
_CANNOT_SAVE = say("I cannot save games as I should, but we can play on.", Voice.SILENT)


class Referee:
    def __init__(self) -> None:
        self._settings, self._match, self._name = RefereeSettings(), Match(), "game"
        self._sight = Sight()
        self._gantry = GantryState(self._sight)
        self._waiting = WaitingRequests()
        self._attendance = Attendance()
        self._time_s, self._undone_s = 0.0, -math.inf
        self._skipped_s = 0.0  # The referee's own time is behind ROS time by this much.
        self._commands: list[Command] = []
        self._stage: Stage = None
        self._stage_key: object = None
        self._red_win_chance = -1.0
        self._storage_problem = ""
        self._started_s = 0.0
        self._view: View | None = None  # Until the next event.

    def handle(self, event: events.Event, now_s: float) -> list[Command]:
        if isinstance(event, events.TimeSkipped):
            self._skipped_s += event.seconds
        if isinstance(event, events.Observed | events.Pressed):
            event = replace(event, stamp_s=event.stamp_s - self._skipped_s)
        now_s -= self._skipped_s
        self._time_s, self._commands, self._view = now_s, [], None
        self._started_s = self._started_s or now_s  # Simulated time is zero until its first tick.
        if isinstance(event, events.Observed):
            self._sight.take(event, now_s, self._settings.frame_age_s)
        self._sight.keep_time(now_s, self._settings.frame_age_s)
        self._take(event)
        if self._match.game_id:
            self._do(self._gantry.step(now_s))
            self._attend(event)
            self._enter_stage()
            stage = self._stage
            stands = isinstance(stage, Arranging) and stage.result_stands(self._now)
            self._do(resets.new_game_if_reset(self._now, self._name, stands))
            self._do(resets.walls_that_turned_up(self._now))
            self._play()
            while self._waiting and not self._must_wait(self._waiting.first.service):
                self._serve_late(self._waiting.pop())
                self._play()
            self._attendance.is_awaited = self._settings.open_day and self._waits_for_the_person()
        return self._commands

    def view(self) -> View:
        self._view = self._view or self._build_view()
        return self._view

    def _build_view(self) -> View:
        notices, seconds_left = self._waiting.notice(self._time_s), None
        if self._attendance.is_awaited and self._left_alone_in_s() <= WARNING_S:
            notices, seconds_left = notices + LAST_CALL, math.ceil(self._left_alone_in_s())
        notices += (_CANNOT_SAVE,) if self._storage_problem else ()
        calls = self._attendance.calls
        view = view_of(self._now, self._stage, notices, self._red_win_chance, calls)
        is_unheard = self._sight.frame is None or not self._gantry.was_ever_connected
        is_starting = is_unheard and self._time_s - self._started_s < _STARTING_S
        return replace(view, seconds_left=seconds_left, is_starting=is_starting)

    @property
    def _table_has_changed(self) -> bool:
        return isinstance(self._stage, PersonTurn) and self._stage.table_has_changed

    def _waits_for_the_person(self) -> bool:
        """Rather than for the operator, the camera, the machine or the solver."""
        needs = prompt_of(self._now, self._stage).needs
        return needs in _FOR_THE_PERSON and not self._sight.blindness()

    def _attend(self, event: events.Event) -> None:
        active = self._sight.stirs or self._gantry.moving or isinstance(event, events.Requested)
        self._attendance.notice(self._time_s, active, isinstance(event, events.Pressed))
        if self._attendance.awaited_s >= self._settings.abandon_after_s:
            self._do(names.forget_unused(self._match))
        if self._left_alone_in_s() <= 0:
            options = replace(self._match.options, red=self._usual_red)
            self._do(requests.new_game(self._match, self._name, options, cause=LEFT_ALONE))

    @property
    def _usual_red(self) -> str:
        """As the operator started the robot. A visitor's other choice ends with their visit."""
        return self._match.options.red_parameter or self._settings.red

    def _left_alone_in_s(self) -> float:
        """An ordinary game that nobody has touched waits for as long as it takes."""
        match = self._match
        touched = match.persons_plies or match.restoring or self._table_has_changed
        is_unusual = match.solutions or match.red != self._usual_red
        if match.outcome or not (
            self._settings.open_day and (is_unusual or (match.begun and touched))
        ):
            return math.inf
        return self._settings.abandon_after_s - self._attendance.awaited_s

    @property
    def _now(self) -> Situation:
        waiting = bool(self._waiting)
        return Situation(
            self._settings, self._match, self._sight, self._gantry, self._time_s, waiting
        )

    def _do(self, commands: list[Command]) -> None:
        for command in commands:
            self._commands.append(command)
            if isinstance(command, Carry | Tidy):
                self._gantry.carry_sent(self._time_s)
            elif isinstance(command, Note):
                before, self._match = self._match, self._match.after(command.entry)
                if self._match.outcome and not before.outcome:
                    self._commands += requests.save(self._match)

    def _play(self) -> None:
        self._enter_stage()
        while self._stage:
            self._do(self._stage.step(self._now))
            if not self._enter_stage():
                break

    def _take(self, event: events.Event) -> None:
        stage, now = self._stage, self._now
        match event:
            case events.Started():
                self._start(event)
            case events.SettingsChanged():
                self._change_settings(event)
            case events.MachineReported() if self._settings.mover == "gantry":
                was_unheard = self._gantry.report.state == events.Machine.ABSENT
                self._gantry.take(event, now.time_s)
                if was_unheard and self._gantry.carrying and isinstance(stage, Arranging):
                    stage.tidier.has_begun = True  # Before this referee was restarted.
            case events.TimeSkipped():
                self._sight.ignore_until(now.time_s)
            case events.CameraSilent():
                self._sight.camera_is_silent(now.time_s)
            case events.Pressed() if now.time_s - event.stamp_s <= timing.ORDER_LIFE_S:
                self._gantry.pressed(event.stamp_s)
                if self._gantry.ready and isinstance(stage, PersonTurn | RobotTurn):
                    self._sight.ignore_until(event.stamp_s)
                    stage.pressed(now)
            case events.Planned() if event.position == str(now.match.game.position):
                if isinstance(stage, PersonTurn | RobotTurn):
                    self._do(stage.planned(now, event))
                if isinstance(stage, RobotTurn):
                    self._red_win_chance = event.win_chance
            case events.CarryEnded():
                self._gantry.carry_ended(now.time_s)
                if not event.error and not event.called_off:
                    self._sight.carry_is_done()  # A stop or a stall can hide this in the reports.
                if isinstance(stage, RobotTurn):
                    stage.attempts.ended(now.match, event, now.time_s)
                if isinstance(stage, Arranging):
                    stage.tidier.ended(event, now.time_s)
            case events.StorageReported():
                self._storage_problem = event.problem
            case events.Requested():
                try:
                    self._do(self._serve_or_keep(event))
                except RefusalError as refusal:
                    self._do([Reply(False, refusal.sentences)])

    def _start(self, event: events.Started) -> None:
        known = {name: v for name, v in event.settings.items() if name in specs(self._settings)}
        self._settings, self._name = with_values(self._settings, known), event.name
        if self._settings.mover == "person":  # Who is always ready.
            self._gantry.take(events.MachineReported(events.Machine.IDLE), self._time_s)
        for entry in event.journal:
            self._match = self._match.after(entry)
        match, options = self._match, self._match.options
        if match.outcome:  # A crash may have come between the last move and the saving.
            self._do(requests.save(match))
        level, first = self._settings.level, self._settings.first
        is_known = self._settings.any_level or options.level in LEVELS
        if level != options.level_parameter or not is_known:
            options = replace(options, level=level, level_parameter=level)
        if other_side_starts := first != options.first_parameter:
            options = replace(options, first=Colour(first), first_parameter=first)
        if (red := self._settings.red) != options.red_parameter:
            options = replace(options, red=red, red_parameter=red)
        is_other_game = other_side_starts or options.red != match.red
        if not match.game_id or (is_other_game and resets.is_untouched(match)):
            self._do(requests.new_game(match, self._name, options))
        else:
            self._do(requests.choose(match, options))

    def _change_settings(self, event: events.SettingsChanged) -> None:
        self._settings, options = with_values(self._settings, event.settings), self._match.options
        if "level" in event.settings:
            options = replace(options, level=self._settings.level)
        if "first" in event.settings:
            options = replace(options, first=Colour(self._settings.first))
        if "red" in event.settings:
            options = replace(options, red=self._settings.red)
        self._do(requests.choose(self._match, options))

    def _serve_or_keep(self, request: events.Requested) -> list[Command]:
        if request.service == Service.UNDO and 0 <= self._time_s - self._undone_s < _DOUBLE_CLICK_S:
            return [requests.TAKING_BACK]
        if self._waiting.can_wait(request) and (self._waiting or self._must_wait(request.service)):
            requests.check(self._match, request, self._table_has_changed)
            return [requests.done(self._waiting.add(request))]
        return self._serve(request)

    def _serve_late(self, request: events.Requested) -> None:
        """Its caller has had a reply already."""
        try:
            self._do([c for c in self._serve(request) if not isinstance(c, Reply)])
        except RefusalError as refusal:
            self._waiting.failed(refusal.sentences, self._time_s)

    def _must_wait(self, service: Service) -> bool:
        """A move that the gantry has made belongs in the record, so it has to be seen first."""
        gantry = self._gantry
        if gantry.carrying or gantry.lost_in_motion:
            return True
        if service == Service.ADOPT_BOARD and (self._waiting or gantry.moving):
            return self._now.board is None and self._sight.doubt() is None
        # After these two the table is rearranged anyway, so they need not wait for a Resume.
        if service in (Service.UNDO, Service.NEW, Service.TIDY) and gantry.at_a_standstill:
            return False
        return isinstance(self._stage, RobotTurn) and self._stage.attempts.unchecked

    def _serve(self, request: events.Requested) -> list[Command]:
        now = self._now
        requests.check(now.match, request, self._table_has_changed)
        match request.service:
            case Service.NEW:
                return requests.new(now.match, self._name, request)
            case Service.HINT:
                if not isinstance(self._stage, PersonTurn):
                    raise RefusalError(say("A hint is for your own turn."))
                return [
                    *self._stage.ask_for_hint(now),
                    requests.done(say("I am looking for a hint.")),
                ]
            case Service.UNDO:
                self._undone_s = now.time_s
                return requests.undo(now.match, self._table_has_changed)
            case Service.RESIGN:
                return requests.resign(now.match)
            case Service.SET_LEVEL:
                return requests.set_level(now, request.argument)
            case Service.ADOPT_BOARD:
                return requests.adopt_board(now, self._name, request.argument)
            case Service.SET_PLAYER:
                return self._name_player(PERSON, request.argument)
            case Service.SET_RED_PLAYER:
                return self._name_player(ROBOT, request.argument)
            case Service.CHOOSE_MOVE:
                return requests.choose_move(now.match, request)
            case Service.TIDY:
                return self._tidy()

    def _name_player(self, colour: Colour, text: str) -> list[Command]:
        """A finished game takes a name only if it has none, and while it is left standing."""
        match, stage = self._match, self._stage
        stands = isinstance(stage, Arranging) and stage.result_stands(self._now)
        is_closed = bool(match.outcome) and (bool(match.names.get(colour)) or not stands)
        return names.give(match, text, colour, is_closed or self._waiting.ends_the_game)

    def _tidy(self) -> list[Command]:
        """In mid-game, that ends the game."""
        if not isinstance(self._stage, Arranging):
            self._do(requests.new_game(self._match, self._name, self._match.options))
            self._enter_stage()
        assert isinstance(self._stage, Arranging)
        self._stage.tidy_now(self._now)
        if self._gantry.report.can_tidy:
            return [requests.done(say("I will put back what I can reach."))]
        return [requests.done(say("Put the pieces as I show."))]

    def _enter_stage(self) -> bool:
        """Follow the match into its next stage, if it has one. A stage's memory ends with it."""
        match, previous, game = self._match, self._stage, self._match.game
        key = match.game_id, match.begun, match.restoring, match.outcome, game.start, game.moves
        if key == self._stage_key or not match.game_id:
            return False
        self._stage_key = key
        if match.outcome:
            self._stage = Arranging(self._now)
        elif match.restoring or not match.begun:
            self._stage, self._red_win_chance = Arranging(self._now), -1.0
        elif not match.is_by_hand(game.position.to_move):
            self._stage = RobotTurn(match)
        else:
            self._stage = PersonTurn(isinstance(previous, RobotTurn) and previous.pressed_early)
        return True
