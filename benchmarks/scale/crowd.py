"""Many pairs, copied by SQL from one that went through all jobs."""

from sqlalchemy import Table

from benchmarks.turn.home import take_in
from benchmarks.turn.material import Material
from pixie import Pixie
from pixie.store import tables
from pixie.store.database import Db, sql

MESSAGES_A_NODE = 4  # enough, in LoCoMo
STRIDE = 100_000  # between the ids of one copy and the next
COOLING, EXPIRING, PRUNED = 2, 5, 10  # nodes, entries and log rows of each pair, in the night

_MOVED = {
    "pair_id": "n",
    "id": f"id + n * {STRIDE}",
    "message_id": f"message_id + n * {STRIDE}",
    "message_ids": f"ARRAY(SELECT unnest(message_ids) + n * {STRIDE})",
}


def fill(pixie: Pixie, material: Material, pairs: int, memories: int, talked: int) -> None:
    """The first `talked` pairs get all messages, the others those that their memories rest on."""
    take_in(pixie.pair("1", "nova"), material.history(MESSAGES_A_NODE * memories))
    with pixie.services.database.transaction() as db:
        _trim(db, memories)
        sql(db, "SET LOCAL session_replication_role = replica")  # The keys are known to be sound.
        copies = {"pairs": pairs, "talked": talked}
        _copy(db, tables.pairs, "true", copies, id="n", user_id="n")
        _copy(db, tables.minds, "true", copies, reflected_to="0", replies="0")
        cited = "SELECT unnest(message_ids) FROM nodes UNION SELECT message_id FROM entries"
        ids = list(sql(db, cited).scalars())
        _copy(db, tables.messages, "n <= :talked OR id = ANY(:ids)", copies | {"ids": ids})
        _copy(db, tables.readings, "n <= :talked", copies)
        for table in (tables.entries, tables.nodes):
            _copy(db, table, "true", copies)
        logged = """
            INSERT INTO pipeline_log (pair_id, at, turn_id, node, kind, source, content)
            SELECT id, now() - interval '400 days' * (n % 2), n, 'recall', 'db_read', 'user', '{}'
            FROM pairs, generate_series(1, :rows) n
        """
        sql(db, logged, rows=2 * PRUNED)
    with pixie.services.database.connect() as db:
        sql(db, "VACUUM ANALYZE")
        sql(db, "CHECKPOINT")


def _trim(db: Db, memories: int) -> None:
    """Leave the first pair as it is on the eve of a night with something to do."""
    for table in ("work", "documents", "edges"):
        sql(db, f"DELETE FROM {table}")
    for table, kept in (("nodes", memories), ("entries", 2 * EXPIRING)):
        surplus = f"SELECT id FROM {table} ORDER BY id DESC OFFSET :kept"
        sql(db, f"DELETE FROM {table} WHERE id IN ({surplus})", kept=kept)
    for table, column, count in (
        ("nodes", "cold_at", COOLING),
        ("entries", "expires_at", EXPIRING),
    ):
        first = f"SELECT id FROM {table} ORDER BY id LIMIT :count"
        when = f"now() + interval '1 day' * CASE WHEN id IN ({first}) THEN -1 ELSE 9 END"
        sql(db, f"UPDATE {table} SET {column} = {when}", count=count)
    sql(db, "UPDATE nodes SET state = 'active'")


def _copy(db: Db, table: Table, which: str, values: dict[str, object], **special: str) -> None:
    names = [column.name for column in table.columns]
    copied = f"""
        WITH original AS MATERIALIZED (SELECT * FROM {table.name})
        INSERT INTO {table.name} ({", ".join(names)})
        SELECT {", ".join((_MOVED | special).get(name, name) for name in names)}
        FROM generate_series(2, CAST(:pairs AS bigint)) n,
            LATERAL (SELECT * FROM original WHERE ({which}) AND n > 0 OFFSET 0) each_pair
    """
    sql(db, copied, **values)
