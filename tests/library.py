"""Fixtures for the library on real servers. Here no worker runs: a test runs the jobs itself."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import pytest

from pixie import Pixie
from pixie.agents.runner import perform
from pixie.home import Home
from pixie.imports import ImportOptions
from pixie.store import backlog, pairs, work
from pixie.store.jobs import Job
from pixie.store.migrate import upgrade
from pixie.turn.history import import_history


@pytest.fixture(scope="session")
def pixie(servers):
    upgrade(Home(servers).database_url)
    with Pixie(servers) as library:
        yield library


@pytest.fixture
def chat(pixie):
    return new_chat(pixie)


def new_chat(pixie):
    """Ana and Nova, as a pair that no other test knows."""
    fresh = pixie.pair(f"ana-{uuid4().hex[:8]}", f"nova-{uuid4().hex[:8]}")
    fresh.character.configure(user_name="Ana", character_name="Nova", timezone="UTC")
    return fresh


def pair_id(chat):
    with chat.path.services.database.connect() as db:
        return pairs.require(db, chat.key)


def work_off(chat, *forced):
    """Do everything that is due for a pair, and these jobs whether they are due or not."""
    services, pair = chat.path.services, pair_id(chat)
    with services.database.transaction() as db:
        work.force(db, forced, pair, datetime.now(UTC))
    for _ in range(200):
        with services.database.connect() as db:
            pending = backlog.pending(db, datetime.now(UTC), pair)
        if not pending.count or pending.error:
            return pending
        for job in Job:
            perform(services, job, pair)
    raise AssertionError("The work never ended.")


def write_history(file, lines):
    """Write (days ago, role, text) as Pixie's own format, with the ids m0, m1, …"""
    now = datetime.now(UTC) - timedelta(hours=1)
    rows = (
        {
            "id": f"m{number}",
            "role": role,
            "content": text,
            "created_at": (now - timedelta(days=days, seconds=-number)).isoformat(),
        }
        for number, (days, role, text) in enumerate(lines)
    )
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def import_file(chat, file):
    return import_history(chat.path.services.database, chat.key, file, ImportOptions())


def command(settings, *arguments, check=True, **options):
    """Run `pixie` as a user would."""
    done = subprocess.run(
        [Path(sys.executable).with_name("pixie"), *map(str, arguments)],
        env=os.environ | settings.environment(),
        capture_output=True,
        text=True,
        timeout=180,
        **options,
    )
    assert not check or done.returncode == 0, done.stderr
    return done
