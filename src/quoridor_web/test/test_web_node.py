"""The node's own process, between an HTTP client and a stand-in for the rest of the robot."""

import asyncio
import contextlib
import http.client
import json
import os
import re
import resource
import signal
import socket as sockets
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest
import rclpy
from quoridor_interfaces.msg import Board, BoardObservation, GameState
from quoridor_interfaces.srv import MachineCommand, SetLevel
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.task import Future
from sensor_msgs.msg import CompressedImage
from std_srvs.srv import Trigger

from quoridor_core.timing import STALL_S
from quoridor_ros import qos
from quoridor_web.connections import MOST_CONNECTIONS
from quoridor_web.web_node import WebNode

NAMESPACE = "/web_test"
TOKEN = "open-sesame"


def until(done):
    deadline_s = time.monotonic() + 60
    while not (result := done()):
        assert time.monotonic() < deadline_s
        time.sleep(0.05)
    return result


class Robot:
    def __init__(self, node):
        self.node, self.stops, self.hints = node, 0, []
        self.game = node.create_publisher(GameState, "game/state", qos.LATCHED)
        self.sight = node.create_publisher(BoardObservation, "board/observation", qos.EVENTS)
        self.overlay = node.create_publisher(CompressedImage, "board/debug_image/compressed", 1)
        node.create_service(MachineCommand, "machine/stop", self.stop)
        self.resumes = 0
        node.create_service(MachineCommand, "machine/home", self.resume)
        node.create_service(SetLevel, "game/set_level", self.set_level)
        group = ReentrantCallbackGroup()
        node.create_service(Trigger, "game/hint", self.hint, callback_group=group)
        node.create_timer(0.2, self.publish)

    def publish(self):
        self.game.publish(GameState(instruction="Your turn.", board=Board(blue="e9")))
        self.sight.publish(BoardObservation(status="ok", still=True, board=Board(blue="e5")))
        self.overlay.publish(CompressedImage(data=b"a JPEG"))

    def stop(self, _, response):
        self.stops += 1
        return response

    def resume(self, _, response):
        self.resumes += 1
        return response

    def set_level(self, request, response):
        response.success, response.message = request.level == "easy", f"Heard {request.level}."
        return response

    async def hint(self, _, response):
        self.hints.append(released := Future(executor=self.node.executor))
        response.success = await released
        return response


