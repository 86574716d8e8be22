"""Finding the stored conversation that a resent history belongs to, and the place in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pixie.turn.resent.lines import DISTINCTIVE, OPENING, Line, Stored, context_at
from pixie.turn.resent.threads import Thread, Threads

COMPARED = 100  # of a history's latest messages
_LONGEST_GAP = 12  # messages that were edited, deleted, forgotten or injected in one place
_PLACES = 20  # of the latest with the same words
_SKIPS = sorted(
    ((sent, kept) for sent in range(_LONGEST_GAP) for kept in range(_LONGEST_GAP - sent)),
    key=lambda skip: (sum(skip), abs(skip[0] - skip[1])),
)


@dataclass(frozen=True, slots=True)
class Alignment:
    """The history up to `sent` is the thread up to `kept`; both are exclusive."""

    thread: Thread
    sent: int
    kept: int
    matches: list[tuple[int, int]]  # places in the history and in the thread, latest first
    rooted: bool  # the thread began just where the history has its first message
    explained: int  # messages of the history

    @property
    def shared(self) -> list[Line]:
        return [self.thread.messages[kept].line for _, kept in self.matches]

    @property
    def rest(self) -> list[Stored]:
        return self.thread.messages[self.kept :]

    @property
    def rank(self) -> tuple[int, int, int]:
        """Of two that explain as much, the one that calls less into question is better."""
        first_sent, first_kept = self.matches[-1] if self.matches else (self.sent, self.kept)
        skipped = self.sent - first_sent + self.kept - first_kept - 2 * len(self.matches)
        later_exchanges = (len(self.thread.messages) - self.kept) // 2
        return self.explained, -skipped, -later_exchanges


def align(history: Sequence[Line], threads: Threads) -> Alignment | None:
    floor = max(len(history) - COMPARED, 0)
    best: Alignment | None = None
    for sent in range(len(history), max(len(history) - _LONGEST_GAP, 0), -1):
        for thread, kept in _ends(history, sent, threads):
            if best and best.rank >= (sent - floor, 0, 0):
                return best
            found = _trace(history, floor, thread, sent, kept)
            if _credible(found, history) and (best is None or found.rank > best.rank):
                best = found
    return best


def _ends(history: Sequence[Line], sent: int, threads: Threads) -> Iterator[tuple[Thread, int]]:
    for thread, message in reversed(threads.saying(history[sent - 1])[-_PLACES:]):
        if (place := thread.place(message)) is not None:
            yield thread, place + 1
    if sent < len(history) and (context := context_at(history, sent)) != OPENING:
        for thread in reversed(threads.begun_after.get(context, [])[-_PLACES:]):
            yield thread, 0


def _trace(history: Sequence[Line], floor: int, thread: Thread, sent: int, kept: int) -> Alignment:
    """Walk back through both, over the gaps."""
    messages, matches = thread.messages, []
    here, there = sent, kept
    while True:
        earlier = (
            (here - 1 - a, there - 1 - b)
            for a, b in _SKIPS
            if here - a > floor
            and there > b
            and history[here - 1 - a].digest == messages[there - 1 - b].line.digest
        )
        if (match := next(earlier, None)) is None:
            break
        matches.append(match)
        here, there = match
    rooted = there == 0 and messages[0].context == context_at(history, here)
    inherited = here - floor if rooted and messages[0].context != OPENING else 0
    # That an older chat once went on with the same words must not outweigh the chat at hand.
    echo = sent == len(history) and len(messages) - kept > 1
    return Alignment(thread, sent, kept, matches, rooted, len(matches) + inherited - echo)


def _credible(found: Alignment, history: Sequence[Line]) -> bool:
    """One short message in common, such as "ok", does not make two chats the same."""
    if found.rooted or len(found.matches) > 1:
        return True
    if found.sent == len(history):
        return False
    (line,) = found.shared
    ends_a_thread = found.sent == 1 and not line.by_user and not found.rest
    return ends_a_thread or len(line.text) >= DISTINCTIVE
