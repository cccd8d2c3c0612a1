import os
import socket

import pytest

from tests.hosts.model import Model
from tests.hosts.user import User


@pytest.fixture(scope="session", autouse=True)
def isolated():
    if "HOSTS_DIR" not in os.environ or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("hosts run only with loopback alone; use `make test-hosts DIR=FOLDER`", 2)


@pytest.fixture
def model():
    with Model() as server:
        yield server


@pytest.fixture
def user(host, model, private_home):
    """`host` is a parameter of the test."""
    yield (someone := User(private_home, host(), model))
    if (private_home / ".caveman/browse").exists():
        someone.cavebrowse("close", "--all")


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.stats.get("passed", ()):
        for _, (plain, wrapped) in report.user_properties:
            host = report.nodeid.rpartition("[")[2][:-1]
            terminalreporter.line(f"{host:9}{plain:7,} bytes, wrapped {wrapped / plain - 1:+.1%}")
