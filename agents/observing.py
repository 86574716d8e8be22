"""Having a model name how the character reacts, a batch of turns at a time."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pixie.agents.behaviours import exchanges
from pixie.agents.material import MESSAGES
from pixie.agents.model import ATTEMPTS
from pixie.agents.run import Run
from pixie.ei.vocabulary import Role
from pixie.language.encoder import Encoder
from pixie.language.llm.behaviours import TURNS_A_CALL, Exchange, Observed, find_behaviours
from pixie.language.llm.clauses import denies
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.record import Purpose
from pixie.memory.profiles.material import Material
from pixie.store import messages, pairs, usage
from pixie.store.database import Db
from pixie.store.reactions import REACTIONS, Reaction, behaviours

FEWEST_TURNS = 5  # for a run that was asked for; others wait for a whole batch
SAME_BEHAVIOUR = 0.75  # a cosine of the built-in encoder


def observe(run: Run, model: LanguageModel, materials: Mapping[Role, Material]) -> bool:
    """Read the weightiest turns that are still unread, and say whether there were any."""
    with run.read() as db:
        if not usage.affordable(db, run.pair.id, Purpose.BEHAVIOURS):
            return False
        known = {each.message_id: each for each in REACTIONS.load(db, run.pair.id)}
        unread = _unread(db, run, known, materials.values())
    if len(unread) < (FEWEST_TURNS if run.claim.forced else TURNS_A_CALL):
        return False
    language = materials[Role.ASSISTANT].language
    seen = find_behaviours(model, list(unread.values()), Role.ASSISTANT, run.pair.names, language)
    shown = _matched(seen, known.values(), run.services.encoder)
    read = [
        Reaction(turn.message_id, ids, shown.get(turn.message_id), _left(turn, seen, known))
        for ids, turn in unread.items()
    ]
    given_up = sum(not r.attempts_left for r in read if r.message_id in seen.unanswered)
    tally = usage.Tally(kept=len(shown), refused=len(seen.refused), fallbacks=given_up)
    with run.write() as db:
        REACTIONS.put(db, run.pair.id, read)
        usage.count(db, run.pair.id, Purpose.BEHAVIOURS, tally)
        pairs.mark_dirty(db, run.pair.id)
    run.counts.update(observed=len(shown))
    return True


def _unread(
    db: Db, run: Run, known: Mapping[int, Reaction], materials: Iterable[Material]
) -> dict[tuple[int, int], Exchange]:
    weights = Counter[int]()
    for node in (node for material in materials for node in material.nodes):
        weights.update(dict.fromkeys(node.message_ids, round(node.absolute)))
    turns = {
        (asked.id, reply.id): Exchange(reply.id, asked.text, asked.labels, reply.text, reply.labels)
        for asked, reply in exchanges(messages.latest(db, run.pair, MESSAGES))
        if asked and asked.labels and reply.labels and reply.role is Role.ASSISTANT
        if reply.id not in known or known[reply.id].attempts_left
    }
    ranked = sorted(turns, key=lambda ids: (max(weights[key] for key in ids), ids), reverse=True)
    return {ids: turns[ids] for ids in ranked[:TURNS_A_CALL]}


def _left(turn: Exchange, seen: Observed, known: Mapping[int, Reaction]) -> int:
    if turn.message_id not in seen.unanswered:
        return 0
    return (known[turn.message_id].attempts_left if turn.message_id in known else ATTEMPTS) - 1


def _matched(seen: Observed, known: Iterable[Reaction], encoder: Encoder) -> dict[int, str]:
    """Return each reply's behaviour, in the words under which it is already counted."""
    wordings = [each.wording for each in behaviours(known)]
    vectors = list(encoder.embed(wordings))
    shown: dict[int, str] = {}
    for found in seen.behaviours:
        (vector,) = encoder.embed([found.wording])
        wording = _closest(found.wording, wordings, (float(v @ vector) for v in vectors))
        if wording is None:
            wordings.append(wording := found.wording)
            vectors.append(vector)
        shown |= dict.fromkeys(found.message_ids, wording)
    return shown


def _closest(new: str, wordings: Sequence[str], cosines: Iterable[float]) -> str | None:
    alike = [
        (cosine, wording)
        for cosine, wording in zip(cosines, wordings, strict=True)
        if cosine >= SAME_BEHAVIOUR and denies(wording) == denies(new)
    ]
    return max(alike)[1] if alike else None
