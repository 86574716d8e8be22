"""Time every command and HTTP route on a small and a large store, slowest first.

It runs on copies of the homes that `benchmarks.turn` fills. Background work is paused until the
calls that wait for it. A quick route that can be repeated counts with the median of three calls.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import httpx
from typer.main import get_command

from benchmarks.turn.figures import p50, print_table
from benchmarks.turn.home import CHARACTER, copy_of, fill, http_client, sized, start_command
from benchmarks.turn.material import CACHE, Material, write_rows
from pixie import Pixie
from pixie.settings import Settings
from pixie.worker.cli import app
from pixie.worker.http.dependencies import PAIR
from pixie.worker.stack.interrupts import as_keyboard_interrupt
from tests.stand_in import MODEL, StandIn

COMMANDS = get_command(app).commands
# These need no argument but the pair, and yet do more than look.
_ACTING = {"up", "down", "demo", "pause", "resume", "retry", "forget", "redigest", "configure"}
LONGEST_SECONDS = 300
QUESTION = "What did Caroline research?"


class Tour:
    """Makes the calls on one store, and keeps the time and outcome of each."""

    def __init__(self, settings: Settings, user: str, web: httpx.Client) -> None:
        self.settings, self.web = settings, web
        self.pair = {"user": user, "character": CHARACTER}
        self.times: dict[str, list[float]] = {}
        self.failures: dict[str, str] = {}

    def command(self, name: str, *arguments: object, note: str = "", **pair: str | None) -> None:
        taken = {parameter.name for parameter in COMMANDS[name].params}
        options = [f"--{k}={v}" for k, v in (self.pair | pair).items() if v and k in taken]
        label, began = f"`pixie {name}` {note}".strip(), time.perf_counter()
        with start_command(self.settings, name, *arguments, *options) as process:
            try:
                complaint = process.communicate(timeout=LONGEST_SECONDS)[1]
            except subprocess.TimeoutExpired:
                process.kill()
                complaint = "It was cut off."
        self._note(label, began, complaint.strip() if process.returncode else None)

    def route(self, route: str, body: object = None, *, note: str = "", **values: object) -> Any:
        """`~` stands for the pair's path."""
        verb, path = route.replace("~", PAIR).split()
        began = time.perf_counter()
        answer = self.web.request(verb, path.format(**self.pair | values), json=body)
        failure = f"{answer.status_code} {answer.text}" if answer.is_error else None
        self._note(f"`{route}` {note}".strip(), began, failure)
        is_json = answer.headers.get("content-type") == "application/json"
        return answer.json() if is_json and answer.status_code == 200 else None

    def _note(self, label: str, began: float, failure: str | None) -> None:
        self.times.setdefault(label, []).append((time.perf_counter() - began) * 1000)
        if failure is not None:
            self.failures[label] = " ".join(failure.split())[-160:]

    def cell(self, label: str) -> str:
        if label not in self.times:
            return "–"
        return f"{p50(self.times[label]):,.0f}{' (refused)' * (label in self.failures)}"

    def routes(self) -> Iterator[str]:
        for path, verbs in self.web.get("/openapi.json").raise_for_status().json()["paths"].items():
            yield from (f"{verb.upper()} {path.replace(PAIR, '~')}" for verb in verbs)


def look(tour: Tour) -> None:
    """Whatever needs no argument is found by itself, so that a new view is not left out."""
    tour.route("POST ~/recall", {"question": QUESTION}, note="first of the process")
    for route in tour.routes():
        if route.startswith("GET") and "{" not in route:
            tour.route(route)
            if tour.times[f"`{route}`"][0] < 1000:
                tour.route(route)
                tour.route(route)
    for name, command in COMMANDS.items():
        needed = {parameter.name for parameter in command.params if parameter.required}
        if name not in _ACTING and needed <= tour.pair.keys():
            tour.command(name)
    tour.command("recall", QUESTION)
    tour.command("log", "Why did you say that?", note="with a question")


def talk(tour: Tour) -> None:
    for text in ("My sister is visiting again.", "We want to go camping.", "Do you still paint?"):
        turn = tour.route("POST ~/listen", {"text": text})["id"]
        tour.route("POST ~/review", {"turn": turn, "draft": "How lovely!"})
        tour.route("POST ~/replied", {"turn_id": turn, "text": "How lovely! Tell me more."})
        tour.route("POST ~/spoke", {"text": "I have been thinking about your pottery class."})
        tour.route("POST ~/recall", {"question": QUESTION})
        tour.route("POST ~/pipeline_search", {"query": "Why did you say that?"})
        said = [{"role": "user", "content": f"By the way: {text}"}]
        tour.route("POST ~/v1/chat/completions", {"model": MODEL, "messages": said})
    tour.route("PUT ~/observations/{turn_id}", {"depth": -0.5}, turn_id=turn)
    tour.route("POST ~/listen", {"text": "Please stop asking me questions."}, note="a correction")
    tour.route("POST ~/threads", {})


