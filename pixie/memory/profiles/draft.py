"""A profile while it is written: sentences, quotations, and the messages behind them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from pixie.memory.profiles.material import Material, Memory, Profile
from pixie.text.dates import find_dates, word_date
from pixie.text.languages import Language
from pixie.text.phrases import Words, joined
from pixie.text.sentences import split_sentences

LONGEST_QUOTE = 160
ENOUGH_TURNS = 6  # fewer show no habit

_MARKS = Words("“{text}”", "„{text}“")
_SAID_ON = Words("{quote} (said on {day})", "{quote} (gesagt am {day})")
# Inner quotation marks could end the quotation early and pass what follows off as Pixie's words.
_PLAIN = str.maketrans(dict.fromkeys('"“”„«»', "'") | dict.fromkeys("*`<>", ""))
_FULL_STOP = re.compile(r"[.!…]{1,9}(?=[\"'”’)]?$)")
_DANGLING = re.compile(
    r"\b(?:it|it['’]s|this|these|those|they|them|here['’]?s?|there|one|he|she|him|her"
    r"|es|dies\w*|dort|dabei|dafür|davon|er|ihn|ihm)\b|^(?:that|das)\b"
    # A fragment, or where somebody happened to be.
    r"|^(?:since|because|with|for|about|weil|mit|für)\b[^,]*$"
    r"|^(?:i['’]?m|ich bin) (?:in|at|im|bei) \w+\W*$",
    re.IGNORECASE,
)
_STARTS_WITH_SELF = re.compile(r"(?:\w+,? )?(?:i|im|my|we|ich|wir|meine?|unsere?)\b", re.IGNORECASE)
_STARTS_WITH_OWN = re.compile(r"(?:my|mein\w*) ", re.IGNORECASE)  # "my dogs" tells nothing
_ADDRESSING = re.compile(r"\b(?:your?|dein\w*|dich|dir)\b", re.IGNORECASE)  # it is about the other
_SHOWING = re.compile(r"\b(?:pics?|pictures?|photos?|check out|foto|bild)\b", re.IGNORECASE)
_M = TypeVar("_M", bound=Memory)


class Cited(NamedTuple):
    text: str
    message_ids: tuple[int, ...] = ()


Item = Words | Cited | str


class Draft:
    def __init__(self, material: Material) -> None:
        self._material = material
        self._language = material.language
        self._sentences: list[Cited] = []

    def add(self, template: Words, **parts: Sequence[Item]) -> None:
        """Add a sentence with a list in each gap, unless one of the lists is empty."""
        if all(parts.values()):
            self._sentences.append(self.fill(template, **parts))

    def fill(self, template: Words, **parts: Sequence[Item]) -> Cited:
        lists = {
            name: joined([self._text(item) for item in items], self._language)
            for name, items in parts.items()
        }
        names = {"name": self._material.name, "other": self._material.other_name}
        cited = (item for items in parts.values() for item in items if isinstance(item, Cited))
        return Cited(
            template.say(self._language, **names, **lists),
            tuple(message_id for item in cited for message_id in item.message_ids),
        )

    def quote(self, text: str, message_ids: tuple[int, ...] = ()) -> Cited:
        """Return words as one marked, bounded piece of a single line."""
        pieces = (_FULL_STOP.sub("", piece) for piece in split_sentences(text[: 4 * LONGEST_QUOTE]))
        line = " ".join(" – ".join(pieces).replace(" – (", " (").translate(_PLAIN).split())
        if len(line) > LONGEST_QUOTE:
            line = line[:LONGEST_QUOTE].rsplit(" ", 1)[0].rstrip(",;:-–— ") + " […]"
        return Cited(_MARKS.say(self._language, text=line), message_ids)

    def quotes(self, memories: Iterable[Memory]) -> list[Cited]:
        return [self._dated(memory) for memory in memories]

    def topics(self, topics: Iterable[str], memories: Sequence[Memory]) -> list[Cited]:
        return [self._topic(topic, [m for m in memories if topic in m.topics]) for topic in topics]

    def profile(self, most_sentences: int) -> Profile | None:
        sentences = self._sentences[:most_sentences]
        cited = {message_id for sentence in sentences for message_id in sentence.message_ids}
        text = " ".join(sentence.text for sentence in sentences)
        return Profile(text, tuple(sorted(cited))) if text else None

    def _dated(self, memory: Memory) -> Cited:
        """A profile is read for weeks, and "yesterday" must keep its meaning."""
        quote = self.quote(memory.text, memory.message_ids)
        if memory.said_at is None or not find_dates(quote.text, memory.said_at):
            return quote
        day = word_date(memory.said_at, self._language)
        return quote._replace(text=_SAID_ON.say(self._language, quote=quote.text, day=day))

    def _topic(self, topic: str, memories: Sequence[Memory]) -> Cited:
        """Topics are stored in lower case and the singular, but read best as they were written."""
        stem = re.escape(topic.removesuffix("y"))
        pattern = re.compile(rf"(?<=\W){stem}(?:y|ies|y?e?s|e?n|e|er)?\b", re.IGNORECASE)
        forms = Counter(form for m in memories for form in pattern.findall(m.text))
        written = max(sorted(forms), key=forms.__getitem__, default=topic).translate(_PLAIN)
        if self._language is Language.GERMAN or topic in memories[0].entities:
            written = written[0].upper() + written[1:]
        return Cited(" ".join(written.split()), memories[0].message_ids)

    def _text(self, item: Item) -> str:
        if isinstance(item, Words):
            return item.say(self._language)
        return item.text if isinstance(item, Cited) else item


def clarity(memory: Memory) -> float:
    """Return how well a statement stands alone: about 0 for a good one, less for a poor one."""
    text = memory.text
    dangling = _DANGLING.search(text)
    return -(
        (0 if dangling is None else 1.0 if dangling.start() < 25 else 0.3)
        + 0.5 * (not memory.topics)
        + 0.8 * (text.count(" ") < 2 and _STARTS_WITH_OWN.match(text) is not None)
        + 0.4 * (_STARTS_WITH_SELF.match(text) is None)
        + 0.6 * (_SHOWING.search(text) is not None)
        + 0.6 * (_ADDRESSING.search(text) is not None)
        + max(len(text) - 110, 0) / 80
    )


def clear(memories: Sequence[_M]) -> Sequence[_M]:
    """Leave out what cannot be understood alone, unless there is nothing else."""
    return [memory for memory in memories if clarity(memory) > -1] or memories


def leading_topics(
    memories: Iterable[_M], weight: Callable[[_M], float], limit: int, at_least: float = 0.0
) -> list[str]:
    """Return the weightiest topics, without "pottery class" beside "pottery"."""
    weights: dict[str, float] = {}
    for memory in memories:
        for topic in memory.topics:
            weights[topic] = weights.get(topic, 0.0) + weight(memory)
    for compound in [topic for topic in weights if " " in topic]:
        if (first := compound.split()[0]) in weights:  # "chess club" speaks for "chess"
            weights[first] += weights[compound]
    chosen: list[str] = []
    for topic in sorted(weights, key=lambda topic: -weights[topic]):
        overlaps = any(_root(topic) in other or _root(other) in topic for other in chosen)
        if weights[topic] >= at_least and not overlaps and len(chosen) < limit:
            chosen.append(topic)
    return chosen


def _root(topic: str) -> str:
    return topic.removesuffix("e")[:5]


def varied(ranked: Iterable[_M], limit: int, beside: Sequence[Memory] = ()) -> list[_M]:
    """Take the best memories that share no topic and no message with one another."""
    chosen: list[_M] = []
    for memory in ranked:
        taken: list[Memory] = [*beside, *chosen]
        if len(chosen) < limit and not any(_overlap(memory, other) for other in taken):
            chosen.append(memory)
    return chosen


def _overlap(a: Memory, b: Memory) -> bool:
    shared = set(" ".join(a.topics).split()).intersection(" ".join(b.topics).split())
    return bool(shared) or (a.message_ids == b.message_ids and a.dimension == b.dimension)


def common(
    counter: Counter[str], wording: dict[str, Words], share: float, limit: int
) -> list[Words]:
    """Word the labels that have at least a share of a count, the commonest first."""
    ranked = sorted(counter.keys() & wording.keys(), key=lambda label: (-counter[label], label))
    often = (label for label in ranked if counter[label] >= share * counter.total() > 0)
    return list(dict.fromkeys(wording[label] for label in often))[:limit]
