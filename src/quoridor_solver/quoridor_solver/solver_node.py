"""The `plan_move` action server."""

import time
from concurrent import futures
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quoridor_interfaces.action import PlanMove
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from quoridor_core import LEVELS, Game, Position, QuoridorError, parse_move
from quoridor_core.errors import SettingError
from quoridor_core.settings import setting
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_solver.arena.contestant import FileContestant
from quoridor_solver.arena.matches import ALLOWANCE_S
from quoridor_solver.coach.services import CoachServices
from quoridor_solver.engines.engine import MAX_MEMORY_MB, MAX_THREADS, Engine, Limits, Stop, Thought
from quoridor_solver.engines.levels import LevelError, level_named

MAX_TIME_S = 3600.0
# Every kept goal is listed in each status message, and clients slow down reading them.
_KEEP_RESULTS_S = 30
_LONGEST_PONDER_S = 60.0  # The person may have left.
Result = PlanMove.Result


@dataclass(frozen=True)
class SolverSettings:
    level: str = setting(
        "medium", "The level for a goal that names none", choices=LEVELS, live=True
    )
    time_limit_s: float = setting(
        2.0, "The time limit for a goal that gives none", low=0.001, high=MAX_TIME_S, live=True
    )
    memory_mb: int = setting(32, "The size of the search's table", low=1, high=MAX_MEMORY_MB)
    threads: int = setting(1, "Search threads at level max", low=1, high=MAX_THREADS)
    ponder: bool = setting(False, "At level max, think on during the person's turn", live=True)
    file: str = setting("", "A Python file with choose(position), which plays at every level")


@dataclass
class _Job:
    handle: Any
    stop: Stop = field(default_factory=Stop)
    done: Future = field(default_factory=Future)
    search: futures.Future[Thought] | None = None


