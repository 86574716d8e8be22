"""The clusters of imported history, which had no live turn to plan them."""

from collections import deque
from collections.abc import Iterator, Sequence

from pixie.ei.empathy import empathise
from pixie.ei.history import UNFELT, History, emotion_history
from pixie.ei.labels import Labels
from pixie.ei.mood import TURNS as MOOD_TURNS
from pixie.ei.mood import mood_vector
from pixie.ei.past import PastTurn
from pixie.ei.plausibility import ei_arousal, plausible_mode
from pixie.ei.register import Register
from pixie.ei.vocabulary import Cluster, Role
from pixie.regulation.clusters import Situation
from pixie.regulation.replies import Message

# A live turn weighs a hundred, which is the dear part; the older ones seldom change the leader.
EMOTIONS_WEIGHED = 24

_CALM = Labels()


def clustered(messages: Sequence[Message]) -> Iterator[tuple[Message, Cluster]]:
    """Pair each reply with its planned cluster, or else with the one the emotion rules give.

    Memories and the style detected over several messages are left out of the replay.
    """
    last_unplanned = max((i for i, each in enumerate(messages) if _unplanned(each)), default=-1)
    character, cluster = _Character(), Situation().cluster
    for index, message in enumerate(messages):
        if _unplanned(message):
            cluster = character.situation().cluster_with(character.user)
        if index < last_unplanned:
            character.hear(message)
        yield message, message.cluster or cluster


def _unplanned(message: Message) -> bool:
    return message.role == Role.ASSISTANT and message.cluster is None


class _Character:
    def __init__(self) -> None:
        self.user = _CALM
        self.register = Register()
        self.recent: deque[PastTurn] = deque(maxlen=MOOD_TURNS)
        self.felt: deque[PastTurn] = deque(maxlen=EMOTIONS_WEIGHED)
        self.base: History = ()

    def hear(self, message: Message) -> None:
        labels = message.labels
        if message.role == Role.USER:
            self.user = labels
            self.register = self.register.towards(_register_of(labels))
            return
        self.recent.append(turn := PastTurn(Role.ASSISTANT, labels.emotion, labels.arousal))
        if labels.emotion not in UNFELT:
            self.felt.append(turn)
            self.base = emotion_history(self.felt, Role.ASSISTANT)

    def situation(self) -> Situation:
        history = empathise(self.base, self.user.emotion, self.user.arousal).history
        leader = history[0] if history else _CALM
        return Situation(
            emotion=leader.emotion,
            arousal=leader.arousal,
            vector=mood_vector(self.recent, Role.ASSISTANT).vector,
            depth=self.register.depth,
            closeness=self.register.closeness,
        )


def _register_of(labels: Labels) -> Register:
    stirred = ei_arousal(labels.arousal, labels.relationship_dynamic, labels.intent, labels.tone)
    mode = plausible_mode(labels.emotion, stirred, labels.mode)
    return Register.of(mode, labels.relationship_dynamic, labels.language_style)
