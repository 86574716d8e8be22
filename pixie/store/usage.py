"""What the language model has cost, and what became of its answers."""

from dataclasses import astuple, dataclass
from operator import add

from pixie.language.llm import budget
from pixie.language.llm.budget import Spent
from pixie.language.llm.record import Purpose, Usage
from pixie.store import messages
from pixie.store.database import Db, sql
from pixie.store.jobs import Job
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Tally:
    calls: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0
    kept: int = 0
    refused: int = 0  # not borne out by their source
    fallbacks: int = 0  # given the form they have without a model, after repeated bad answers

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True, slots=True)
class _Account:
    purpose: Purpose
    tally: Tally


_SHELF = "model_usage"
_ACCOUNTS = Shelf(_SHELF, _Account, lambda account: account.purpose, lambda account: ())


def tallies(db: Db, pair_id: int | None = None) -> dict[Purpose, Tally]:
    """Return what the model has done for each purpose, for one pair or for all there are."""
    sums = ", ".join(
        f"sum(CAST(document -> 'tally' -> '{name}' AS bigint))" for name in Tally.__slots__
    )
    query = f"""
        SELECT key, {sums} FROM documents
        WHERE shelf = '{_SHELF}' {"" if pair_id is None else "AND pair_id = :pair"}
        GROUP BY key ORDER BY key
    """
    rows = sql(db, query, pair=pair_id)
    return {Purpose(purpose): Tally(*map(int, counts)) for purpose, *counts in rows}


def spent(db: Db, pair_id: int) -> dict[Purpose, Spent]:
    return {job: Spent(t.calls, t.prompt_tokens) for job, t in tallies(db, pair_id).items()}


def affordable(db: Db, pair_id: int, purpose: Purpose) -> bool:
    return budget.affordable(purpose, spent(db, pair_id), messages.count(db, pair_id))


def count(db: Db, pair_id: int, purpose: Purpose, more: Tally) -> None:
    """The caller holds the pair's mind."""
    before = tallies(db, pair_id).get(purpose, Tally())
    _ACCOUNTS.put(db, pair_id, [_Account(purpose, before + more)])


def record(db: Db, pair_id: int, job: Job, call: Usage) -> None:
    count(db, pair_id, call.purpose, Tally(1, call.prompt_tokens, call.answer_tokens))
    counted = """
        INSERT INTO jobs (job, calls, prompt_tokens, answer_tokens) VALUES (:job, 1, :asked, :said)
        ON CONFLICT (job) DO UPDATE SET calls = jobs.calls + 1,
            prompt_tokens = jobs.prompt_tokens + :asked, answer_tokens = jobs.answer_tokens + :said
    """
    sql(db, counted, job=job.value, asked=call.prompt_tokens, said=call.answer_tokens)
