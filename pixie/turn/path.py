"""The turn path. It calls no language model, waits for no job, and needs only the database."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import takewhile
from typing import TypeVar

from pixie.ei import turn as ei
from pixie.ei.given import overlay
from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput, NotFound, Unavailable
from pixie.regulation.corrections import CORRECTING
from pixie.regulation.review import Review, review
from pixie.store import log, messages, pairs
from pixie.store.messages import Message, Stance
from pixie.store.pairs import PairKey
from pixie.text.clean import MAX_ID
from pixie.text.reading import Reading
from pixie.turn import decisions, raising
from pixie.turn.adapted import adapt
from pixie.turn.corrections import apply_correction
from pixie.turn.hits import Hit, direct_hit
from pixie.turn.inputs import Incoming
from pixie.turn.mind import Mind
from pixie.turn.minds import Minds
from pixie.turn.result import Reply, Turn
from pixie.turn.services import Services
from pixie.turn.thinking import Moment, character_at, think

T = TypeVar("T")
LONGEST_REPLY_ID = MAX_ID + 9
_TRIES = 5
_NO_SUCH_TURN = "This pair has no turn with that id. Pass `turn.id` from `listen`."


def reply_id(turn_id: str, text: str) -> str:
    """The same reply reported twice is one message; another one to the same turn is a second."""
    return f"{turn_id}:{blake2b(text.encode(), digest_size=4).hexdigest()}"


class _Raced(Exception):
    """Another process stored this message, or erased the pair, since the mind was read."""


def _corrects(message: Message) -> bool:
    return not CORRECTING.isdisjoint(message.utterance.labels.signals)


def _explained(mind: Mind, moment: Moment, turn: Turn, stance: Stance) -> list[log.Row]:
    at = moment.message.felt_at
    examples = {
        each.id: [mind.said[key].external_id for key in each.examples]
        for each in moment.adapted.fired
    }
    return [
        *decisions.of_turn(turn, moment.message, at),
        *decisions.of_adaptation(turn, stance, examples, at),
    ]


class TurnPath:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.minds = Minds(services)

    def listen(
        self,
        key: PairKey,
        incoming: Incoming,
        conversation: str,
        strategy: str | None,
        in_context: Collection[str],
    ) -> Turn:
        read = self.services.start_reading(incoming.text)
        self.services.markers.turn_began(key)

        def step(mind: Mind) -> Turn:
            mind.index.foresee(incoming.text)
            reading = read.result()
            message = self._message(mind, incoming, reading, Role.USER, conversation)
            skip = {mind.keys[each] for each in in_context if each in mind.keys}
            recent = mind.recent
            if known := self._known(mind, message):
                message = replace(known, reading=reading, labels=known.labels or message.labels)
                recent = recent.before(known.id)
                skip.update(takewhile(known.id.__le__, reversed(mind.said)))
            adapted = adapt(mind, recent, message, self.services.thresholds)
            cue = self.services.embedders.cue(mind.pair.embedder, reading)
            moment = Moment(message, cue, recent, mind.outlook, skip, strategy, adapted)
            return self._replay(mind, moment) if known else self._listen(mind, moment)

        return self._with_mind(key, step)

    def _listen(self, mind: Mind, moment: Moment) -> Turn:
        if _corrects(moment.message) or raising.may_raise(moment):
            return self._listen_and_change(mind, moment)
        turn, stance = think(mind, moment)
        message = replace(moment.message, stance=stance)
        self._store(mind, message, _explained(mind, moment, turn, stance))
        return turn

    def _replay(self, mind: Mind, moment: Moment) -> Turn:
        """Answer a repeated call as the first was answered, and store nothing."""
        if (stance := moment.message.stance) and (stance.asked or stance.handoff):
            with self.services.database.connect() as db:
                moment = raising.as_raised(db, mind.pair, moment, stance)
        return think(mind, moment)[0]

    def _listen_and_change(self, mind: Mind, moment: Moment) -> Turn:
        """The message is stored first: a correction cites it, and it takes the pair's lock."""
        services, at = self.services, moment.message.felt_at
        with services.database.transaction() as db:
            now = datetime.now(UTC)
            stored = messages.add(db, mind.pair.id, moment.message, services.encoder.name, (), now)
            if stored is None:
                raise _Raced
            message, correction = stored[0], None
            if _corrects(message):
                language = moment.recent.language(message.text)
                correction, outlook = apply_correction(db, mind, message, language, at)
                moment = replace(moment, outlook=outlook, corrections=correction.lines)
            else:
                moment = raising.with_question(db, services, mind.pair, moment)
            moment = raising.with_handoff(db, mind.pair, moment)
            turn, stance = think(mind, moment)
            messages.set_stance(db, message.id, stance)
            rows = [decisions.of_correction(turn, correction, at)] if correction else []
            log.write_if_possible(
                db, mind.pair.id, [*rows, *_explained(mind, moment, turn, stance)]
            )
        return turn

    def replied(self, key: PairKey, turn_id: str, incoming: Incoming) -> Reply:
        self.services.markers.turn_ended(key)
        read = self.services.start_reading(incoming.text)

        def step(mind: Mind) -> Reply:
            if (asked := self._find(mind, turn_id)) is None:
                raise NotFound(_NO_SUCH_TURN)
            reply = self._message(mind, incoming, read.result(), Role.ASSISTANT, asked.conversation)
            return self._reply(mind, replace(reply, turn_id=turn_id, stance=asked.stance))

        return self._with_mind(key, step, create=False)

    def spoke(self, key: PairKey, incoming: Incoming, conversation: str) -> Reply:
        read = self.services.start_reading(incoming.text)

        def step(mind: Mind) -> Reply:
            said = self._message(mind, incoming, read.result(), Role.ASSISTANT, conversation)
            return self._reply(mind, replace(said, impulse=True, stance=mind.recent.stance))

        return self._with_mind(key, step)

    def _reply(self, mind: Mind, reply: Message) -> Reply:
        labels = reply.utterance.labels
        if known := self._known(mind, reply):
            return Reply(known.external_id, known.labels or labels)
        if reply.stance:
            before = character_at(reply.stance, mind.outlook)
            turns = mind.recent.turns(reply.said_at)
            if reply.impulse:
                before = ei.before_reply(before, before.emotion, turns, ei.EventSource.CHARACTER)
            after = ei.after_reply(before, labels, reply.text, turns)
            stance = replace(reply.stance, emotion=after.emotion, register=after.register)
            reply = replace(reply, stance=stance)
        self._store(mind, reply, decisions.of_reply(reply, reply.felt_at))
        return Reply(reply.external_id, labels)

    def recall(self, key: PairKey, question: str, k: int) -> list[Hit]:
        read = self.services.start_reading(question)
        with self.minds.open(key) as mind:
            if mind is None:
                return []
            mind.index.foresee(question)
            cue = self.services.embedders.cue(mind.pair.embedder, read.result())
            matches = mind.index.search(cue, k=k, now=datetime.now(mind.pair.zone))
            return [direct_hit(mind, match) for match in matches]

    def review(self, key: PairKey, turn_id: str, draft: str) -> Review:
        reading = self.services.encoder.read([draft])[0]
        labels = self.services.perceiver.perceive(reading, Role.ASSISTANT)

        def step(mind: Mind) -> Review:
            asked = self._find(mind, turn_id)
            if asked is None or asked.stance is None:
                raise NotFound(_NO_SUCH_TURN)
            rules = mind.outlook.resolutions, mind.outlook.directives
            language = mind.recent.language()
            return review(draft, asked.stance.plan, *rules, language=language, labels=labels)

        return self._with_mind(key, step, create=False)

    def _with_mind(self, key: PairKey, step: Callable[[Mind], T], *, create: bool = True) -> T:
        for _ in range(_TRIES):
            with suppress(_Raced), self.minds.open(key) as mind:
                if mind is not None:
                    return step(mind)
                if not create:
                    raise NotFound(_NO_SUCH_TURN)
                with self.services.database.connect() as db:
                    pairs.ensure(db, key)
        raise Unavailable("Other processes keep changing this pair. Nothing was stored; try again.")

    def _message(
        self, mind: Mind, incoming: Incoming, reading: Reading, role: Role, conversation: str
    ) -> Message:
        said_at = mind.pair.local(incoming.said_at)
        labels = overlay(self.services.perceiver.perceive(reading, role), incoming.given)
        return Message(
            incoming.id,
            conversation,
            role,
            incoming.text,
            said_at,
            felt_at=min(said_at.astimezone(UTC), datetime.now(UTC)),
            given=incoming.given,
            labels=labels,
            reading=reading,
        )

    def _find(self, mind: Mind, external_id: str) -> Message | None:
        if (key := mind.keys.get(external_id)) is None:
            return None
        if recent := mind.recent.find(key):
            return recent
        with self.services.database.connect() as db:
            return next(iter(messages.by_ids(db, mind.pair, [key])), None)

    def _known(self, mind: Mind, message: Message) -> Message | None:
        known = self._find(mind, message.external_id)
        if known and (known.text, known.role) != (message.text, message.role):
            raise InvalidInput(
                "This id already belongs to another message of the pair. "
                "Give the new one an id of its own, or forget the old one first."
            )
        return known

    def _store(self, mind: Mind, message: Message, rows: Sequence[log.Row]) -> None:
        embedder, now = self.services.encoder.name, datetime.now(UTC)
        with self.services.database.connect() as db:
            stored = messages.add(db, mind.pair.id, message, embedder, rows, now)
        if stored is None:
            raise _Raced
        mind.just_stored = stored
