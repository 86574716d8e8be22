import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from pixie import Pixie
from pixie.home import Home

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("example", "recalled"),
    [("python_host.py", "My sister Lena"), ("celery_host.py", "I have started to learn the cello")],
)
def test_an_example_runs_against_a_stack(stack, example, recalled):
    environment = os.environ | stack.environment()
    shown = subprocess.check_output(
        [sys.executable, EXAMPLES / example], env=environment, text=True
    )

    assert f"Recalled: {recalled}" in shown


def test_the_stacks_server_runs_a_job_and_reports(stack):
    with Pixie(stack) as pixie:
        pixie.pair("cem", "nova").character.configure(user_name="Cem")
    headers = {"authorization": f"Bearer {Home(stack).token}"}
    url = f"http://127.0.0.1:{stack.port}"
    with httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as web:
        assert web.post("/pairs/cem/nova/jobs/retention").status_code == 204
        assert web.post("/jobs/retention?wait=false").status_code == 204
        assert web.post("/jobs/nothing").status_code == 422
        assert "http" in web.get("/status").json()["processes"]
        assert 'pixie_job_runs_total{job_name="retention"} 0.0' not in web.get("/metrics").text
