"""Fixtures with real servers, started by the code that `pixie up` uses."""

from contextlib import contextmanager

import pytest

from pixie.settings import Settings
from pixie.worker.stack import temporary_stack
from pixie.worker.stack.lifecycle import servers_only


def isolated_settings(**overrides):
    """Settings on which the developer's own PIXIE_* variables have no effect, but for the cache."""
    defaults = {
        name: field.default
        for name, field in Settings.model_fields.items()
        if field.default_factory is None
    }
    return Settings(**defaults | overrides)


@contextmanager
def running_stack(*, web=True, **overrides):
    """Yield the settings of a full stack on free ports in a temporary home."""
    with temporary_stack(isolated_settings(**overrides), web=web) as settings:
        yield settings


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """The settings of a home in which PostgreSQL and Redis run, with no schema yet."""
    settings = isolated_settings(home=tmp_path_factory.mktemp("servers"))
    with servers_only(settings):
        yield settings


@pytest.fixture(scope="session")
def stack():
    with running_stack() as settings:
        yield settings
