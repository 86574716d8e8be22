"""Asking about many numbered items in one call, and saving what can be saved of the answer."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from pixie.language.llm.client import LanguageModel, Prompt
from pixie.language.llm.record import Purpose
from pixie.language.llm.server import Rejected
from pixie.language.llm.tokens import token_ceiling

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
# Servers read a model's turn markers (<|im_end|>, <start_of_turn>, [INST]) even inside a message.
_MARKUP = str.maketrans("<>[]", "‹›()")
_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL)
_TORN = re.compile(r"(?<=\w)' (?=[st]\b)")  # small models write "Ana' s" and "doesn' t"
_ENTRY = re.compile(r'"(\d{1,3})"\s*:\s*(?=\{)')
_PLAIN = re.compile(r"[\w' -]+")
_CUE_WORD = re.compile(r"[\w'][\w'.,:-]{0,23}")
_CUE_WORDS = 7
_NUMBER_TOKENS = 6


def one_line(text: str) -> str:
    """Flatten a text, so that it can neither pose as another item nor upset a database."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _unwrapped(text: str) -> str:
    text = _TORN.sub("'", one_line(text).strip("` "))
    inner = text[1:-1]
    wrapped = text[:1] in '"“„' and text[-1:] in '"”“' and not set(inner) & set('"“”„')
    return inner.strip() if wrapped else text


Text = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_unwrapped)]
Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Item:
    """The server's grammar makes the first field begin with `opening` and end in a stop.

    That is how code, and not the model, decides whom an answer is about. Before it, the grammar
    has the model repeat the first words of `cue`: without that, a small one soon loses its place.
    """

    text: str
    opening: str = ""
    cue: str = ""
    sentences: int = 1  # the fewest that the grammar allows; a small model stops after one

    @property
    def cued(self) -> dict[str, str]:
        first = " ".join(_CUE_WORD.findall(self.cue)[:_CUE_WORDS])
        return {"line": first} if first else {}


@dataclass(frozen=True, slots=True)
class Task(Generic[Answer]):
    """A question that is put for each item. `answer_tokens` is what one answer needs at least."""

    purpose: Purpose
    instructions: str
    examples: Sequence[tuple[Item, Answer]]
    answer: type[Answer]
    answer_tokens: int
    most_items: int
    echo: float = 0.0  # how much of an item's length its answer may add to that

    def ask(self, model: LanguageModel, items: Sequence[Item]) -> list[Answer | None]:
        """Answer each item, in as few calls as fit. None stands for a missing or bad answer."""
        return [
            answer for batch in self._batches(model, items) for answer in self._ask(model, batch)
        ]

    def room(self, model: LanguageModel) -> int:
        """Return the tokens that one call has for items and their answers."""
        return model.room(self.prompt([]))

    def cost(self, item: Item) -> int:
        return _NUMBER_TOKENS + token_ceiling(_shown(item.text)) + self._allowance(item)

    def prompt(self, items: Sequence[Item]) -> Prompt:
        shape = _bare(self.answer.model_json_schema())
        parts = {str(n): _shaped(item, shape) for n, item in enumerate(items, 1)}
        schema = {"type": "object", "properties": parts, "required": list(parts)}
        question = _listed([item.text for item in items])
        allowance = sum(map(self._allowance, items)) + _NUMBER_TOKENS
        return Prompt(self.purpose, self.instructions, self._example(), question, schema, allowance)

    def _example(self) -> tuple[str, str] | None:
        if not self.examples:
            return None
        answers = {
            number: item.cued | answer.model_dump()
            for number, (item, answer) in enumerate(self.examples, 1)
        }
        compact = json.dumps(answers, ensure_ascii=False, separators=(",", ":"))
        return _listed([item.text for item, _ in self.examples]), compact

    def _allowance(self, item: Item) -> int:
        cue = token_ceiling(json.dumps(item.cued, ensure_ascii=False)) if item.cued else 0
        return cue + self.answer_tokens + int(self.echo * token_ceiling(item.text))

    def _batches(self, model: LanguageModel, items: Sequence[Item]) -> Iterator[list[Item]]:
        room = self.room(model)
        batch: list[Item] = []
        used = 0
        for item in items:
            cost = self.cost(item)
            if batch and (used + cost > room or len(batch) == self.most_items):
                yield batch
                batch, used = [], 0
            batch.append(item)
            used += cost
        if batch:
            yield batch

    def _ask(self, model: LanguageModel, items: Sequence[Item]) -> list[Answer | None]:
        try:
            found = salvage(model.ask(self.prompt(items)).text, self.answer)
        except Rejected:
            found = {}
        return [found.get(number) for number in range(1, len(items) + 1)]


def salvage(reply: str, answer: type[Answer]) -> dict[int, Answer]:
    """Return each complete and valid entry by its number, whatever surrounds or follows it."""
    text = _THINKING.sub("", reply)
    decoder = json.JSONDecoder(strict=False)
    found: dict[int, Answer] = {}
    for entry in _ENTRY.finditer(text):
        try:
            value, _ = decoder.raw_decode(text, entry.end())
            found.setdefault(int(entry[1]), answer.model_validate(value))
        except (ValueError, ValidationError, RecursionError):
            continue
    return found


def _shown(item: str) -> str:
    return one_line(item).translate(_MARKUP)


def _listed(items: Sequence[str]) -> str:
    return "\n".join(f"{number}. {_shown(item)}" for number, item in enumerate(items, 1))


def _bare(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Keep to what every server's grammar can express; long length limits overwhelm some."""
    kept = {key: schema[key] for key in ("type", "enum", "required") if key in schema}
    if "properties" in schema:
        kept["properties"] = {name: _bare(part) for name, part in schema["properties"].items()}
    return kept


def _shaped(item: Item, shape: dict[str, Any]) -> dict[str, Any]:
    fields = dict(shape["properties"])
    # A grammar is no place for escapes: an odd name goes unforced, and is checked like any other.
    if _PLAIN.fullmatch(item.opening):
        pattern = "^" + item.opening + '[^".]+[.] ' * (item.sentences - 1) + '[^"]+[.]$'
        fields[next(iter(fields))] = {"type": "string", "pattern": pattern}
    fields = {name: {"type": "string", "enum": [cue]} for name, cue in item.cued.items()} | fields
    return shape | {"properties": fields, "required": list(fields)}
