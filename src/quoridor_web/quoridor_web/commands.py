"""The page's buttons, as ROS service calls. Everything here runs on the server's thread."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from quoridor_interfaces.srv import (
    AdoptBoard,
    Advise,
    ChooseMove,
    MachineCommand,
    MoveByHand,
    NewGame,
    ReviewGame,
    SetLevel,
    SetPlayer,
    StartGame,
)
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from std_srvs.srv import Trigger

from quoridor_ros.stalls import StallWatch
from quoridor_web.refusal import RefusalError

_MAX_TEXT = 200
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_MAX_WAITING = 8
_DISCOVERY_S = 2.0
_BEAT_S = 0.4
_CUT_POWER = "If the machine is moving, cut the power."
_TRY_AGAIN = "Try again in a moment."


@dataclass(frozen=True)
class Command:
    service: str
    kind: Any
    server: str
    patience_s: float = 5.0


COMMANDS = {
    "new": Command("game/new", NewGame, "referee"),
    "start": Command("game/start", StartGame, "referee"),
    "undo": Command("game/undo", Trigger, "referee"),
    "hint": Command("game/hint", Trigger, "referee", patience_s=15.0),
    "resign": Command("game/resign", Trigger, "referee"),
    "set_level": Command("game/set_level", SetLevel, "referee"),
    "adopt_board": Command("game/adopt_board", AdoptBoard, "referee"),
    "tidy": Command("game/tidy", Trigger, "referee"),
    "set_player": Command("game/set_player", SetPlayer, "referee"),
    "set_red_player": Command("game/set_red_player", SetPlayer, "referee"),
    "choose_move": Command("game/choose_move", ChooseMove, "referee"),
    "stop": Command("machine/stop", MachineCommand, "driver", patience_s=2.0),
    "home": Command("machine/home", MachineCommand, "driver"),
    "accept": Command("workspace/accept", Trigger, "vision node"),
    "move_by_hand": Command("sim/move_by_hand", MoveByHand, "simulated table", patience_s=30.0),
}
_SERVICES = COMMANDS | {
    "review": Command("review_game", ReviewGame, "coach", patience_s=30.0),
    "learn_colours": Command("vision/learn_colours", Trigger, "vision node"),
    "reader_settings": Command("vision/get_parameters", GetParameters, "vision node"),
    "advise": Command("coach/advise", Advise, "coach", patience_s=15.0),
}


class Commands:
    def __init__(self, node: Node) -> None:
        self._clients = {n: node.create_client(c.kind, c.service) for n, c in _SERVICES.items()}
        self._waiting = self._stops = 0
        self._stalls = StallWatch()

    def watch_for_stalls(self) -> None:
        self._stalls.beat()
        asyncio.get_running_loop().call_later(_BEAT_S, self.watch_for_stalls)

    def is_offered(self, name: str) -> bool:
        return bool(self._clients[name].service_is_ready())

    async def run(
        self, name: str, fields: Mapping[str, Any], is_awaited: Callable[[], bool] = lambda: True
    ) -> str:
        """Returns the service's message, or raises RefusalError. Only a stop never expires."""
        if name not in COMMANDS:
            raise RefusalError(HTTPStatus.NOT_FOUND, f"The commands are {', '.join(COMMANDS)}.")
        if name == "stop":
            # However many other requests are waiting, a stop goes out at once.
            self._stops += 1
            await self._find(name, _CUT_POWER)
            return str((await self._call(name, MachineCommand.Request(), _CUT_POWER)).message)
        request, stops = _request(COMMANDS[name].kind, fields), self._stops
        if self._waiting >= _MAX_WAITING:
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests at once.")
        self._waiting += 1
        try:
            await self._find(name, _TRY_AGAIN)
            overtaken = name == "home" and self._stops != stops
            if overtaken or self._stalls.order_may_be_old() or not is_awaited():
                message = f"That request was held up, so it is dropped. {_TRY_AGAIN}"
                raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message)
            return str((await self._call(name, request, _TRY_AGAIN)).message)
        finally:
            self._waiting -= 1

    async def review(self, position: str, moves: list[str]) -> dict[str, list[Any]]:
        reply = await self.ask("review", position=position, moves=moves)
        return {
            "red_win_chances": [round(chance, 3) for chance in reply.red_win_chances],
            "best_moves": list(reply.best_moves),
            "turning_points": list(reply.turning_points),
        }

    async def ask(self, name: str, **fields: Any) -> Any:
        """Calls a service that moves nothing. Returns its reply, or raises RefusalError."""
        await self._find(name, _TRY_AGAIN)
        return await self._call(name, _SERVICES[name].kind.Request(**fields), _TRY_AGAIN)

    async def _find(self, name: str, advice: str) -> None:
        loop = asyncio.get_running_loop()
        deadline_s = loop.time() + _DISCOVERY_S
        while not self.is_offered(name):
            if loop.time() > deadline_s:
                message = f"The {_SERVICES[name].server} is not running. {advice}"
                raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message)
            await asyncio.sleep(0.02)

    async def _call(self, name: str, request: Any, advice: str) -> Any:
        command, client = _SERVICES[name], self._clients[name]
        loop = asyncio.get_running_loop()
        answered = asyncio.Event()

        def wake(_: object) -> None:
            with contextlib.suppress(RuntimeError):  # The server has shut down meanwhile.
                loop.call_soon_threadsafe(answered.set)

        call = client.call_async(request)
        call.add_done_callback(wake)
        try:
            await asyncio.wait_for(answered.wait(), command.patience_s)
        except TimeoutError:
            message = f"The {command.server} did not answer. {advice}"
            raise RefusalError(HTTPStatus.GATEWAY_TIMEOUT, message) from None
        finally:
            client.remove_pending_request(call)
        reply = call.result()
        if (
            reply.error_code
            if command.kind is MachineCommand
            else not getattr(reply, "success", True)
        ):
            raise RefusalError(HTTPStatus.CONFLICT, reply.message or "That was refused.")
        return reply


def _request(kind: Any, fields: Mapping[str, Any]) -> Any:
    types = kind.Request.get_fields_and_field_types()
    for name, value in fields.items():
        if name not in types:
            problem = f"The fields are: {', '.join(types) or 'none'}."
        elif types[name] == "boolean":
            problem = "" if isinstance(value, bool) else f"{name} must be true or false."
        elif types[name] == "string":
            problem = (
                "" if _is_text(value) else f"{name} must be text of up to {_MAX_TEXT} characters."
            )
        else:
            fits = isinstance(value, list) and all(map(_is_text, value))
            problem = "" if fits else f"{name} must be a list of texts."
        if problem:
            raise RefusalError(HTTPStatus.BAD_REQUEST, problem)
    return kind.Request(**fields)


def _is_text(value: object) -> bool:
    """Any that ROS can carry. What makes a good name is for the referee to say."""
    return isinstance(value, str) and len(value) <= _MAX_TEXT and not _NOT_TEXT.search(value)
