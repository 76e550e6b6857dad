"""The game's services, as Requested events."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from quoridor_interfaces.srv import AdoptBoard, ChooseMove, NewGame, SetLevel, SetPlayer, StartGame
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from std_srvs.srv import Trigger

from quoridor_game.commands import Reply
from quoridor_game.events import Requested, Service
from quoridor_game.referee.view import View
from quoridor_game.wording.prompt import Phase
from quoridor_game.wording.sentence import say, written

_HINT_PATIENCE_S = 10.0


class Services:
    def __init__(self, node: Node, ask: Callable[[Requested], Reply | None], language: str) -> None:
        self._ask, self._language = ask, language
        self._hints_owed: list[tuple[Future, float]] = []
        self._node = node
        for name, service_type, argument in (
            (Service.NEW, NewGame, "first"),
            (Service.UNDO, Trigger, ""),
            (Service.RESIGN, Trigger, ""),
            (Service.SET_LEVEL, SetLevel, "level"),
            (Service.ADOPT_BOARD, AdoptBoard, "to_move"),
            (Service.TIDY, Trigger, ""),
            (Service.SET_PLAYER, SetPlayer, "name"),
            (Service.SET_RED_PLAYER, SetPlayer, "name"),
            (Service.CHOOSE_MOVE, ChooseMove, "move"),
        ):
            node.create_service(service_type, f"game/{name}", partial(self._serve, name, argument))
        node.create_service(StartGame, "game/start", partial(self._serve, Service.NEW, "first"))
        # In a group of its own, so that the node goes on while a caller waits for the solver.
        node.create_service(
            Trigger, "game/hint", self._hint, callback_group=ReentrantCallbackGroup()
        )

    def pay_hints(self, view: View) -> None:
        for owed in list(self._hints_owed):
            answer, deadline_s = owed
            if view.hint or view.phase is not Phase.PERSON_TURN or time.monotonic() > deadline_s:
                self._hints_owed.remove(owed)
                answer.set_result(str(view.hint or ""))

    def _serve(self, name: Service, argument: str, request: Any, response: Any) -> Any:
        text, red, position = (
            getattr(request, field, "") for field in (argument, "red", "position")
        )
        solutions = " ".join(getattr(request, "solutions", ()))
        reply = self._ask(Requested(name, text, red, position, solutions))
        reply = reply or Reply(False, (say("Starting."),))
        response.success, response.message = reply.success, written(reply.sentences, self._language)
        return response

    async def _hint(self, request: Any, response: Any) -> Any:
        if self._serve(Service.HINT, "", request, response).success:
            answer = Future(executor=self._node.executor)
            self._hints_owed.append((answer, time.monotonic() + _HINT_PATIENCE_S))
            move = await answer
            response.success, response.message = (
                bool(move),
                move or say("I found no hint in time.").written(self._language),
            )
        return response
