import os
import subprocess
import sys
import time
from pathlib import Path

import psycopg

from pixie.home import Home
from pixie.worker.stack import marks
from pixie.worker.stack.servers import libpq_url

PIXIE = Path(sys.executable).with_name("pixie")


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def family(settings, name=None):
    """Every process of the home, or of one service, children included."""
    found = marks.marked(Home(settings).id)
    return {process for process, service in found.items() if name in (None, service)}


def query(settings, statement):
    with psycopg.connect(libpq_url(Home(settings)), autocommit=True) as db:
        cursor = db.execute(statement)
        return cursor.fetchall() if cursor.description else None


def start_pixie(settings, *arguments):
    return subprocess.Popen(
        [PIXIE, *arguments],
        env=os.environ | settings.environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
