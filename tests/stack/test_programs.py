import os

import pytest

from pixie.errors import Unavailable
from pixie.worker.stack import programs


def test_an_interrupted_installation_is_begun_again_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    attempts = []

    async def fetch(specs, prefix, *, downloads):
        attempts.append(prefix)
        (prefix / "bin").mkdir(parents=True)
        if len(attempts) == 1:
            (prefix / "bin" / "half").touch()
            raise ConnectionError("the line dropped")
        (prefix / "bin" / "ollama").touch()

    monkeypatch.setattr(programs, "_fetch", fetch)
    with pytest.raises(Unavailable, match=r"the line dropped.*try again"):
        programs.install_ollama(tmp_path)
    program = programs.install_ollama(tmp_path)

    assert list(program.parent.iterdir()) == [program]
    assert programs.install_ollama(tmp_path) == program
    assert len(attempts) == 2


@pytest.mark.parametrize(("uid", "place"), [(0, "system"), (1000, "private")])
def test_only_roots_servers_leave_a_private_cache(tmp_path, monkeypatch, uid, place):
    (tmp_path / "private").mkdir(mode=0o700)
    monkeypatch.setattr(os, "geteuid", lambda: uid)
    monkeypatch.setattr(programs, "SYSTEM_CACHE", tmp_path / "system")
    monkeypatch.setattr(programs, "_install", lambda name, specs, cache: cache)

    assert programs.install_servers(tmp_path / "private") == tmp_path / place
