"""Measure which cold memories return: `python -m benchmarks.adaptation.reactivation DATA`.

Each history has one LoCoMo conversation as its background. Its first third has gone cold, and holds
early remarks on twelve planted subjects, four of which return. A history is measured in two ways:

- Imported, through the jobs and PostgreSQL. It spans 540 days, and the subjects return in its last
  week.
- Live, by the rules alone. The subjects return at any time, and every twenty entries are scanned.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import typer

from benchmarks.adaptation.material import background, locomo, subjects_in
from pixie import Pixie
from pixie.adaptation.reactivation import SCAN_AT, scan
from pixie.memory.statement import Names
from pixie.store.migrate import upgrade
from pixie.worker.stack.lifecycle import servers_only
from tests.library import import_file, new_chat, work_off, write_history
from tests.servers import isolated_settings
from training.subjects import History, Layout, Said, Session, Subject, plant, read_for_subject

TUNING = ("subjects", "more_subjects", "oblique_subjects", "varied_subjects")
HELD_OUT = ("held_out_subjects", "more_held_out_subjects")
PLANTED = 12
RETURNING = 4
LAST_WEEK = (5, 3, 0)  # days ago

Fate = tuple[Said, Said | None]  # a cold memory's message, and the one that called it back


class Plot(NamedTuple):
    old: list[Session]
    new: list[Session]
    returning: list[Subject]


def plot(talk: list[Session], subjects: list[Subject], layout: Layout, dice, last: int) -> Plot:
    """The subjects return in the `last` sessions, or in any for 0."""
    sessions, planted = list(map(list, talk)), dice.sample(subjects, PLANTED)
    old, new = sessions[: len(sessions) // 3], sessions[len(sessions) // 3 :]
    for subject in planted:
        plant(old, subject.early, layout, dice)
    for subject in planted[:RETURNING]:
        plant(new[-last:], subject.late, layout.on_return, dice)
    return Plot(old, new, planted[:RETURNING])


def live(story: Plot, dice: random.Random) -> list[Fate]:
    cold, staged, said = History.of(story.old, story.new, dice)
    callers: dict[int, Said] = {}
    for start in range(0, len(staged), SCAN_AT):
        still = [node for node in cold if node.id not in callers]
        earlier = staged[max(0, start - SCAN_AT) : start]
        for found in scan(staged[start : start + SCAN_AT], still, read_for_subject, earlier):
            callers[found.node_id] = said[found.cluster[0]]
    return [(said[node.id], callers.get(node.id)) for node in cold]


def imported(story: Plot, pixie: Pixie, names: Names) -> list[Fate]:
    chat = new_chat(pixie)
    chat.character.configure(user_name=names.user, character_name=names.character)
    between = np.linspace(300, 20, len(story.new) - len(LAST_WEEK))
    days = [*np.linspace(540, 320, len(story.old)), *between, *LAST_WEEK]
    timed = [
        (d, said) for d, each in zip(days, story.old + story.new, strict=True) for said in each
    ]
    lines = [(day, said.message.role, said.message.reading.text) for day, said in timed]
    import_file(chat, write_history(chat.path.services.home.path / "history.jsonl", lines))
    work_off(chat)
    said = {f"m{number}": each for number, (_, each) in enumerate(timed)}
    back = chat.adaptation.returned().found
    cold = (each for each in chat.views.memories() if each.state == "cold")
    return [
        *((said[each.memory.message_ids[0]], said[each.called_by[0]]) for each in back),
        *((said[each.message_ids[0]], None) for each in cold),
    ]


def outcomes(story: Plot, fates: list[Fate]) -> Iterator[tuple[str, bool]]:
    for said, caller in fates:
        if said.subject in story.returning:
            yield "1. memories on a returning subject", bool(caller)
            continue
        by_subject = bool(caller) and caller.subject in story.returning
        yield "2. other memories, woken by a returning subject", by_subject
        if said.subject:
            yield "3. memories on an absent subject, woken by anything", bool(caller)
        else:
            yield "4. the background's memories, woken by anything", bool(caller)


def report(data: Path, sets: list[list[Subject]], layout: Layout, seeds: int, pixie=None) -> None:
    results = defaultdict(list)
    for chat, talk in zip(locomo(data), background(data), strict=True):
        for seed in range(seeds):
            dice = random.Random(f"{chat.names.character}{seed}")
            story = plot(talk, sets[seed % len(sets)], layout, dice, len(LAST_WEEK) if pixie else 0)
            fates = imported(story, pixie, chat.names) if pixie else live(story, dice)
            for name, outcome in outcomes(story, fates):
                results[name].append(outcome)
    print(f"  {'imported' if pixie else 'live'}, {layout}")
    for name, values in sorted(results.items()):
        print(f"    {name}: {fmean(values):.1%} of {len(values)}")


def main(data: Path, held_out: bool = True, seeds: int = 12) -> None:
    sets = [subjects_in(name) for name in (HELD_OUT if held_out else TUNING)]
    for layout in Layout:
        report(data, sets, layout, seeds)
    with TemporaryDirectory(prefix="pixie-") as home:
        settings = isolated_settings(home=home)
        with servers_only(settings), Pixie(settings) as pixie:
            upgrade(pixie.services.home.database_url)
            report(data, sets, Layout.TOGETHER, seeds, pixie)


if __name__ == "__main__":
    typer.run(main)
