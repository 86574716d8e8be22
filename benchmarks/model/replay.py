"""Replay a conversation on its own clock through the jobs, and count what the model costs.

Memory is simplified: each statement is an entry, and a node if its rating promotes it at once.
Without --url the stand-in server answers, which shows the cost and nothing about quality.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from benchmarks.model.recorded import Bill, model_from, parser
from benchmarks.model.talk import batches, read_talk
from pixie.ei.vocabulary import Role
from pixie.language.encoder import Encoder, load_encoder
from pixie.language.llm.behaviours import TURNS_A_CALL, Exchange, find_behaviours
from pixie.language.llm.budget import affordable
from pixie.language.llm.client import Job, LanguageModel
from pixie.language.llm.condensing import condense
from pixie.language.llm.profiles import word_profiles
from pixie.memory.extraction import extract
from pixie.memory.profiles.change import changed_enough, fingerprint
from pixie.memory.profiles.material import Counts, Entry, Facet, Material, Node, Turn
from pixie.memory.short_term import PROMOTE_FROM
from pixie.memory.statement import Names, Statement, Utterance
from pixie.settings import Settings
from pixie.text.languages import language_of
from tests.stand_in import MODEL, StandIn

ALL = [(role, facet) for role in Role for facet in Facet]


@dataclass
class Mind:
    names: Names
    talk: list[Utterance] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    marks: dict[tuple[Role, Facet], list[str]] = field(default_factory=dict)
    unread: list[Exchange] = field(default_factory=list)

    def material(self, role: Role) -> Material:
        own = [utterance for utterance in self.talk if utterance.role is role]
        said = [s for s in self.statements if self.talk[s.message_id].role is role]
        now = self.talk[-1].said_at
        return Material(
            role,
            self.names,
            language_of(" ".join(utterance.reading.text for utterance in self.talk[:50])),
            nodes=[
                Node(**self._memory(s), absolute=3 + s.rating, decayed=3 + s.rating)
                for s in said
                if s.rating >= PROMOTE_FROM
            ],
            entries=[
                Entry(**self._memory(s), salience=s.rating, age=now - self._when(s)) for s in said
            ],
            turns=[Turn(u.id, u.reading.text, u.labels) for u in own],
            counts=Counts.of([utterance.labels for utterance in own]),
        )

    def _when(self, statement: Statement) -> datetime:
        return self.talk[statement.message_id].said_at

    def _memory(self, statement: Statement) -> dict:
        kept = ("text", "subject", "kind", "dimension", "topics", "entities", "vector")
        return {name: getattr(statement, name) for name in kept} | {
            "message_ids": (statement.message_id,),
            "labels": self.talk[statement.message_id].labels,
            "said_at": self._when(statement),
        }


def live(model: LanguageModel, encoder: Encoder, talk: Sequence[Utterance], mind: Mind, bill: Bill):
    for batch in batches(talk):
        for result in condense(model, encoder, batch, mind.names):
            mind.statements += [*result.written, *result.quoted]
        mind.talk += batch
        mind.unread += [
            Exchange(b.id, a.reading.text, a.labels, b.reading.text, b.labels)
            for a, b in pairwise(batch)
            if b.role is Role.ASSISTANT and any(s.message_id == b.id for s in mind.statements)
        ]
        actors = {role: mind.material(role) for role in Role}
        if len(mind.unread) >= TURNS_A_CALL and affordable(
            Job.BEHAVIOURS, bill.by_job, len(mind.talk)
        ):
            turns, mind.unread = mind.unread[:TURNS_A_CALL], mind.unread[TURNS_A_CALL:]
            find_behaviours(model, turns, Role.ASSISTANT, mind.names, actors[Role.USER].language)
        due = [(r, f) for r, f in ALL if changed_enough(f, mind.marks.get((r, f), []), actors[r])]
        if affordable(Job.PROFILES, bill.by_job, len(mind.talk)):
            word_profiles(model, encoder, *actors.values(), due)
            mind.marks |= {(r, f): fingerprint(f, actors[r]) for r, f in due}


def portray(model: LanguageModel, encoder: Encoder, talk: list[Utterance], mind: Mind) -> None:
    mind.talk = talk
    for n, utterance in enumerate(talk):
        mind.statements += extract(utterance, talk[max(n - 4, 0) : n], mind.names)
    for worded in word_profiles(model, encoder, *map(mind.material, Role), ALL):
        text = worded.profile.text if worded.profile else f"({worded.refusal or 'no material'})"
        print(f"{worded.role} {worded.facet}, {worded.dropped} notes dropped: {text}")


def main() -> None:
    arguments = parser(__doc__, required=False)
    arguments.add_argument("conversation", type=Path)
    arguments.add_argument("--messages", type=int)
    arguments.add_argument("--profiles", action="store_true", help="only word the ten profiles")
    options, bill, encoder = arguments.parse_args(), Bill(), load_encoder(Settings().cache)
    talk, names = read_talk(options.conversation, encoder, slice(options.messages))
    with StandIn() as server:
        stand_in = LanguageModel(server.url, MODEL, on_usage=bill.add)
        model = model_from(options, bill) if options.url else stand_in
        if options.profiles:
            portray(model, encoder, talk, Mind(names))
        else:
            live(model, encoder, talk, Mind(names), bill)
    print(f"For each 100 of {len(talk)} messages:")
    bill.show(100 / len(talk))


if __name__ == "__main__":
    main()
