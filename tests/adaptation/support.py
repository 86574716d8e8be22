from datetime import UTC, datetime, timedelta

from pixie.store.database import sql
from tests.library import import_file, pair_id, work_off, write_history

CALM = {"emotion": "neutral", "arousal": 0.2, "intent": "smalltalk", "speech_acts": []}
LONG_AGO = [
    (700, "user", "I play chess in a club every Thursday evening."),
    (700, "assistant", "How nice."),
    (700, "user", "My brother Jonas lives in Hamburg and works as a nurse."),
]
CHESS = [
    "I signed up for a chess tournament in March.",
    "I bought a new chess board for the tournament.",
    "I practise chess openings every morning.",
    "I won my first chess game against my neighbour yesterday.",
    "My chess rating is 1400.",
]
RETURNING = LONG_AGO + [(1, "user", text) for text in CHESS]


def ago(**delta):
    return datetime.now(UTC) - timedelta(**delta)


def history(chat, tmp_path, lines):
    import_file(chat, write_history(tmp_path / "talk.jsonl", lines))
    assert not work_off(chat).count


def say(chat, text, *signals, **options):
    """Labels are given, so that no test depends on how a message is perceived."""
    return chat.listen(text, labels=CALM | {"signals": list(signals)}, **options)


def states(chat, word):
    return {each.state for each in chat.views.memories() if word in each.text} - {"short_term"}


def rows(chat, query):
    with chat.path.services.database.connect() as db:
        return sql(db, query, pair=pair_id(chat)).all()


def due(chat):
    return dict(rows(chat, "SELECT job, due_at FROM work WHERE pair_id = :pair"))


def logged(chat, node):
    query = (
        f"SELECT content FROM pipeline_log WHERE pair_id = :pair AND node = '{node}' ORDER BY id"
    )
    return [row.content for row in rows(chat, query)]
