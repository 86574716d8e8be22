"""What a Python host uses."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Mapping
from datetime import datetime
from typing import Any, Concatenate, ParamSpec, Self, TypeVar
from uuid import uuid4

from pixie.regulation.review import Review
from pixie.settings import Settings
from pixie.turn.adapting import Adapting
from pixie.turn.character import CharacterSetup
from pixie.turn.data import Data
from pixie.turn.hits import Hit
from pixie.turn.inputs import (
    CONVERSATION,
    Incoming,
    checked_count,
    checked_id,
    checked_pair,
    checked_text,
)
from pixie.turn.part import Part
from pixie.turn.path import LONGEST_REPLY_ID, TurnPath, reply_id
from pixie.turn.pipeline import PIPELINE_SEARCH_TOOL, PipelineLog
from pixie.turn.regulating import Regulating
from pixie.turn.result import Reply, Turn
from pixie.turn.services import Services
from pixie.turn.views import Views

__all__ = ["PIPELINE_SEARCH_TOOL", "Chat", "Hit", "Pixie", "Reply", "Turn"]

P = ParamSpec("P")
T = TypeVar("T")

Time = datetime | str | None
Given = Mapping[str, Any] | None


def _in_a_thread(
    call: Callable[Concatenate["Chat", P], T],
) -> Callable[Concatenate["Chat", P], Coroutine[Any, Any, T]]:
    async def awaitable(chat: "Chat", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(call, chat, *args, **kwargs)

    awaitable.__doc__ = f"`{call.__name__}` for asyncio programs."
    return awaitable


def _conversation(name: str | None) -> str:
    return CONVERSATION if name is None else checked_id(name, "conversation's id")


def _id(given: str | None) -> str:
    return uuid4().hex if given is None else checked_id(given, "message's id")


class Chat(Part):
    """One user with one character. It holds no state, and making one costs nothing."""

    def listen(
        self,
        text: str,
        *,
        id: str | None = None,
        conversation: str | None = None,
        said_at: Time = None,
        labels: Given = None,
        strategy: str | None = None,
        in_context: Collection[str] = (),
    ) -> Turn:
        """Store what the user said, and return the prompt for the reply.

        `in_context` names messages that the host shows its model anyway, which need no recalling.
        """
        incoming = Incoming.checked(_id(id), text, said_at, labels)
        return self.path.listen(
            self.key, incoming, _conversation(conversation), strategy, in_context
        )

    def replied(
        self,
        turn_id: str,
        text: str,
        *,
        id: str | None = None,
        said_at: Time = None,
        labels: Given = None,
    ) -> Reply:
        """Store the reply as the user saw it."""
        turn_id = checked_id(turn_id, "turn's id", LONGEST_REPLY_ID)
        own_id = reply_id(turn_id, checked_text(text)) if id is None else _id(id)
        return self.path.replied(self.key, turn_id, Incoming.checked(own_id, text, said_at, labels))

    def spoke(
        self,
        text: str,
        *,
        id: str | None = None,
        conversation: str | None = None,
        said_at: Time = None,
        labels: Given = None,
    ) -> Reply:
        """Store what the character said on its own impulse."""
        incoming = Incoming.checked(_id(id), text, said_at, labels)
        return self.path.spoke(self.key, incoming, _conversation(conversation))

    def recall(self, question: str, k: int = 10) -> list[Hit]:
        """Return the messages that best answer a question, however long ago they were said."""
        return self.path.recall(self.key, checked_text(question, "question"), checked_count(k, "k"))

    def review(self, turn: Turn | str, draft: str) -> Review:
        """List the resolutions and directives that a draft breaks. Nothing is stored."""
        turn_id = turn.id if isinstance(turn, Turn) else checked_id(turn, "turn's id")
        return self.path.review(self.key, turn_id, checked_text(draft, "draft"))

    def pipeline_search(self, query: str, period: str | None = None) -> str:
        """Answer a call of `PIPELINE_SEARCH_TOOL`."""
        return "\n".join(map(str, self.log.search(query, period)))

    alisten = _in_a_thread(listen)
    areplied = _in_a_thread(replied)
    aspoke = _in_a_thread(spoke)
    arecall = _in_a_thread(recall)
    areview = _in_a_thread(review)

    @property
    def adaptation(self) -> Adapting:
        return Adapting(self.path, self.key)

    @property
    def character(self) -> CharacterSetup:
        return CharacterSetup(self.path, self.key)

    @property
    def data(self) -> Data:
        return Data(self.path, self.key)

    @property
    def log(self) -> PipelineLog:
        return PipelineLog(self.path, self.key)

    @property
    def regulation(self) -> Regulating:
        return Regulating(self.path, self.key)

    @property
    def views(self) -> Views:
        return Views(self.path, self.key)


class Pixie:
    """Safe to share between threads. After a fork, make a new one."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.services = Services(settings or Settings.load())
        self._path = TurnPath(self.services)

    def pair(self, user: str, character: str) -> Chat:
        return Chat(self._path, checked_pair(user, character))

    def close(self) -> None:
        self.services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
