"""The language model, as a job may use it."""

import time
from functools import partial
from urllib.parse import urlsplit

from pixie.agents.run import Run
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.record import Usage
from pixie.store import log, usage
from pixie.store.jobs import Lane, lane_of
from pixie.turn.services import Services

ATTEMPTS = 3  # bad answers, after which an item takes the form that it has without a model
LONGEST_WAIT_SECONDS = 120  # for each call, or steady talk would keep all memory from forming
POLL_SECONDS = 0.25


def model_for(run: Run) -> LanguageModel | None:
    """Return the configured model, if there is one. Hold no transaction across a call."""
    services = run.services
    if (name := services.home.model) is None:
        return None
    if lane_of(run.claim.job, with_model=True) is not Lane.LLM:
        raise RuntimeError(f"{run.claim.job} runs on the cpu lane, where no model may be called.")
    return LanguageModel(
        services.ollama_url,
        name,
        window=services.settings.model_window,
        threads=services.settings.model_threads,
        before_call=partial(_give_way, services),
        on_usage=partial(_account, run),
    )


def _give_way(services: Services) -> None:
    """Wait in place: whatever else is on this lane would have to wait for the server too."""
    if not _may_be_shared(services):
        return
    for _ in range(round(LONGEST_WAIT_SECONDS / POLL_SECONDS)):
        if not services.markers.live_turns():
            return
        time.sleep(POLL_SECONDS)


def _may_be_shared(services: Services) -> bool:
    """One machine has many names, so only another port shows that replies come from elsewhere."""
    settings = services.settings
    replies_from = settings.upstream_url or services.ollama_url
    same_port = urlsplit(replies_from).port == urlsplit(services.ollama_url).port
    return settings.ollama_shared and same_port


def _account(run: Run, call: Usage) -> None:
    with run.write() as db:
        usage.record(db, run.pair.id, run.claim.job, call)
        run.log(
            log.Kind.TOKEN,
            purpose=call.purpose,
            prompt=call.prompt_tokens,
            answer=call.answer_tokens,
        )
