"""`pytest --long` adds the slow tests, and gives property tests and fuzzers more tries."""

import os
import signal
from uuid import uuid4

import pytest


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Run the slow tests, and fuzz for longer.")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with --long")
    # Messages follow the locale, here and in the commands that tests start.
    os.environ["LANGUAGE"] = "en"
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(scope="session")
def long(request):
    return request.config.getoption("--long")


@pytest.fixture(scope="session", autouse=True)
def _own_cache_folder(tmp_path_factory):
    """No test reads or fills the cache of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _empty_cache(_own_cache_folder, monkeypatch):
    """No test is given what another's check remembered, perhaps under other budgets."""
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.join(os.environ["XDG_CACHE_HOME"], uuid4().hex))
