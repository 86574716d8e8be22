"""Keep a pair's vectors those of the configured embedder, and never a mixture.

A change is prepared beside the vectors in force, a batch at a time, and then takes one transaction.
"""

from pixie.agents.distill import next_distillation
from pixie.agents.run import Run
from pixie.language.embedder import Embedder
from pixie.language.encoder import Encoder
from pixie.memory.promotion import relinked
from pixie.store import embedding, log, nodes, pairs
from pixie.store.jobs import Job

BATCH = 64


def is_needed(run: Run) -> bool:
    """Whether new messages make work for this job."""
    in_force = run.pair.embedder
    return not in_force.is_built_in or run.services.embedders.wanted != in_force.name


def reembed(run: Run) -> None:
    embedders, in_force = run.services.embedders, run.pair.embedder
    changing = embedders.wanted != in_force.name
    target = embedders.calibrated(embedders.wanted) if changing else in_force
    encoder = embedders.encoder(target)
    read = _read_messages(run, encoder, in_force=not changing)
    if read == BATCH or (changing and not _switch(run, encoder, target)):
        run.again = run.now


def _read_messages(run: Run, encoder: Encoder, *, in_force: bool) -> int:
    with run.read() as db:
        unread = dict(embedding.unread(db, run.pair.id, encoder.name, BATCH))
    if unread:
        read = dict(zip(unread, encoder.read(list(unread.values())), strict=True))
        with run.write() as db:
            embedding.save_readings(db, encoder.name, read)
            if in_force:
                embedding.announce(db, run.pair.id, list(read))
    run.counts.update(messages=len(unread))
    return len(unread)


def _switch(run: Run, encoder: Encoder, target: Embedder) -> bool:
    """Take the next step, and say whether it was the last."""
    with run.read() as db:
        seen = pairs.version_of(db, run.pair)
        if not (unstaged := embedding.unstaged(db, run.pair.id, target.name, BATCH)):
            lasting = nodes.every(db, run.pair)
            staged = embedding.staged_for_nodes(db, run.pair.id, target.name)
    if unstaged:
        vectors = encoder.embed([each.text for each in unstaged])
        with run.write() as db:
            embedding.stage(db, target.name, unstaged, vectors)
        run.counts.update(memories=len(unstaged))
        return False
    graph = relinked(((node, staged[node.id]) for node in lasting), target.thresholds)
    with run.write() as db:
        if pairs.version_of(db, run.pair).memories != seen.memories:
            return False
        revision = pairs.mark_dirty(db, run.pair.id)
        nodes.save_edges(db, run.pair.id, graph, graph.nodes, revision)
        embedding.switch(db, run.pair.id, target, revision)
        run.log(log.Kind.SWITCH, embedder=target.name, thresholds=target.thresholds)
        run.wake(Job.DISTILL, next_distillation(db, run))
    return True
