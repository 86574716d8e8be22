"""What the jobs may spend on a live conversation: 10 calls and 10,000 tokens per 100 messages."""

from collections.abc import Mapping
from dataclasses import dataclass

from pixie.language.llm.record import Purpose, Usage


@dataclass(frozen=True, slots=True)
class Spent:
    calls: float = 0
    prompt_tokens: float = 0

    def plus(self, usage: Usage) -> "Spent":
        return Spent(self.calls + 1, self.prompt_tokens + usage.prompt_tokens)

    def is_under(self, limit: "Spent", times: float) -> bool:
        return self.calls < times * limit.calls and self.prompt_tokens < times * limit.prompt_tokens


# All per 100 messages. Optional work stops short of the whole, to leave room for the call that
# crosses the line and for the next conversation's condensing.
OPTIONAL_UNTIL = Spent(calls=9.2, prompt_tokens=9_000)
CALLS = 10
CONDENSING_CALLS = 6  # what talk in sessions needs; talk in drips would take a call for each drip
# Each share is a ceiling, so that no job takes the last call from all the others.
_SHARES = {
    Purpose.PROFILES: Spent(2.5, 4_000),
    Purpose.BEHAVIOURS: Spent(1, 1_400),
    Purpose.CONTRADICTIONS: Spent(1.5, 1_000),
    Purpose.RESOLUTIONS: Spent(0.4, 200),
    Purpose.SYNTHESIS: Spent(0.4, 200),
}


def affordable(purpose: Purpose, spent: Mapping[Purpose, Spent], messages: int) -> bool:
    """Tell whether a job may call now, given what each has `spent` on a pair's `messages`.

    Condensing keeps to its own allowance and never waits. A new pair has the budget of 100
    messages in advance, so that it soon has profiles.
    """
    if purpose not in _SHARES:
        return True
    hundreds = max(messages, 100) / 100
    total = Spent(
        sum(part.calls for part in spent.values()),
        sum(part.prompt_tokens for part in spent.values()),
    )
    own = spent.get(purpose, Spent())
    return total.is_under(OPTIONAL_UNTIL, hundreds) and own.is_under(_SHARES[purpose], hundreds)


def may_condense_a_few(spent: Mapping[Purpose, Spent], messages: int) -> bool:
    """Tell whether a call for less than a full batch leaves room for the one that must follow."""
    hundreds = max(messages, 100) / 100
    own, total = spent.get(Purpose.CONDENSE, Spent()).calls, sum(p.calls for p in spent.values())
    return own < CONDENSING_CALLS * hundreds and total + 2 <= CALLS * hundreds
