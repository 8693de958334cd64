"""What every test gets: repeatable Hypothesis examples, and a ROS network of its own."""

import itertools
import os

import pytest
from hypothesis import settings

settings.register_profile("omnidog", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("omnidog")

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_WORKERS = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
_DOMAINS = itertools.cycle(range(70 + _WORKER, 102, _WORKERS))
"""Linux keeps the ports of domains up to 101 free."""


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    """A ROS domain on loopback, and a ROS home folder, that no other running test has."""
    monkeypatch.setenv("ROS_DOMAIN_ID", str(next(_DOMAINS)))
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    monkeypatch.setenv("ROS_HOME", str(tmp_path_factory.mktemp("ros")))
    monkeypatch.delenv("ROS_STATIC_PEERS", raising=False)
