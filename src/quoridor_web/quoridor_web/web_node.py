"""Topics in, the players' page out; the page's buttons in, service calls out."""

import socket
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from quoridor_interfaces.action import MovePiece
from quoridor_interfaces.msg import (
    BoardObservation,
    CameraAim,
    GameDetails,
    GameState,
    MachineStatus,
)
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from quoridor_core import QuoridorError
from quoridor_core.user_files import default_data_dir
from quoridor_ros import qos
from quoridor_ros.frame_feed import FrameFeed
from quoridor_ros.node import Health, RobotNode
from quoridor_ros.run import run_node
from quoridor_web import messages
from quoridor_web.archive_process import ArchiveProcess
from quoridor_web.camera import Camera
from quoridor_web.commands import Commands
from quoridor_web.feed import Feed
from quoridor_web.incidents import Incidents
from quoridor_web.listener import NotListeningError, listen, page_address
from quoridor_web.live import Live
from quoridor_web.misreads import Misreads
from quoridor_web.routes import Routes, Sources
from quoridor_web.server import Server
from quoridor_web.settings import WebSettings

_RETRY_S = 2.0


class WebNode(RobotNode[WebSettings]):
    def __init__(self, **node_options: Any) -> None:
        super().__init__("web", WebSettings(), **node_options)
        self._server: Server | None = None
        self._retry = self.create_timer(_RETRY_S, self._try_to_serve, clock=self.wall_clock)
        try:
            self._try_to_serve()
        except QuoridorError:
            super().destroy_node()
            raise

    def _try_to_serve(self) -> None:
        try:
            listener = listen(self.settings)
        except NotListeningError as error:
            self.report(Health.ERROR, f"There is no page. {error} Still trying.")
        else:
            self._retry.cancel()
            self._serve(listener)

    def _serve(self, listener: socket.socket) -> None:
        settings = self.settings
        # The frequent topics are subscribed to only while someone is looking.
        self._subscribers = {
            "table": self._subscribe_table,
            "camera": self._subscribe_camera,
            "frames": self._subscribe_frames,
        }
        self._wanted = dict.fromkeys(self._subscribers, False)
        self._subscribed: dict[str, ExitStack] = {}
        self._wants_changed = self.create_guard_condition(self._match_subscriptions)

        commands = Commands(self)
        self._feed = Feed(commands, partial(self._want, "table"))
        self._camera = Camera(partial(self._want, "camera"))
        self._misreads = Misreads(commands, self.get_namespace(), partial(self._want, "frames"))
        data_dir = Path(settings.data_dir or default_data_dir()).expanduser()
        kept = ArchiveProcess(data_dir), Incidents(data_dir)
        address, port = page_address(listener), listener.getsockname()[1]
        sources = Sources(
            commands, self._feed, self._camera, *kept, self._misreads, self._show_paths
        )
        routes = Routes(settings, address, sources)
        self._server = Server(routes.application(), listener, routes.connections)
        self._server.call(commands.watch_for_stalls)
        self.settings_changed(settings)

        on_game = partial(self._relay, Live.take_game, messages.game_values)
        on_machine = partial(self._relay, Live.take_machine, messages.machine_values)
        on_stage = partial(self._relay, Live.take_stage, lambda message: message.feedback.stage)
        self.create_subscription(GameState, "game/state", on_game, qos.LATCHED)
        on_details = partial(self._relay, Live.take_details, messages.details_values)
        self.create_subscription(GameDetails, "game/details", on_details, qos.LATCHED)
        self.create_subscription(MachineStatus, "machine/status", on_machine, qos.LATCHED)
        self.create_subscription(
            MovePiece.Impl.FeedbackMessage, "move_piece/_action/feedback", on_stage, qos.EVENTS
        )

        moved = f"Port {settings.port} is taken. " if settings.port not in (0, port) else ""
        self.get_logger().info(f"{moved}The players' page is at {address}")
        self.report(Health.OK, "Serving the page.", address=address)

    def settings_changed(self, previous: WebSettings) -> None:
        if self._server:
            self._server.call(self._feed.take, Live.take_show_paths, self.settings.show_paths)

    def destroy_node(self) -> None:
        if self._server:
            self._server.close()
        super().destroy_node()

    def _relay(
        self, taker: Callable[[Live, Any, float], None], convert: Callable[[Any], Any], message: Any
    ) -> None:
        assert self._server
        try:
            self._server.call(self._feed.take, taker, convert(message))
        except QuoridorError as error:
            warning = f"Ignoring a {type(message).__name__}. {error}"
            self.get_logger().warning(warning, throttle_duration_sec=30)

    def _show_paths(self, is_on: bool) -> None:
        """Called on the server's thread. As a parameter, the choice outlives this process."""
        assert self.executor
        self.executor.create_task(self.set_parameters, [Parameter("show_paths", value=is_on)])

    def _want(self, name: str, wanted: bool) -> None:
        """Called on the server's thread. Subscriptions are changed on the executor's."""
        self._wanted[name] = wanted
        self._wants_changed.trigger()

    def _match_subscriptions(self) -> None:
        for name, wanted in self._wanted.items():
            if wanted and name not in self._subscribed:
                self._subscribers[name](self._subscribed.setdefault(name, ExitStack()))
            elif not wanted and name in self._subscribed:
                self._subscribed.pop(name).close()

    def _listen(self, until: ExitStack, *subscription: Any) -> None:
        until.callback(self.destroy_subscription, self.create_subscription(*subscription))

    def _subscribe_table(self, until: ExitStack) -> None:
        on_reading = partial(self._relay, Live.take_reading, messages.reading)
        self._listen(until, BoardObservation, "board/observation", on_reading, 1)

    def _subscribe_camera(self, until: ExitStack) -> None:
        def take(frame: CompressedImage) -> None:
            assert self._server
            self._server.call(self._camera.take, bytes(frame.data))

        topic = "board/debug_image/compressed"
        self._listen(until, CompressedImage, topic, take, qos.IMAGE_PUBLISHER)
        on_aim = partial(self._relay, Live.take_aim, messages.aim_values)
        self._listen(until, CameraAim, "camera/aim", on_aim, 1)

    def _subscribe_frames(self, until: ExitStack) -> None:
        def on_info(info: CameraInfo) -> None:
            assert self._server
            self._server.call(self._misreads.take_info, info)

        self._listen(until, CameraInfo, "camera/camera_info", on_info, qos.IMAGE_SUBSCRIBER)
        cameras = (CompressedImage, "camera/image_raw/compressed"), (Image, "camera/image_raw")
        until.callback(FrameFeed(self, cameras, self._pass_on_frame).close)

    def _pass_on_frame(self, frame: Any) -> None:
        assert self._server
        self._server.call(self._misreads.take_frame, frame)


def main() -> None:
    run_node(WebNode)


if __name__ == "__main__":
    main()
