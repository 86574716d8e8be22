"""Do resolutions change what a real model writes?

Usage: python -m benchmarks.regulation.real_model CONVERSATION --url URL --model NAME --answers DIR
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import numpy as np
import ollama

from benchmarks.regulation.library import rows_of, temporary_pixie
from benchmarks.regulation.writer import Writer
from pixie import Pixie
from pixie.language.models import ensure_model
from pixie.regulation import surface
from pixie.regulation.resolution import Force
from pixie.settings import Settings
from pixie.store.jobs import Job
from pixie.text.words import words
from pixie.turn.chat import Chat
from tests.library import work_off

LEAD_IN = 25
SEED = "You are a warm, curious friend, and you chat in a few short sentences."


@dataclass
class Host:
    """Shows its model Pixie's prompt, the previous exchange and the new message."""

    chat: Chat
    writer: Writer
    previous: list[tuple[str, str]] = field(default_factory=list)

    def answer(self, row: dict, seed: int) -> tuple[str, str]:
        """Return the draft, and what `review` and one retry make of it.

        The talk goes on from the draft, so the two differ in nothing but the retry.
        """
        text, at = row["content"], row["created_at"]
        shown = [f"u{seed - 1}", f"a{seed - 1}"]
        turn = self.chat.listen(text, id=f"u{seed}", said_at=at, in_context=shown)
        messages = [("system", turn.prompt), *self.previous, ("user", text)]
        draft = final = self.writer.write(messages, seed)
        if retry := self.chat.review(turn, draft).retry:
            final = self.writer.write([*messages, ("assistant", draft), ("user", retry)], seed)
        self.chat.replied(turn.id, draft, id=f"a{seed}", said_at=at)
        self.previous = [("user", text), ("assistant", draft)]
        work_off(self.chat)
        return draft, final


def new_chat(pixie: Pixie, rows: Sequence[dict], *, regulated: bool) -> Chat:
    names = {row["role"]: row["name"] for row in rows}
    chat = pixie.pair("user", "regulated" if regulated else "unregulated")
    chat.character.configure(
        user_name=names["user"], character_name=names["assistant"], timezone="UTC"
    )
    chat.character.add_seed(SEED)
    for force in Force:
        chat.regulation.switch_force(force, on=regulated)
    return chat


def talk(host: Host, asked: Sequence[dict]) -> Iterator[tuple[str, str]]:
    for seed, row in enumerate(asked, 1):
        replies = host.answer(row, seed)
        if seed == LEAD_IN:
            work_off(host.chat, Job.REFLECT)
        if seed > LEAD_IN:
            yield replies


def tics(replies: Sequence[str]) -> Counter[tuple[str, str]]:
    """Count the replies that show each opening, each run of five words and a closing question."""
    said = [words(reply) for reply in replies]
    found = Counter(("opening", surface.opening(each)) for each in said)
    found.update(("phrase", " ".join(run)) for each in said for run in set(surface.runs(each)))
    found["closing question", ""] = sum(map(surface.ends_in_question, replies))
    return found


def commonest(found: Counter[tuple[str, str]]) -> list[tuple[str, str]]:
    ranked = sorted(found, key=lambda tic: (found[tic], tic))
    return sorted({kind: (kind, value) for kind, value in ranked}.values())


def report(pixie: Pixie, asked: Sequence[str], conditions: dict[str, Sequence[str]]) -> None:
    def vectors(texts: Sequence[str]) -> np.ndarray:
        return np.array([reading.vector for reading in pixie.services.encoder.read(list(texts))])

    messages, own = vectors(asked), np.eye(len(asked), dtype=bool)
    habits = commonest(tics(conditions["off"]))
    for name, replies in conditions.items():
        found, similarity = tics(replies), vectors(replies) @ messages.T
        print(f"{name}: {len(replies)} replies of {mean(len(words(r)) for r in replies):.0f} words")
        print("  the commonest tics when off:", {tic: found[tic] for tic in habits})
        opening = dict(habits)["opening"].split()
        print("  that opening anywhere:", sum(surface.contains(words(r), opening) for r in replies))
        print("  its own commonest tics:", {tic: found[tic] for tic in commonest(found)})
        print(
            f"  similarity to the message {similarity[own].mean():.2f}"
            f" (standard error {similarity[own].std(ddof=1) / len(asked) ** 0.5:.2f}),"
            f" shuffled {similarity[~own].mean():.2f}"
        )


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversation", type=Path, help="a file in Pixie's import format")
    parser.add_argument("--url", required=True, help="an Ollama server")
    parser.add_argument("--model", required=True)
    parser.add_argument("--answers", type=Path, required=True, help="a folder for the answers")
    parser.add_argument("--messages", type=int, default=60)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--read", action="store_true", help="print every reply")
    return parser.parse_args()


def main() -> None:
    options = parse()
    model = ensure_model(options.url, options.model, Settings().cache)
    writer = Writer(ollama.Client(options.url), model, options.answers, options.threads)
    rows = rows_of(options.conversation)
    asked = [row for row in rows if row["role"] == "user"][: LEAD_IN + options.messages]
    with temporary_pixie() as pixie:
        plain, regulated = (new_chat(pixie, rows, regulated=on) for on in (False, True))
        drafts, finals = zip(*talk(Host(regulated, writer), asked), strict=True)
        off = [draft for draft, _ in talk(Host(plain, writer), asked)]
        for each in regulated.regulation.resolutions():
            print(each.reason, [(str(c.step), c.strength, c.level) for c in each.history])
        texts = [row["content"] for row in asked[LEAD_IN:]]
        report(pixie, texts, {"off": off, "prompt": drafts, "review": finals})
    print("changed by a retry:", sum(map(str.__ne__, drafts, finals)))
    if options.read:
        for said in zip(texts, off, drafts, finals, strict=True):
            print("\nuser:   {!r}\noff:    {!r}\nprompt: {!r}\nreview: {!r}".format(*said))


if __name__ == "__main__":
    main()
