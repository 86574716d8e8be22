"""What is kept on record of a model's work. Reading it needs no client."""

from dataclasses import dataclass
from enum import StrEnum


class Purpose(StrEnum):
    CONDENSE = "condense"
    PROFILES = "profiles"
    BEHAVIOURS = "behaviours"
    RESOLUTIONS = "resolutions"
    CONTRADICTIONS = "contradictions"
    SKILL_CHECK = "skill_check"
    SYNTHESIS = "synthesis"


@dataclass(frozen=True, slots=True)
class Usage:
    """One call. The counts are the server's, and 0 if it broke off before it gave them."""

    purpose: Purpose
    prompt_tokens: int
    answer_tokens: int


@dataclass(frozen=True, slots=True)
class Skill:
    """How a model did on the built-in check."""

    asked: int
    unanswered: int
    wrongly_superseded: int
    missed: int

    @property
    def passed(self) -> bool:
        """One stale fact is forgiven; one true fact that would be superseded is not."""
        return not self.wrongly_superseded and self.missed + self.unanswered <= 1