class Web:
    def __init__(self, log):
        self.port = int(until(lambda: re.search(r"http://127.0.0.1:(\d+)/", log.read_text()))[1])

    def ask(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
            return response

    def post(self, command, body=None):
        response = self.ask("POST", f"/api/{command}", body)
        return response.status, json.loads(response.body)["message"]

    def with_socket(self, use, **options):
        async def run():
            url = f"http://127.0.0.1:{self.port}/api/live"
            async with (
                asyncio.timeout(60),
                aiohttp.ClientSession() as session,
                session.ws_connect(url, **options) as socket,
            ):
                return await use(socket)

        return asyncio.run(run())


@contextlib.contextmanager
def serving(folder, *parameters, namespace=NAMESPACE):
    """Whatever was sent to it, the node must end quietly on Ctrl-C."""
    command = [sys.executable, "-m", "quoridor_web.web_node", "--ros-args"]
    command += ["-r", f"__ns:={namespace}"]
    for parameter in ("port:=0", f"data_dir:={folder}", *parameters):
        command += ["-p", parameter]
    log = folder / "log"
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            web = Web(log)
            web.process = process
            yield web
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
    # Fast DDS remarks on the shared-memory ports that other tests' killed nodes leave behind.
    ours = [line for line in log.read_text().splitlines() if "RTPS_TRANSPORT_SHM" not in line]
    assert len(ours) == 1, ours


@pytest.fixture(scope="module")
def robot():
    context = rclpy.Context()
    context.init()
    robot = Robot(rclpy.create_node("robot", context=context, namespace=NAMESPACE))
    executor, over = SingleThreadedExecutor(context=context), threading.Event()
    executor.add_node(robot.node)

    def spin():
        while not over.is_set():
            executor.spin_once()

    thread = threading.Thread(target=spin)
    thread.start()
    yield robot
    over.set()
    thread.join()
    robot.node.destroy_node()
    context.shutdown()


@pytest.fixture(scope="module")
def web(robot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "games").mkdir()
    (folder / "games" / 'a "b" é.txt').write_text("e2 e8")
    with serving(folder) as web:
        until(lambda: web.post("stop")[0] == 200 and web.post("set_level")[0] == 409)
        yield web


def test_the_page_may_load_only_from_its_own_server(web):
    response = web.ask("GET", "/")
    assert response.status == 200
    policy = response.getheader("Content-Security-Policy")
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example"},
        {"Host": "127.0.0.1@evil.example"},
        {"Host": "evil.example", "Origin": "http://evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_foreign_requests_are_refused_and_reach_nothing(web, robot, headers):
    stops = robot.stops
    assert web.ask("POST", "/api/stop", **headers).status == 403
    assert web.ask("GET", "/api/games", **headers).status == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        web.with_socket(lambda socket: socket.receive(), headers=headers)
    assert robot.stops == stops


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:8080"])
def test_loopback_names_work_through_a_forwarded_port(web, host):
    assert web.ask("POST", "/api/stop", Host=host, Origin=f"http://{host}").status == 200


def test_a_command_reaches_its_service_and_brings_back_the_answer(web):
    assert web.post("set_level", '{"level": "easy"}') == (200, "Heard easy.")
    assert web.post("set_level", '{"level": "odd"}') == (409, "Heard odd.")


@pytest.mark.parametrize(
    ("command", "body", "status"),
    [
        ("jog", "{}", 404),
        ("set_level", "{", 400),
        ("set_level", b"\xff", 400),
        ("set_level", "[]", 400),
        ("set_level", "[" * 1020, 400),
        ("set_level", '{"level": 3}', 400),
        ("set_level", '{"lvl": "easy"}', 400),
        ("set_level", r'{"level": "\ud800"}', 400),
        ("set_level", r'{"level": "easy\u0000"}', 400),
        ("set_level", json.dumps({"level": "x" * 201}), 400),
        ("move_by_hand", '{"tidy": "yes"}', 400),
        ("set_level", " " * 2000, 413),
        ("set_level", [b" " * 600] * 4, 413),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_command_is_refused(web, command, body, status):
    assert web.post(command, body)[0] == status


def test_huge_headers_and_odd_paths_are_refused(web):
    assert web.ask("GET", "/", Cookie="x" * 10_000).status == 400
    assert web.ask("GET", "/api/games?skip=-1").status == 400
    assert web.ask("GET", "/api/stop").status == 405
    for path in ("/static/..%2Froutes.py", "/games/..%2Flog", "/api/games/%00"):
        assert web.ask("GET", path).status == 404


def test_a_game_downloads_whatever_its_name(web):
    response = web.ask("GET", "/games/a%20%22b%22%20%C3%A9.txt")
    assert response.body == b"e2 e8"
    assert response.getheader("Content-Disposition").startswith("attachment")


def test_stop_overtakes_requests_that_hang(web, robot):
    async def stop_by_socket(socket):
        await socket.send_str("stop")
        while robot.stops < stops + 2:
            await socket.receive()

    stops = robot.stops
    with ThreadPoolExecutor(8) as pool:
        hints = [pool.submit(web.post, "hint") for _ in range(8)]
        until(lambda: len(robot.hints) == 8)
        assert web.post("set_level")[0] == 429
        assert web.post("stop")[0] == 200
        web.with_socket(stop_by_socket)
        for released in robot.hints:
            released.set_result(True)
        assert [hint.result()[0] for hint in hints] == [200] * 8


def test_a_stop_that_waited_through_a_stall_runs_and_a_resume_does_not(web, robot):
    until(lambda: web.post("home")[0] == 200)
    resumes = robot.resumes
    web.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, web.process.pid, os.WSTOPPED)
    with ThreadPoolExecutor(2) as pool:
        answers = [pool.submit(web.post, command) for command in ("home", "stop")]
        time.sleep(STALL_S + 0.2)
        web.process.send_signal(signal.SIGCONT)
        assert [answer.result()[0] for answer in answers] == [503, 200]
    until(lambda: web.post("set_level")[0] == 409)
    assert robot.resumes == resumes


def test_past_games_come_from_their_own_process_with_their_refusals(web):
    assert json.loads(web.ask("GET", "/api/games").body)["total"] == 1
    game = web.ask("GET", "/api/games/a%20%22b%22%20%C3%A9.txt")
    assert json.loads(game.body)["moves"] == ["e2", "e8"]
    assert web.ask("GET", "/api/games/%00").status == 404


def test_the_table_is_watched_only_while_a_page_is_open(web, robot):
    async def first_full_state(socket):
        while not ((state := await socket.receive_json())["game"] and state["table"]):
            pass
        return state

    until(lambda: robot.sight.get_subscription_count() == 0)
    state = web.with_socket(first_full_state)
    assert (state["game"]["board"]["blue"], state["table"]["blue"]) == ("e9", "e5")
    assert (state["machine"], state["by_hand"]) == (None, False)
    until(lambda: robot.sight.get_subscription_count() == 0)


def test_the_overlay_is_subscribed_to_only_while_pictures_are_asked_for(web, robot):
    assert robot.overlay.get_subscription_count() == 0
    response = until(lambda: (r := web.ask("GET", "/api/camera.jpg")).status == 200 and r)
    assert response.body == b"a JPEG"
    until(lambda: robot.overlay.get_subscription_count() == 0)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """With a token, and with no robot."""
    with serving(tmp_path_factory.mktemp("web"), f"token:={TOKEN}", namespace="/alone") as web:
        yield web


@pytest.mark.parametrize("query", ["", "?token=", "?token=open-sesamf", "?token=%C3%A9"])
def test_nothing_works_without_the_token(guarded, query):
    for path in ("/", "/static/main.js", "/api/live", "/api/games", "/api/camera.jpg", "/games/a"):
        response = guarded.ask("GET", path + query)
        assert (response.status, response.getheader("Set-Cookie")) == (401, None)
    assert guarded.ask("POST", f"/api/home{query}").status == 401


def test_the_token_moves_from_the_address_to_a_cookie(guarded):
    response = guarded.ask("GET", f"/?token={TOKEN}")
    assert (response.status, response.getheader("Location")) == (303, "/")
    cookie, _, flags = response.getheader("Set-Cookie").partition(";")
    assert "HttpOnly" in flags
    assert guarded.ask("GET", "/api/games", Cookie=cookie).status == 200
    assert guarded.ask("GET", "/api/games", Cookie=cookie, Host="evil.example").status == 403


def test_a_stop_that_reaches_no_driver_says_to_cut_the_power(guarded):
    response = guarded.ask("POST", "/api/stop", Authorization=f"Bearer {TOKEN}")
    assert response.status == 503
    assert "cut the power" in json.loads(response.body)["message"]


def test_ctrl_c_closes_open_pages(tmp_path):
    async def interrupt(socket):
        web.process.send_signal(signal.SIGINT)
        while (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
            pass
        return message.type

    with serving(tmp_path, namespace="/brief") as web:
        assert web.with_socket(interrupt) is aiohttp.WSMsgType.CLOSE


@pytest.mark.parametrize(
    "sent", [b"", b"GET /wat", b"GET /watch HTTP/1.1\r\nHost: localhost\r\n\r\n"]
)
def test_phones_that_never_hang_up_cannot_crowd_out_the_operator(robot, tmp_path, sent):
    async def crowd_in(socket):
        for _ in range(700):
            phones.enter_context(sockets.create_connection(("127.0.0.1", web.port))).sendall(sent)
        assert stop() == 200
        stops = robot.stops
        await socket.send_str("stop")
        until(lambda: robot.stops > stops)
        until(lambda: len(os.listdir(f"/proc/{web.process.pid}/fd")) < MOST_CONNECTIONS + 100)

    def stop():
        return web.ask("POST", "/api/stop", **operator).status

    operator = {"Authorization": f"Bearer {TOKEN}"}
    with (
        serving(tmp_path, f"token:={TOKEN}", "open_day:=true") as web,
        contextlib.ExitStack() as phones,
    ):
        resource.prlimit(web.process.pid, resource.RLIMIT_NOFILE, (690, 690))
        until(lambda: stop() == 200)
        web.with_socket(crowd_in, headers=operator)


def test_a_port_that_is_taken_ends_nothing_and_is_served_once_it_is_free(tmp_path):
    context = rclpy.Context()
    context.init()
    with sockets.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        values = [Parameter("port", value=port), Parameter("data_dir", value=str(tmp_path))]
        node = WebNode(context=context, parameter_overrides=values)
        assert f"port {port} is taken" in node._health[1]
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    until(lambda: executor.spin_once() or node._health[1] == "Serving the page.")
    node.destroy_node()
    context.shutdown()
