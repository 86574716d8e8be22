"""How experience bears on one message."""

from hashlib import blake2b
from typing import NamedTuple

from pixie.adaptation.axes import Axes, Shift
from pixie.adaptation.learning import Observation
from pixie.adaptation.modulations import Modulation, situation
from pixie.memory.thresholds import Thresholds
from pixie.store import messages
from pixie.store.database import Db
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.turn.mind import Mind
from pixie.turn.recent import Recent
from pixie.turn.subjects import Heard, Subjects

LOOK_BACK = 16  # messages, among which the user's last few are found


class Adapted(NamedTuple):
    axes: Axes
    fired: tuple[Modulation, ...]
    drift: bool


def adapt(mind: Mind, recent: Recent, message: Message, thresholds: Thresholds) -> Adapted:
    heard, subjects = Heard.of(message), recent.subjects
    around = subjects.situation(heard) if mind.outlook.modulations else ()
    axes, fired = mind.experience.apply(
        mind.outlook.setup.axes,
        situation([each.gist for each in around]),
        message.utterance.labels.signals,
    )
    return Adapted(axes, fired, subjects.drift(heard, thresholds).signals())


def observed(
    db: Db, pair: Pair, embedder: str, message_id: int, shift: Shift, by: str
) -> Observation | None:
    """Note a shift with what was being talked about at a message of the user's, if anything was.

    Some hosts never change the id of the conversation, so another day counts as another one.
    """
    *earlier, message = messages.latest(db, pair, LOOK_BACK, embedder, before=message_id + 1)
    if message.reading is None:
        return None
    subjects = Subjects()
    subjects.take(earlier)
    around = subjects.situation(Heard.of(message))
    if (vector := situation([each.gist for each in around])) is None:
        return None
    identity = f"{by}:{message.said_at.timestamp()}:{message.external_id}".encode()
    return Observation(
        blake2b(identity, digest_size=5).hexdigest(),
        message.id,
        f"{message.said_at.date()}:{message.conversation}",
        vector,
        shift,
        tuple(each.id for each in around),
    )
