"""Roles and content in the shape that chat APIs share."""

import re
from dataclasses import dataclass
from typing import Any

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.fields import Record, as_record, optional, shown
from pixie.imports.report import Skip

_ROLES: dict[str, Role | Skip] = {
    "user": Role.USER,
    "human": Role.USER,
    "assistant": Role.ASSISTANT,
    "system": Skip.SYSTEM,
    "developer": Skip.SYSTEM,
    "tool": Skip.TOOL,
    "function": Skip.TOOL,
}
_TEXT_PARTS = "text", "input_text", "output_text"
_WORDLESS_PARTS = {"thinking": Skip.REASONING, "tool_use": Skip.TOOL, "tool_result": Skip.TOOL}
_LEADING_THOUGHT = re.compile(r"\s*<(think|thinking)>.*?(?:</\1>\s*|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    otherwise: Skip = Skip.EMPTY  # what the message held, should no words be left

    def without_thought(self) -> "Words":
        thought = _LEADING_THOUGHT.match(self.text)
        return Words(self.text[thought.end() :], Skip.REASONING) if thought else self


def role_of(record: Record, key: str = "role") -> Role | Skip:
    """Return who speaks in an app's export. Apps add roles, so an unknown one is no error."""
    return _ROLES.get(optional(record, key, "").strip().lower(), Skip.UNKNOWN_ROLE)


def stated_role(record: Record) -> Role | Skip:
    """Return who speaks in a file that a person may have written, where a typo must not pass."""
    role = role_of(record)
    if role is Skip.UNKNOWN_ROLE:
        found = shown(record["role"]) if record.get("role") else "missing"
        raise InvalidInput(f'"role" is {found}. It must be "user" or "assistant".')
    return role


def words_in(content: Any) -> Words:
    """Read content that is a string, null, or a list of typed parts."""
    if content is None or isinstance(content, str):
        return Words(content or "")
    if not isinstance(content, list):
        raise InvalidInput('"content" must be a string or a list of parts.')
    parts = [{"text": part} if isinstance(part, str) else as_record(part) for part in content]
    kinds = [optional(part, "type", "text") for part in parts]
    texts = [optional(p, "text", "") for p, k in zip(parts, kinds, strict=True) if k in _TEXT_PARTS]
    others = (_WORDLESS_PARTS.get(k, Skip.ATTACHMENT) for k in kinds if k not in _TEXT_PARTS)
    return Words("\n".join(filter(None, texts)), next(others, Skip.EMPTY))