class SolverNode(RobotNode[SolverSettings]):
    """Searches on a thread of its own, so that cancels and new goals are still heard."""

    def __init__(self, **node_options: Any) -> None:
        super().__init__("solver", SolverSettings(), **node_options)
        self._entry = _entry_in(self.settings.file)
        self._engine = Engine(memory_mb=self.settings.memory_mb, threads=self.settings.threads)
        self._worker = futures.ThreadPoolExecutor(max_workers=1)
        self._jobs: list[_Job] = []
        self._pondering = Stop()
        self._coach = CoachServices(self)
        self._search_ended = self.create_guard_condition(self._wake_finished_jobs)
        self._server = ActionServer(
            self,
            PlanMove,
            "plan_move",
            self._execute,
            cancel_callback=self._cancel,
            result_timeout=_KEEP_RESULTS_S,
        )

    def destroy_node(self) -> None:
        self._pondering.set()
        for job in self._jobs:
            job.stop.set()
        self._worker.shutdown()
        self._coach.close()
        if self._entry:
            self._entry.close(0.0)
        self._server.destroy()
        super().destroy_node()

    def _cancel(self, handle: Any) -> CancelResponse:
        for job in self._jobs:
            if job.handle is handle:
                job.stop.set()
        return CancelResponse.ACCEPT

    def _wake_finished_jobs(self) -> None:
        for job in self._jobs:
            if job.search and job.search.done() and not job.done.done():
                job.done.set_result(None)

    async def _execute(self, handle: Any) -> PlanMove.Result:
        started, goal = time.monotonic(), handle.request
        level = goal.level or self.settings.level
        try:
            if not self._entry:
                level_named(level)
            game = _game_of(goal)
        except QuoridorError as error:
            code = Result.BAD_LEVEL if isinstance(error, LevelError) else Result.BAD_POSITION
            return _aborted(handle, code, str(error))
        if not 0 <= goal.time_limit_s <= MAX_TIME_S:
            message = f"The time limit must be 0 to {MAX_TIME_S:g} s, not {goal.time_limit_s:g}."
            return _aborted(handle, Result.BAD_TIME_LIMIT, message)
        if winner := game.position.winner:
            return _aborted(handle, Result.GAME_OVER, f"The game is over: {winner} has won.")

        # Whoever sent an earlier goal may have died, so the newest one always gets the engine.
        self._pondering.set()
        for earlier in self._jobs:
            earlier.stop.set()
        job = _Job(handle)
        if handle.is_cancel_requested:
            job.stop.set()
        self._jobs.append(job)
        deadline = started + (goal.time_limit_s or self.settings.time_limit_s)
        job.search = self._worker.submit(self._think, job, game, level, deadline)
        job.search.add_done_callback(lambda _: self._search_ended.trigger())
        await job.done
        self._jobs.remove(job)
        result = self._conclude(job, job.search, time.monotonic() - started)
        ponders = self.settings.ponder and level == "max" and not self._entry
        if ponders and result.move and not job.stop.is_set():
            game.push(result.move)
            self._ponder(game)
        return result

    def _ponder(self, game: Game) -> None:
        """What it finds about the person's likely moves stays in the table for the next goal."""
        if not game.position.winner and not self._jobs:
            self._pondering, limits = Stop(), Limits(time_s=_LONGEST_PONDER_S)
            self._worker.submit(self._engine.think, game, "max", limits, None, self._pondering)

    def _think(self, job: _Job, game: Game, level: str, deadline: float) -> Thought:
        def publish(thought: Thought) -> None:
            line = [str(move) for move in thought.line]
            job.handle.publish_feedback(PlanMove.Feedback(line=line, **_figures(thought)))

        if self._entry:
            return _choice_of(self._entry, game, deadline - time.monotonic())
        limits = Limits(time_s=deadline - time.monotonic())
        return self._engine.think(game, level, limits, job.handle.request.seed, job.stop, publish)

    def _conclude(
        self, job: _Job, search: futures.Future[Thought], elapsed_s: float
    ) -> PlanMove.Result:
        if error := search.exception():
            is_explained = isinstance(error, QuoridorError)
            message = str(error) if is_explained else f"The search failed: {error!r}."
            self.report(Health.ERROR, message)
            return _aborted(job.handle, Result.FAILED, message)
        thought = search.result()
        self.report(Health.OK, "Running.", thinking_s=round(elapsed_s, 3), **_figures(thought))
        if job.handle.is_cancel_requested:
            job.handle.canceled()
        elif job.stop.is_set():
            return _aborted(job.handle, Result.PREEMPTED, "A newer goal took over the solver.")
        else:
            job.handle.succeed()
        figures = {"win_chance": -1.0} if self._entry else _figures(thought)
        return Result(move=str(thought.move), thinking_s=elapsed_s, **figures)


def _entry_in(file: str) -> FileContestant | None:
    try:
        return FileContestant(Path(file).expanduser(), may_print=True) if file else None
    except QuoridorError as error:
        raise SettingError(f"solver: Parameter file: {error}") from None


def _choice_of(entry: FileContestant, game: Game, time_s: float) -> Thought:
    """After any fault the file is loaded afresh, so it can be mended while the game waits."""
    try:
        entry.new_game(0)
        move = parse_move(entry.choose(game, "go", time_s + ALLOWANCE_S))
        game.position.play(move)
    except QuoridorError:
        entry.close(0.0)
        raise
    return Thought((move,), score=0, depth=0, nodes=0, elapsed_s=entry.latest_s, exact=False)


def _game_of(goal: Any) -> Game:
    game = Game(Position.from_text(goal.position) if goal.position.strip() else None)
    for number, move in enumerate(goal.moves, start=1):
        try:
            game.push(move)
        except QuoridorError as error:
            raise QuoridorError(f"Move {number} of the goal: {error}") from None
    return game


def _figures(thought: Thought) -> dict[str, float]:
    return {name: getattr(thought, name) for name in ("depth", "score", "win_chance", "nodes")}


def _aborted(handle: Any, code: int, message: str) -> PlanMove.Result:
    handle.abort()
    return Result(error_code=code, message=message)


def main() -> None:
    run_node(SolverNode)


if __name__ == "__main__":
    main()
