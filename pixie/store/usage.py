"""What the language model has cost: by job for the operator, and by pair for its budget."""

from dataclasses import dataclass

from pixie.language.llm import client
from pixie.language.llm.budget import Spent
from pixie.store.database import Db, sql
from pixie.store.jobs import Job
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class _Account:
    purpose: client.Job
    spent: Spent


_ACCOUNTS = Shelf("usage", _Account, lambda account: account.purpose, lambda account: ())


def spent(db: Db, pair_id: int) -> dict[client.Job, Spent]:
    return {account.purpose: account.spent for account in _ACCOUNTS.load(db, pair_id)}


def record(db: Db, pair_id: int, job: Job, call: client.Usage) -> None:
    before = spent(db, pair_id).get(call.job, Spent())
    after = Spent(before.calls + 1, before.prompt_tokens + call.prompt_tokens)
    _ACCOUNTS.put(db, pair_id, [_Account(call.job, after)])
    counted = """
        INSERT INTO jobs (job, calls, prompt_tokens, answer_tokens) VALUES (:job, 1, :asked, :said)
        ON CONFLICT (job) DO UPDATE SET calls = jobs.calls + 1,
            prompt_tokens = jobs.prompt_tokens + :asked, answer_tokens = jobs.answer_tokens + :said
    """
    sql(db, counted, job=job.value, asked=call.prompt_tokens, said=call.answer_tokens)
