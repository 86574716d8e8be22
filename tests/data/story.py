"""A short history, and ways to look behind the interface."""

from redis import Redis

from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.worker.stack.backup import _connected
from tests.library import import_file, pair_id, work_off, write_history

HISTORY = [
    (40, "user", "I work as a nurse at the hospital in Tartu."),
    (40, "assistant", "That sounds demanding. What is your dog called?"),
    (40, "user", "Biscuit."),
    (20, "user", "My sister Mirela lives in Lisbon. I am allergic to peanuts."),
    (20, "assistant", "I love old jazz records, and I collect them."),
    (2, "user", "I work as a nurse at the hospital in Tartu, you know."),
    (2, "assistant", "You have mentioned it."),
    (1, "user", "My sister Mirela is getting married in Lisbon next month."),
]


def tell(chat, folder, history=HISTORY):
    import_file(chat, write_history(folder / "history.jsonl", history))
    chat.listen("Please stop calling me sweetheart.", id="live", labels={"emotion": "anger"})
    chat.replied("live", "Of course, I am sorry.", id="answer")
    work_off(chat, Job.REFLECT, Job.DISTILL)
    return chat


def run(chat, statement, **values):
    with chat.path.services.database.transaction() as db:
        result = sql(db, statement, pair=pair_id(chat), **values)
        return result.all() if result.returns_rows else None


def node(chat, words):
    (found,) = [m for m in chat.views.memories() if words in m.text and m.state != "short_term"]
    return found


def exported(chat):
    return "".join(chat.data.export())


def redis_of(chat):
    return Redis.from_url(chat.path.services.home.redis_url)


def everything_stored(chat):
    """A dump of the database and every key and value in Redis, in lower case."""
    stored = [_connected(chat.path.services.home, "pg_dump", "--data-only")]
    with redis_of(chat) as redis:
        for key in redis.scan_iter():
            value = redis.get(key) if redis.type(key) == b"string" else redis.dump(key)
            stored.append(repr((key, value)))
    return "\n".join(stored).lower()
