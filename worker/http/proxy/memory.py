"""Pixie's side of one completion. Whatever fails here, the chat goes on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pixie.turn.chat import Chat, Turn
from pixie.turn.resent import Exchange
from pixie.worker.http.errors import log_failure
from pixie.worker.http.proxy.front_ends import Json, Talk, reply_in, talk_in


class Memory:
    def __init__(self, chat: Chat) -> None:
        self._exchange = Exchange(chat)
        self._names = {name.casefold() for name in chat.key}
        self._talk: Talk | None = None
        self.turn: Turn | None = None
        self.off = False

    @property
    def state(self) -> str:
        return "off" if self.off else "on" if self.turn else "skipped"

    def listen(self, messages: Sequence[Json]) -> None:
        with self._or_off():
            self._talk = talk_in(messages, self._names)
            if self._talk:
                self.turn = self._exchange.listen(self._talk.history)

    def replied(self, written: str) -> None:
        with self._or_off():
            if self.turn and self._talk and (text := reply_in(written, self._names)):
                self._exchange.replied(self.turn, self._whole(self.turn, self._talk, written, text))

    def close(self) -> None:
        if self._talk:
            with self._or_off():
                self._exchange.close()

    def _whole(self, turn: Turn, talk: Talk, written: str, text: str) -> str:
        """Join a continuation to its beginning. A prefill is the front end's, and is left out."""
        if not talk.begun or text.startswith(talk.begun):
            return text
        earlier = (line.text for line in self._exchange.earlier_replies(turn))
        if not (talk.continues or any(each.startswith(talk.begun) for each in earlier)):
            return text
        apart = written[0].isspace() or talk.begun[-1] in '.!?…*"”'
        return f"{talk.begun}{' ' * apart}{text}"

    @contextmanager
    def _or_off(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.off = True
            log_failure("Memory is off for a reply", error)
