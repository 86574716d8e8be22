"""Replay conversations live, on their own clock, and count what all jobs ask of the model.

Turns and jobs are the real ones, on a temporary database. A stand-in server answers, so this
shows the cost and nothing about quality.
"""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from freezegun import freeze_time
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from pixie import Pixie
from pixie.agents.runner import perform
from pixie.home import Home
from pixie.language.llm.record import Purpose
from pixie.store import pairs, usage
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.store.migrate import upgrade
from pixie.turn.chat import Chat
from pixie.worker.stack.lifecycle import servers_only
from tests.servers import isolated_settings
from tests.stand_in import MODEL, StandIn

TOKENIZER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
AFTERWARDS = timedelta(days=8)  # long enough for every weekly job


def replay(chat: Chat, rows: Sequence[Mapping[str, str]]) -> dict[Purpose, usage.Tally]:
    """`rows` are in Pixie's own import format."""
    services, turn = chat.path.services, None
    with services.database.connect() as db:
        pair_id = pairs.require(db, chat.key)
    with freeze_time(rows[0]["created_at"]) as clock:
        for row in rows:
            _work_until(chat, pair_id, datetime.fromisoformat(row["created_at"]), clock.move_to)
            if row["role"] == "user":
                turn = chat.listen(row["content"])
            elif turn:
                chat.replied(turn.id, row["content"])
                turn = None
            else:
                chat.spoke(row["content"])
        _work_until(chat, pair_id, datetime.now(UTC) + AFTERWARDS, clock.move_to)
    with services.database.connect() as db:
        return usage.tallies(db, pair_id)


def _work_until(chat: Chat, pair_id: int, end: datetime, move: Callable[[datetime], None]) -> None:
    services = chat.path.services
    query = "SELECT job, due_at, error FROM work WHERE pair_id = :pair AND due_at <= :end"
    while True:
        with services.database.connect() as db:
            rows = sql(db, query, pair=pair_id, end=end).all()
        if not rows:
            return move(end)
        if errors := [row.error for row in rows if row.error]:
            raise RuntimeError(errors[0])
        move(now := max(datetime.now(UTC), min(row.due_at for row in rows)))
        for row in rows:
            if row.due_at <= now:
                perform(services, Job(row.job), pair_id)


def _measure(pixie: Pixie, server: StandIn, path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    names = {row["role"]: row["name"] for row in rows}
    chat = pixie.pair(path.stem, "character")
    chat.character.configure(user_name=names["user"], character_name=names["assistant"])
    server.calls.clear()
    tallies, hundreds = replay(chat, rows), len(rows) / 100
    calls, tokens = len(server.calls) / hundreds, server.prompt_tokens / hundreds
    print(f"{path.stem}, for each 100 of {len(rows)} messages: {calls:.1f} calls, {tokens:.0f}")
    for purpose, tally in tallies.items():
        calls, tokens = tally.calls / hundreds, tally.prompt_tokens / hundreds
        print(f"  {purpose:15}{calls:4.1f} calls {tokens:6.0f} prompt tokens")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path, nargs="+")
    paths = parser.parse_args().conversations
    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()
    with (
        TemporaryDirectory() as home,
        StandIn(count=lambda text: len(tokenizer.encode(text).ids)) as server,
    ):
        chosen = {"model": MODEL, "ollama_url": server.url, "ollama_shared": False}
        settings = isolated_settings(home=home, **chosen)
        with servers_only(settings), Pixie(settings) as pixie:
            upgrade(Home(settings).database_url)
            for path in paths:
                _measure(pixie, server, path)


if __name__ == "__main__":
    main()
