"""The language model, as a job may use it."""

from functools import partial

from pixie.agents.run import Run
from pixie.errors import Unavailable
from pixie.language.llm.client import LanguageModel, Usage
from pixie.store import log, usage
from pixie.store.jobs import Lane, lane_of

OLLAMA_URL = "http://127.0.0.1:11434"


def model_for(run: Run) -> LanguageModel | None:
    """Return the configured model, if there is one. Hold no transaction across a call."""
    home = run.services.home
    if (name := home.model) is None:
        return None
    if lane_of(run.claim.job, with_model=True) is not Lane.LLM:
        raise RuntimeError(f"{run.claim.job} runs on the cpu lane, where no model may be called.")
    return LanguageModel(
        home.ollama_url or OLLAMA_URL,
        name,
        before_call=partial(_give_way, run),
        on_usage=partial(_account, run),
    )


def _give_way(run: Run) -> None:
    if run.services.markers.live_turns():
        raise Unavailable("The model is left to a live conversation for now.")


def _account(run: Run, call: Usage) -> None:
    with run.write() as db:
        usage.record(db, run.pair.id, run.claim.job, call)
        run.log(
            log.Kind.TOKEN, purpose=call.job, prompt=call.prompt_tokens, answer=call.answer_tokens
        )
