import subprocess
import sys

import psutil

from pixie.worker.stack import processes
from tests.stack.support import eventually


def test_an_idle_background_process_gives_its_memory_back(stack, talked):
    parent = psutil.Process(processes(stack)["cpu"])

    def small():
        try:
            return [child.memory_info().rss < 150e6 for child in parent.children()] == [True]
        except psutil.NoSuchProcess:
            return False

    eventually(small)
    assert processes(stack)["cpu"] == parent.pid


def test_beat_flower_and_the_parents_load_nothing_heavy():
    heavy = "print({'numpy', 'sqlalchemy', 'psycopg'} & set(sys.modules))"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys, pixie.worker.app; {heavy}"]
    )

    assert loaded.strip() == b"set()"
