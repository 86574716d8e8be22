"""Pixie's changes to the messages that go upstream."""

import re
from collections.abc import Sequence

from pixie.ei.vocabulary import Role
from pixie.imports.content import role_of
from pixie.imports.report import Skip
from pixie.turn.chat import Turn
from pixie.worker.http.proxy.front_ends import Json

NOTICE = "\n\n[Pixie: memory is off, so this is not remembered. `pixie status` may say why.]"
# A front end may have cut the notice short, or taken out its marks.
_NOTICE = re.compile(r"\n{0,2}\[Pixie: memory is off[^\]\n]{0,80}\]?")


def without_notices(messages: Sequence[Json]) -> list[Json]:
    return [_without_notice(m) if role_of(m) is Role.ASSISTANT else m for m in messages]


def _without_notice(holder: Json, field: str = "content") -> Json:
    content = holder.get(field)
    if isinstance(content, list) and field == "content":
        parts = [_without_notice(p, "text") if isinstance(p, dict) else p for p in content]
        return holder | {field: parts}
    if isinstance(content, str) and "[Pixie: " in content:
        return holder | {field: _NOTICE.sub("", content)}
    return holder


def with_split_prompt(messages: Sequence[Json], turn: Turn) -> list[Json]:
    """What changes goes just before the user's message, so that the upstream's cache holds."""
    first, *rest = _with_leading(messages, turn.stable_prompt)
    at = max(at for at, message in enumerate(rest) if role_of(message) is Role.USER)
    while at and role_of(rest[at - 1]) is Role.USER:
        at -= 1
    return [first, *rest[:at], {"role": first["role"], "content": turn.changing_prompt}, *rest[at:]]


def with_whole_prompt(messages: Sequence[Json], turn: Turn) -> list[Json]:
    """For chat templates that take a system message only at the start."""
    return _with_leading(messages, turn.prompt)


def _with_leading(messages: Sequence[Json], prompt: str) -> list[Json]:
    first, *rest = messages
    if role_of(first) is not Skip.SYSTEM:
        return [{"role": "system", "content": prompt}, *messages]
    own = first.get("content") or ""
    if isinstance(own, list):
        return [first | {"content": [*own, {"type": "text", "text": prompt}]}, *rest]
    return [first | {"content": f"{own}\n\n{prompt}" if own else prompt}, *rest]
