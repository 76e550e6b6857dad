"""Where the page listens."""

import socket

import pytest

from quoridor_core.errors import SettingError
from quoridor_web.listener import NotListeningError, listen, page_address
from quoridor_web.settings import WebSettings


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


def test_it_listens_on_loopback_by_default():
    with listen(WebSettings(port=0)) as listener:
        assert page_address(listener) == f"http://127.0.0.1:{listener.getsockname()[1]}/"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
def test_any_other_address_needs_a_token(host):
    with pytest.raises(SettingError, match="needs the parameter token"):
        listen(WebSettings(host=host, port=0))


@pytest.mark.parametrize("token", ["short", "has a space", "semi;colon", "ünicode-token"])
def test_a_weak_or_awkward_token_is_refused(token):
    with pytest.raises(SettingError, match="8 to 128"):
        WebSettings(token=token)


def test_a_taken_default_port_gives_way_to_a_later_one(taken):
    with listen(WebSettings(port=taken), default_port=taken) as listener:
        assert listener.getsockname()[1] > taken


def test_a_taken_port_that_was_asked_for_is_an_error(taken):
    with pytest.raises(NotListeningError, match=f"port {taken} is taken"):
        listen(WebSettings(port=taken))
