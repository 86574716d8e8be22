"""Splitting a conversation that has drifted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import blake2b

from pixie.adaptation.handoff import MESSAGES, split
from pixie.errors import InvalidInput
from pixie.memory.extraction import extract
from pixie.store import log, messages
from pixie.store.adaptation import HANDOFFS, PAST_HANDOFFS, Handoff
from pixie.store.database import Db
from pixie.store.pairs import Pair
from pixie.turn.inputs import CONVERSATION, checked_id
from pixie.turn.part import Part

STEP = "handoff"
MOST_WAITING = 50  # each is loaded with the pair


@dataclass(frozen=True, slots=True)
class ThreadView:
    id: str
    conversation: str  # to pass to `listen` from now on
    subject: tuple[str, ...]
    key_turns: list[str]
    open_points: list[str]
    message_ids: list[str]
    archived: bool  # its checkpoint has been in a prompt


class Splitting(Part):
    def split(
        self, conversation: str = CONVERSATION, *, into: Sequence[str] | None = None
    ) -> list[ThreadView]:
        """Checkpoint a conversation as two threads: the other one, then the current one.

        `into` names the two conversations in which they continue. Repeating a call, with nothing
        said in between, changes nothing.
        """
        name = checked_id(conversation, "conversation's id")
        chosen = None if into is None else _two_names(into)
        with self._changing_outlook() as (db, pair):
            handoffs = _handoffs(db, pair, self.path.services.encoder.name, name, chosen)
            new = [each for each in handoffs if not PAST_HANDOFFS.get(db, pair.id, each.id)]
            taken = {each.conversation for each in new}
            others = [h for h in HANDOFFS.load(db, pair.id) if h.conversation not in taken]
            others.sort(key=lambda each: each.checkpoint.message_ids[-1])
            HANDOFFS.replace(db, pair.id, [*others, *new][-MOST_WAITING:])
            log.write(db, pair.id, [_logged(each) for each in new])
            return _views(db, pair, {each: each not in new for each in handoffs})

    def threads(self) -> list[ThreadView]:
        """Return the threads of all splits, those that have not begun first."""
        with self._reading() as (db, pair):
            waiting, past = HANDOFFS.load(db, pair.id), PAST_HANDOFFS.load(db, pair.id)
            return _views(db, pair, dict.fromkeys(waiting, False) | dict.fromkeys(past, True))


def _two_names(into: object) -> list[str]:
    given = into if isinstance(into, list | tuple) else ()
    names = [checked_id(each, "conversation's id") for each in given[:3]]
    if len(names) != 2 or names[0] == names[1]:
        raise InvalidInput("Name two different conversations to split into, or none.")
    return names


def _handoffs(
    db: Db, pair: Pair, embedder: str, conversation: str, names: Sequence[str] | None
) -> list[Handoff]:
    found = [
        m for m in messages.of_conversation(db, pair, embedder, conversation, MESSAGES) if m.reading
    ]
    said = [message.utterance for message in found]
    # Without context, no statement borrows words from the other thread.
    statements = [statement for each in said for statement in extract(each, [], pair.names)]
    if (checkpoints := split(said, statements)) is None:
        raise InvalidInput(
            "Too little was said to split this conversation. It takes two turns with a subject."
        )
    moment = (conversation, found[-1].external_id, names)
    ids = [blake2b(ascii((moment, side)).encode(), digest_size=5).hexdigest() for side in (0, 1)]
    return list(map(Handoff, ids, names or [f"thread-{key}" for key in ids], checkpoints))


def _logged(handoff: Handoff) -> log.Row:
    checkpoint = handoff.checkpoint
    content = {"messages": len(checkpoint.message_ids), "open_points": len(checkpoint.open_points)}
    now = datetime.now(UTC)
    return log.Row(now, handoff.id, STEP, log.Kind.DB_WRITE, log.Source.BACKGROUND, content)


def _views(db: Db, pair: Pair, archived: Mapping[Handoff, bool]) -> list[ThreadView]:
    cited = [key for each in archived for key in each.checkpoint.message_ids]
    ids = messages.external_ids(db, pair.id, cited)
    return [
        ThreadView(
            each.id,
            each.conversation,
            each.checkpoint.subject,
            [quote.text for quote in each.checkpoint.key_quotes],
            [quote.text for quote in each.checkpoint.open_points],
            [ids[key] for key in each.checkpoint.message_ids],
            archived[each],
        )
        for each in archived
    ]
