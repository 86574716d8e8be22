"""The demo's report, for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from pixie.ei import wheel
from pixie.ei.vocabulary import Role
from pixie.regulation.surface import quotable
from pixie.worker.cli.common import printable
from pixie.worker.demo.outcome import Outcome

T = TypeVar("T")
MONTHS = 14
_COLOURS = {wheel.Group.POSITIVE: "green", wheel.Group.NEGATIVE: "red", wheel.Group.NEUTRAL: "dim"}


def report(outcome: Outcome) -> Group:
    sections = {
        "What stayed": _remembered(outcome),
        "What faded": _forgotten(outcome),
        "What came back": _returned(outcome),
        f"How {outcome.names.user} felt": _moods(outcome),
        f"Who {outcome.names.user} is": _profile(outcome, "user"),
        f"Who {outcome.names.character} is": _profile(outcome, "character"),
        f"What {outcome.names.character} has resolved": _resolutions(outcome),
        "The next turn": _next_turn(outcome),
    }
    return Group(*(part for title, body in sections.items() for part in _section(title, body)))


def _section(title: str, body: Iterable[RenderableType]) -> Iterator[RenderableType]:
    if parts := list(body):
        yield Text()
        yield Rule(Text(printable(title), "bold magenta"), align="left", style="magenta")
        yield from (Padding(part, (0, 2), expand=False) for part in parts)


def _grid(rows: Iterable[tuple[str, str]]) -> Table:
    grid = Table.grid(Column(style="cyan", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, text in rows:
        grid.add_row(Text(label), Text(printable(text)))
    return grid


def _dated(at: datetime, text: str, note: str = "") -> tuple[str, str]:
    return f"{at:%b %Y}", f"{quotable(text, 170)}{note}"


def _said(outcome: Outcome, role: Role, text: str) -> str:
    return f"{outcome.names.of(role)}: {text}"


def _spread(items: Sequence[T], most: int) -> Sequence[T]:
    return items[:: max(1, len(items) // most)][:most]


def _remembered(outcome: Outcome) -> Iterator[RenderableType]:
    yield Text(f"{len(outcome.lasting):,} long-term memories. The firmest:", "dim")
    yield _grid(
        _dated(
            m.said_at,
            _said(outcome, m.observer, m.text),
            f" (said {m.count} times)" if m.count > 1 else "",
        )
        for m in outcome.lasting[:6]
    )


def _forgotten(outcome: Outcome) -> Iterator[RenderableType]:
    if outcome.cold:
        yield Text(f"{len(outcome.cold):,} went cold, and come only when asked for:", "dim")
        yield _grid(
            _dated(m.said_at, _said(outcome, m.observer, m.text)) for m in _spread(outcome.cold, 3)
        )
    if outcome.let_go:
        yield Text(f"{len(outcome.let_go):,} passing remarks were let go after some days:", "dim")
        yield _grid(
            _dated(m.said_at, _said(outcome, m.role, m.text)) for m in _spread(outcome.let_go, 3)
        )


def _returned(outcome: Outcome) -> Iterator[RenderableType]:
    for memory, cause in outcome.returned[:2]:
        woken = _dated(cause.said_at, cause.text)
        yield _grid([_dated(memory.said_at, memory.text), (woken[0], f"woken by: {woken[1]}")])


def _moods(outcome: Outcome) -> Iterator[RenderableType]:
    months = (
        Text.assemble((f"{at:%b}\N{NBSP}", "cyan"), (printable(name), _COLOURS[wheel.group(name)]))
        for at, name in outcome.moods[-MONTHS:]
    )
    if outcome.moods:
        yield Text(" → ").join(months)


def _profile(outcome: Outcome, actor: str) -> Iterator[RenderableType]:
    facets = outcome.profiles[actor].items()
    yield _grid((facet, one.text or "Nothing to go on yet.") for facet, one in facets)


def _resolutions(outcome: Outcome) -> Iterator[RenderableType]:
    for each in outcome.resolutions[:3]:
        yield _grid([(f"strength {each.strength:.2f}", each.text), ("because", each.reason)])
    if not outcome.resolutions:
        yield Text("Nothing: no habit stood out, or there were fewer than 20 replies.", "dim")


def _next_turn(outcome: Outcome) -> Iterator[RenderableType]:
    said = f"{outcome.names.user} says: “{quotable(outcome.next_message, 300)}”"
    yield Text(printable(said))
    prompt = Text(printable(_abridged(outcome)))
    prompt.highlight_regex(r"(?m)^## .*$", "bold")
    yield Panel(prompt, title="The prompt for the reply", title_align="left", border_style="dim")


def _abridged(outcome: Outcome) -> str:
    """The profiles stand in full just above, so in the prompt their beginnings will do."""
    prompt = outcome.turn.prompt
    for profile in (one for actor in outcome.profiles.values() for one in actor.values()):
        if profile.text:
            prompt = prompt.replace(profile.text, quotable(profile.text, 100))
    return prompt
