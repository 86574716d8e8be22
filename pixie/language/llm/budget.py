"""What the jobs may spend on a live conversation: 10 calls and 10,000 tokens per 100 messages."""

from dataclasses import dataclass

from pixie.language.llm.client import Job


@dataclass(frozen=True, slots=True)
class Spent:
    calls: float = 0
    prompt_tokens: float = 0


# Per 100 messages. Condensing follows the conversation and keeps to its own limit, so whatever
# it leaves is what the others have. They stop early, the least needed first, so that the call
# which crosses a line and the next conversation's condensing still fit.
LIMIT = Spent(calls=10, prompt_tokens=10_000)
_STOPS_AT = {
    Job.CONTRADICTIONS: 0.95,
    Job.RESOLUTIONS: 0.9,
    Job.PROFILES: 0.85,
    Job.BEHAVIOURS: 0.85,
    Job.SYNTHESIS: 0.8,
}


def affordable(job: Job, spent: Spent, messages: int) -> bool:
    """Tell whether a job may call now, given all that a pair has `spent` on its `messages`.

    A new pair has the allowance of 100 messages in advance, so that it soon has profiles.
    """
    if job not in _STOPS_AT:
        return True
    share = _STOPS_AT[job] * max(messages, 100) / 100
    return spent.calls < share * LIMIT.calls and spent.prompt_tokens < share * LIMIT.prompt_tokens
