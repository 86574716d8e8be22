"""Recall in live talk, where nobody asked and silence is often the right answer."""

import math
from dataclasses import replace
from datetime import datetime

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.query import Query
from pixie.memory.recall.ranking import Ranking
from pixie.memory.recall.rows import Indices
from pixie.memory.recall.transcript import PAUSE, TAIL_LENGTH, Said
from pixie.memory.recall.wording import FIRST_PERSON, SECOND_PERSON, Wording
from pixie.text.reading import Reading

# Closeness that other evidence makes up for.
WORD_SUPPORT = 0.2  # a shared rare word
NAME_SUPPORT = 0.2  # more, if that word is a name
COVERAGE_SUPPORT = 0.2  # all of the message's words

AS_AN_ANSWER = 0.75  # the share of a question's closeness that its answer inherits
ANCHOR_SIZE = 100  # messages, among which the anchor threshold is the bar
WHEN_ASKED = 0.8  # of the bar, for a personal question: there, silence looks like forgetting
ASKED_BEFORE = 0.75  # the closeness at which an earlier question is the same question
BEHIND = 3.0  # a score this far below the best is an also-ran
_SHORT = 3  # words with content; a longer message names its own subject
_POINTS_BACK = frozenset(
    """he him his hes she her hers shes they them their it its that there mine yours
    er ihn ihm sein seine seinen sie ihr ihre ihren dort da davon dazu damit darüber""".split()
)
_GERMAN_ARTICLES = frozenset(("der", "die", "das"))
_CONTINUES = ("and", "und", "what about", "how about")


def with_context(
    query: Query, message: Reading, corpus: Corpus, conversation: str, now: datetime
) -> Query | None:
    """Return what a message is after, given the turns before it; None if it is after nothing."""
    if not query.speaker and not query.addresses_both:
        query = replace(query, speaker=Role.USER)
    if not query.asks:
        query = replace(query, dates=())  # "I am tired today" does not ask about today
    earlier = _earlier(corpus, conversation, message, now)
    if earlier and _is_follow_up(query):
        return _following(query, earlier, corpus)
    return None if query.is_small_talk else query


def worth_saying(ranking: Ranking, query: Query, corpus: Corpus) -> Indices:
    """Return the places of the candidates that tell something and clearly bear on the query."""
    messages = corpus.transcript.take(ranking.rows)
    support = (
        WORD_SUPPORT * np.sqrt(np.minimum(ranking.words, 2))  # a frequent subject is one still
        + NAME_SUPPORT * np.minimum(ranking.names, 1)
        + COVERAGE_SUPPORT * ranking.coverage
    )
    meaning = np.maximum(ranking.meaning, ranking.answer * AS_AN_ANSWER)
    bears = meaning + support >= _bar(query, corpus)
    bears &= ~messages["small_talk"] | (ranking.answer * AS_AN_ANSWER > ranking.meaning + 0.5)
    if query.asks and query.dates and not query.has_subject:
        bears = (ranking.timeliness >= 1) & ~messages["small_talk"]
    bears &= messages["asks"] < 1
    if query.speaker is Role.USER and (bears & messages["by_user"]).any():
        # When this was asked before, the character answered from a memory that may be stale.
        bears &= messages["by_user"] | (ranking.answer < ASKED_BEFORE)
    places = np.flatnonzero(bears)
    scores = ranking.scores[places]
    return places[: np.count_nonzero(scores >= scores.max(initial=-np.inf) - BEHIND)]


def _bar(query: Query, corpus: Corpus) -> float:
    """The closest of n unrelated messages comes closer with the root of log n, as does the bar."""
    growth = math.sqrt(math.log(max(len(corpus.transcript), 30), ANCHOR_SIZE))
    personal = query.asks and not (FIRST_PERSON | SECOND_PERSON).isdisjoint(query.wording.words)
    bar = corpus.thresholds.closeness(corpus.thresholds.anchor) * growth
    return bar * WHEN_ASKED if personal else bar


def _earlier(corpus: Corpus, conversation: str, message: Reading, now: datetime) -> list[Said]:
    tail = corpus.transcript.tail(conversation)
    if tail and tail[-1].text == message.text[-TAIL_LENGTH:]:
        tail = tail[:-1]  # the message itself is stored already
    return [said for said in tail[-2:] if now.timestamp() - said.said_at <= PAUSE]


def _is_follow_up(query: Query) -> bool:
    found = query.wording.words
    if len(query.terms) > _SHORT or (query.is_small_talk and not query.asks):
        return False
    if " ".join(found[:2]) in _CONTINUES or (found and found[0] in _CONTINUES):
        return query.asks or len(found) <= 4
    # "Was macht der?": an article without a noun is a pronoun.
    bare = any(
        word in _GERMAN_ARTICLES and after not in query.wording.subjects.values()
        for word, after in zip(found, [*found[1:], ""], strict=True)
    )
    return bare or not _POINTS_BACK.isdisjoint(found)


def _following(query: Query, earlier: list[Said], corpus: Corpus) -> Query:
    wordings = [Wording.of(said.text, query.wording.language) for said in earlier]
    vector = np.zeros_like(query.probes[0])
    if corpus.meanings:
        rows = np.array([said.row for said in earlier])
        vectors, _ = corpus.meanings.describe(query.probes[0], rows, len(corpus.transcript))
        vector = np.where(corpus.transcript["by_user"][rows], 0.6, 0.3).astype(np.float32) @ vectors
    return query.following(wordings, vector)
