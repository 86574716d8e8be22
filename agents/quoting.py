"""What is worth keeping of a batch of messages, in the speakers' own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pixie.agents.run import Run
from pixie.ei.vocabulary import Role
from pixie.memory.extraction import conflicts, extract
from pixie.memory.short_term import KEEP_FROM, PROMOTE_FROM, character_rating
from pixie.memory.statement import Statement
from pixie.memory.thresholds import BUILT_IN
from pixie.store import contents, messages
from pixie.store.database import Db
from pixie.store.messages import Message

CONTEXT = 4  # messages before the one at hand
# The context of the context is read too, so that no result depends on where a batch begins.
LOOK_BACK = 2 * CONTEXT
# As far as the user's message can lift a remark of the character's: kept longer, but not for good.
MOST_BORROWED = 0.6


@dataclass(frozen=True, slots=True)
class Passage:
    """The mappings are by message."""

    batch: Sequence[Message]
    quotes: Mapping[int, Sequence[Statement]]
    answered: Mapping[int, float | None]  # the best rating in the user's message before a reply

    def weighed(self, message: Message, statement: Statement) -> Statement:
        """Weigh the character's statement by its arousal, and by what the user had said."""
        # Small talk does not become memorable by being an answer to something that is.
        if message.role is Role.USER or statement.rating < KEEP_FROM:
            return statement
        arousal = message.utterance.labels.arousal
        own, lifted = (
            character_rating(statement.rating, arousal=arousal, user_rating=rating)
            for rating in (None, self.answered[message.id])
        )
        rating = lifted if own >= PROMOTE_FROM else max(own, min(lifted, MOST_BORROWED))
        return replace(statement, rating=rating)


def read_passage(db: Db, run: Run, batch: Sequence[Message]) -> Passage:
    """A batch has gaps where a model has failed some messages and not others."""
    pair, embedder = run.pair, run.services.encoder.name
    said = [
        *messages.latest(db, pair, LOOK_BACK, embedder, before=batch[0].id),
        *messages.between(db, pair, embedder, batch[0].id, batch[-1].id),
    ]
    quotes: dict[int, list[Statement]] = {}
    answered: dict[int, float | None] = {}
    for place, message in enumerate(said):
        nearby = said[max(0, place - CONTEXT) : place]
        before = [other for other in nearby if other.conversation == message.conversation]
        found = extract(message.utterance, [other.utterance for other in before], pair.names)
        if found and message.turn_id:
            recalled = messages.recalled_for(db, pair, embedder, message.turn_id)
            found = [statement for statement in found if not _repeats(statement, recalled)]
        quotes[message.id] = found
        asked = [other.id for other in before if other.role is Role.USER and not message.impulse]
        ratings = (statement.rating for statement in quotes[asked[-1]]) if asked else ()
        answered[message.id] = max(ratings, default=None)
    # When a pair is digested again, what the user has corrected is there already.
    for key, standing in contents.standing_words(db, [message.id for message in batch]).items():
        quotes[key] = [one for one in quotes[key] if not any(one.text in t for t in standing)]
    return Passage(batch, quotes, answered)


def _repeats(statement: Statement, recalled: Sequence[Message]) -> bool:
    """Otherwise a memory would grow stronger by being recalled, and so be recalled the more."""
    readings = [message.reading for message in recalled if message.reading]
    return statement.vector is not None and any(
        vector @ statement.vector >= BUILT_IN.same_fact and not conflicts(text, statement.text)
        for each in readings
        for text, vector in (
            (each.text, each.vector),
            *zip(each.sentences, each.vectors, strict=True),
        )
    )
