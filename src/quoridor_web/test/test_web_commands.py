"""A Resume that has to wait for the driver, which a stand-in lets appear at a chosen moment."""

import asyncio
from types import SimpleNamespace

import pytest
from quoridor_interfaces.srv import MachineCommand
from rclpy.task import Future

from quoridor_web.commands import Commands
from quoridor_web.refusal import RefusalError


class Node:
    def __init__(self):
        self.found, self.called = False, []

    def create_client(self, _, service):
        def call_async(_):
            self.called.append(service)
            answer = Future()
            answer.set_result(MachineCommand.Response())
            return answer

        return SimpleNamespace(
            service_is_ready=lambda: self.found,
            call_async=call_async,
            remove_pending_request=lambda _: None,
        )


@pytest.mark.parametrize("awaited", [True, False], ids=["overtaken by a stop", "given up"])
def test_a_resume_that_is_no_longer_wanted_is_not_sent(awaited):
    async def resume():
        commands = Commands(node)
        waiting = asyncio.create_task(commands.run("home", {}, lambda: awaited))
        await asyncio.sleep(0)
        node.found = True
        if awaited:
            await commands.run("stop", {})
        await waiting

    node = Node()
    with pytest.raises(RefusalError, match="dropped"):
        asyncio.run(resume())
    assert "machine/home" not in node.called
