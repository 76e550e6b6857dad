"""What every test shares: a ROS graph of its own, on loopback, and no access to the user's data."""

import os
import socket
import tempfile
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parent.parent / "shared"


def _claim_domain():
    """A domain that no other test process has. The name is freed when this process ends."""
    claim = socket.socket(socket.AF_UNIX)
    for domain in range(40, 100):
        try:
            claim.bind(f"\0quoridor-domain-{domain}")
        except OSError:
            continue
        return domain, claim
    raise RuntimeError("every ROS domain from 40 to 99 is taken by another test or simulation")


_domain, _claim = _claim_domain()
_home = tempfile.TemporaryDirectory(prefix="quoridor-test-")
os.environ.update(
    # Every core has a test already, and these libraries' idle threads spin.
    OPENBLAS_NUM_THREADS="1",
    OPENCV_FOR_THREADS_NUM="1",
    ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
    ROS_DOMAIN_ID=str(_domain),
    ROS_PYTHON_CHECK_FIELDS="1",
    ROS_LOG_DIR=f"{_home.name}/log",
    XDG_CONFIG_HOME=f"{_home.name}/config",
    XDG_DATA_HOME=f"{_home.name}/data",
)


@pytest.fixture(scope="session")
def photos():
    """The folder of real photos, with labels.json."""
    folder = SHARED / "data" / "photos"
    if not folder.is_dir():
        pytest.skip("the real photos have no licence, and ../shared/data/photos is absent")
    return folder


@pytest.fixture(scope="session")
def hands():
    """The folder of real hands, for quoridor_sim.render.load_hands."""
    folder = SHARED / "data" / "hands"
    if not folder.is_dir():
        pytest.skip("the real hands have no open licence, and ../shared/data/hands is absent")
    return folder
