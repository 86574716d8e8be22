from datetime import UTC, datetime, timedelta

from freezegun import freeze_time

from pixie.agents.runner import perform
from pixie.store import backlog, usage
from pixie.store.database import sql
from tests.library import pair_id, work_off

TURNS = [
    ("I work as a nurse in Kiel.", "I love reading poetry in the evening. Do you like your job?"),
    ("I am so sad, my grandmother has died.", "I am so sorry. What was she like?"),
    (
        "I have played the cello for ten years.",
        "I adore string quartets! Which pieces do you play?",
    ),
    ("I am allergic to peanuts.", "I collect old maps. Is it severe?"),
    ("I am thrilled, I adopted a cat called Mohn!", "How wonderful! How old is he?"),
    ("I love hiking in the mountains.", "I am afraid of heights. Where do you go?"),
]


def talk(chat, turns=TURNS):
    for said, reply in turns:
        chat.replied(chat.listen(said).id, reply)


def later(**delta):
    # Looking through these packages for clocks to replace would take seconds.
    unconcerned = ["numpy", "scipy", "sqlalchemy", "pydantic", "celery", "hypothesis", "rich"]
    return freeze_time(datetime.now(UTC) + timedelta(**delta), ignore=unconcerned, tick=True)


def resume(chat, job):
    """Let the pause after an outage pass."""
    with later(seconds=20):
        perform(chat.path.services, job, pair_id(chat))
        return work_off(chat)


def connect(chat):
    return chat.path.services.database.connect()


def rows(chat, query):
    with connect(chat) as db:
        return sql(db, query, pair=pair_id(chat)).all()


def tally(chat, purpose):
    with connect(chat) as db:
        return usage.tallies(db, pair_id(chat)).get(purpose, usage.Tally())


def parked(chat):
    with connect(chat) as db:
        return backlog.parked(db, pair_id(chat))


def digested_by(chat):
    query = "SELECT digested_by FROM messages WHERE pair_id = :pair ORDER BY id"
    return [row.digested_by for row in rows(chat, query)]


def profiles(chat):
    found = chat.views.profiles()
    return {(who, facet): each for who in found for facet, each in found[who].items()}


def asked(server, field):
    """Return the calls whose answers have this field."""
    return [c for c in server.calls if field in c.body["format"]["properties"]["1"]["properties"]]
