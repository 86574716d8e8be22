"""Show what a running stack's model has made of an imported LoCoMo conversation.

Prints each statement of the model's beside its source, the profiles, and evidence recall@10 with
and without the model. Only questions whose evidence is in the file count.
"""

import argparse
import json
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from pixie import Pixie
from pixie.home import Home
from pixie.memory.node import RULES
from pixie.store.migrate import upgrade
from pixie.turn.chat import Chat
from pixie.worker.stack.lifecycle import servers_only
from tests.library import import_file, work_off
from tests.servers import isolated_settings


def _records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _show(chat: Chat, said: dict[str, dict]) -> None:
    for memory in {each.id: each for each in chat.views.memories()}.values():
        if memory.written_by != RULES:
            message = said[memory.message_ids[0]]
            print(f"{message['name']}: {message['content']}\n    {memory.subject}: {memory.text}")
    for actor, profiles in chat.views.profiles().items():
        for facet, profile in profiles.items():
            print(f"{actor} {facet}, by {profile.written_by}: {profile.text}")


def _recall(chat: Chat, questions: list[dict]) -> float:
    def found(question: dict) -> float:
        hits = {key for hit in chat.recall(question["question"], k=10) for key in hit.message_ids}
        return mean(key in hits for key in question["evidence"])

    return mean(map(found, questions))


def _recall_without_a_model(chat: Chat, conversation: Path, questions: list[dict]) -> float:
    with TemporaryDirectory() as home:
        settings = isolated_settings(home=home)
        with servers_only(settings), Pixie(settings) as pixie:
            upgrade(Home(settings).database_url)
            import_file(plain := pixie.pair(*chat.key), conversation)
            work_off(plain)
            return _recall(plain, questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("conversation", "questions"):
        parser.add_argument(name, type=Path)
    for name in ("--user", "--character"):
        parser.add_argument(name, required=True)
    options = parser.parse_args()
    said = {message["id"]: message for message in _records(options.conversation)}
    questions = [q for q in _records(options.questions) if said.keys() >= set(q["evidence"])]
    with Pixie() as pixie:
        chat = pixie.pair(options.user, options.character)
        _show(chat, said)
        without = _recall_without_a_model(chat, options.conversation, questions)
        print(f"{len(questions)} questions: {_recall(chat, questions):.3f}, without {without:.3f}")


if __name__ == "__main__":
    main()