def shape(tour: Tour) -> None:
    tour.command("configure", "--timezone", "Europe/Berlin")
    tour.route("PATCH ~/settings", {"user_pronouns": "she/her"})
    seed = tour.route("POST ~/seeds", {"text": "Be curious."})["id"]
    tour.route("DELETE ~/seeds/{seed_id}", seed_id=seed)
    tour.route("POST ~/seeds/{seed_id}/restore", seed_id=seed)
    tour.route("PUT ~/forces/{force}", {"on": False}, force="monotony")
    tour.route("PATCH ~/axes", {"depth": 0.8})
    tour.route("POST ~/log", {"step": "host", "note": "Timed."})
    tour.route("POST ~/events", {"name": "tax", "due_at": "2024-05-01T12:00Z", "done": True})
    topic = {"kind": "message", "subject": "bees", "text": "Ask about the bees.", "salience": 0.9}
    topic_id = tour.route("POST ~/topics", topic)["id"]
    tour.route("POST ~/initiatives/{topic_id}/claim", topic_id=topic_id)
    tour.route("POST ~/initiatives/{topic_id}/report", {"outcome": "done"}, topic_id=topic_id)
    for kind in ("directive", "resolution"):
        for one in tour.route(f"GET ~/{kind}s")[:1]:
            tour.route(f"DELETE ~/{kind}s/{{{kind}_id}}", **{f"{kind}_id": one["id"]})


def amend(tour: Tour) -> None:
    memories = tour.route("GET ~/memories")
    lone = {m["message_ids"][0]: m for m in memories if len(m["message_ids"]) == 1}
    first, second, third, fourth, *_ = lone.values()
    for stale in [m for m in memories if m["superseded_by"]][:1]:
        tour.route("POST ~/memories/{memory_id}/reinstate", memory_id=stale["id"])
    tour.route("PUT ~/memories/{id}", {"text": "I live in Porto."}, id=first["id"])
    tour.route("DELETE ~/memories/{id}", id=second["id"])
    tour.route("POST ~/messages/forget", {"ids": ["m100"]})
    tour.route("POST ~/listen", {"text": "Are you there?"}, note="after an erasure")
    tour.command("correct", third["id"], "I have two cats.")
    tour.command("forget", "--memory", fourth["id"], "--yes", note="one memory")


def operate(tour: Tour, material: Material) -> None:
    tour.command("resume")
    tour.web.post("/jobs/distill")  # It waits for what the calls above have made due.
    tour.command("retry")
    tour.command("run", "decay", note="decay")
    tour.route("POST /jobs/{job}", job="decay", note="decay")
    tour.route("POST ~/jobs/{job}", job="distill", note="distill")
    file = write_rows(tour.settings.home / "history.jsonl", material.history(100))
    tour.command("import", file, "--wait", user="guest", note="100 messages, waiting")
    tour.route("DELETE /users/{user}", user="guest", note="of 100 messages")
    backup = tour.settings.home / "backup"
    tour.command("backup", backup)
    tour.route("DELETE ~/data")
    tour.command("restore", backup, "--yes")
    tour.command("forget", "--yes", note="the pair")


def measure(material: Material, size: int) -> tuple[Tour, list[str]]:
    """Return the calls that were made, and the names of all that there are."""
    with copy_of(*fill(material, [size])) as servers, StandIn() as upstream:
        settings = servers.model_copy(update={"upstream_url": f"{upstream.url}/v1"})
        with Pixie(settings) as pixie, closing(http_client(settings)) as web:
            tour = Tour(settings, sized(pixie, size).key.user, web)
            tour.command("pause")
            tour.command("up", "--detach")
            everything = [*tour.routes(), *(f"pixie {name}" for name in COMMANDS)]
            for part in (look, talk, shape, amend):
                part(tour)
            operate(tour, material)
            tour.command("down")
    return tour, everything


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds `locomo`")
    parser.add_argument("--sizes", nargs="+", type=int, default=[400, 10_000], help="400 or more")
    options, tours = parser.parse_args(), []
    material = Material(options.data)
    for size in options.sizes:
        print(f"{time.strftime('%X')} {size:,} messages", file=sys.stderr)
        tour, everything = measure(material, size)
        tours.append(tour)
        (CACHE / "results").mkdir(exist_ok=True)
        (CACHE / "results" / f"interfaces-{size}.json").write_text(json.dumps(tour.times))
    slowest = {label: p50(times) for tour in tours for label, times in tour.times.items()}
    labels = sorted(slowest, key=slowest.get, reverse=True)
    headings = ["Call (`~` is the pair)", *(f"{size:,} messages, ms" for size in options.sizes)]
    print_table(headings, ([label, *(tour.cell(label) for tour in tours)] for label in labels))
    for label, failure in {k: v for tour in tours for k, v in tour.failures.items()}.items():
        print(f"{label} was refused: {failure}")
    timed = {label.split("`")[1] for label in labels}
    print(f"Not timed: {', '.join(name for name in everything if name not in timed) or 'nothing'}.")


if __name__ == "__main__":
    with as_keyboard_interrupt():
        main()
