import json
import re
from dataclasses import replace
from importlib import import_module
from pkgutil import walk_packages

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import BigInteger
from sqlalchemy.dialects.postgresql import JSONB

import pixie as package
from pixie.errors import InvalidInput
from pixie.imports import is_pixie_export
from pixie.store import archive, pairs, references, tables
from pixie.store.archive import layout
from pixie.store.archive.soundness import shelves
from pixie.store.references import Numbering
from pixie.store.shelf import Shelf
from tests.data.story import exported, node, run, tell
from tests.library import new_chat, work_off

REFERENCES = (
    references.MESSAGE_FIELDS
    | references.TURN_FIELDS
    | references.MARK_FIELDS
    | references.MEMORY_FIELDS
    | references.MEMORY_COLLECTIONS
)


def restore(chat, text, folder):
    file = folder / "export.jsonl"
    file.write_text(text, encoding="utf-8")
    assert is_pixie_export(file)
    with chat.path.services.database.transaction() as db:
        return archive.restore(db, chat.key, file, lambda done, total: None)


@pytest.fixture(scope="module")
def original(pixie, tmp_path_factory):
    chat = tell(new_chat(pixie), tmp_path_factory.mktemp("original"))
    replaced = "UPDATE nodes SET state = 'superseded', superseded_by = :by WHERE id = :id"
    run(chat, replaced, id=node(chat, "lives in Lisbon").id, by=node(chat, "married").id)
    run(chat, "UPDATE pairs SET epoch = epoch + 1 WHERE id = :pair")
    return chat


def memories(chat):
    views = chat.views.memories()
    texts = {each.id: each.text for each in views}
    return [
        replace(each, id=0, superseded_by=texts.get(each.superseded_by), strength=0)
        for each in views
    ]


def test_an_export_begins_with_the_messages_in_plain_words(original):
    header, first, *_ = map(json.loads, exported(original).splitlines())

    assert header["pixie_export"] == 1
    assert list(first)[:4] == ["table", "said_at", "role", "text"]
    assert first["text"].startswith("I work as a nurse")


def test_a_restored_pair_remembers_thinks_and_works_on_alike(original, chat, tmp_path):
    assert restore(chat, exported(original), tmp_path).added

    assert memories(chat) == memories(original)
    assert chat.views.profiles() == original.views.profiles()
    for question in ("Where does her sister live?", "What is the dog called?"):
        assert chat.recall(question) == original.recall(question)
    due = "SELECT job, due_at FROM work WHERE pair_id = :pair ORDER BY job"
    assert run(chat, due) == run(original, due) != []
    assert len(exported(chat).splitlines()) == len(exported(original).splitlines())
    assert "sweetheart" in chat.listen("I moved to Riga last week.").prompt
    assert work_off(chat).count == 0
    chat.data.forget_messages(["live"])
    assert "sweetheart" not in exported(chat)
    assert "sweetheart" in exported(original)


def test_restoring_twice_adds_nothing_and_other_data_is_refused(original, chat, pixie, tmp_path):
    restore(chat, exported(original), tmp_path)
    assert not restore(chat, exported(original), tmp_path).added

    other = new_chat(pixie)
    other.listen("Hello.")
    with pytest.raises(InvalidInput, match="pixie forget"):
        restore(other, exported(original), tmp_path)


def changed(table, /, **values):
    def change(lines):
        at = next(at for at, line in enumerate(lines) if json.loads(line).get("table") == table)
        return [*lines[:at], json.dumps(json.loads(lines[at]) | values), *lines[at + 1 :]]

    return change


DAMAGE = {
    "no end": lambda lines: lines[:-1],
    "half a line": lambda lines: [*lines[:5], lines[5][:40]],
    "a line less": lambda lines: lines[:-2] + lines[-1:],
    "a later version": lambda lines: ['{"pixie_export": 2}', *lines[1:]],
    "an owner": changed("messages", pair_id=1),
    "a role": changed("messages", role="narrator"),
    "labels": changed("messages", labels={"arousal": "high"}),
    "NUL": changed("messages", text="a\0b"),
    "a year": changed("messages", said_at="0001-01-01T00:00:00+14:00"),
    "a zone": changed("pairs", timezone="Nowhere/Land"),
    "a stray message": changed("nodes", message_id=10**12),
    "a stray successor": changed("nodes", superseded_by=10**12),
    "a stray edge": changed("edges", targets={"999999999": [["entity"], 1, 1]}),
    "a weight": changed("nodes", base=-1),
    "a vector": changed("nodes", vector="AAEAAD+AAAA="),
    "a reading": changed("readings", packed="AAAA"),
    "a document": changed("documents", document={"text": 1}),
    "a job": changed("work", job="unheard of"),
    "a table": changed("work", table="jobs"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_export_stores_nothing(damage, original, pixie, tmp_path):
    chat = pixie.pair("never", "stored")
    lines = DAMAGE[damage](exported(original).splitlines())

    with pytest.raises(InvalidInput):
        restore(chat, "\n".join(lines), tmp_path)

    with pixie.services.database.connect() as db:
        assert pairs.version(db, chat.key) is None


@given(st.sets(st.integers(1, 50)), st.integers(1, 50))
def test_an_id_leads_to_its_own_row_or_to_none(old, key):
    numbering = Numbering(sorted(old), range(100, 100 + len(old)))
    earlier = sum(each <= key for each in old)

    assert numbering.get(key) == (99 + earlier if key in old else -key)
    assert numbering.up_to(key) == (99 + earlier if earlier else 0)


def test_every_table_hangs_on_a_pair_and_every_column_that_can_hold_an_id_is_known():
    """A new one must be named as `references` says, or be listed here as holding no id."""
    plain = {"hash_dirty", "distilled", "replies", "attempts", "given", "labels", "stance", "setup"}
    plain |= {"embedder"}
    for table in layout.TABLES.values():
        parents = {key.column.table.name for key in table.foreign_keys if key.ondelete == "CASCADE"}
        assert table in (tables.pairs, tables.characters) or parents & {"pairs", "messages"}
        for column in layout.columns(table):
            if isinstance(getattr(column.type, "item_type", column.type), BigInteger | JSONB):
                assert column.name in REFERENCES | plain | {"id", "document", "content"}, column


def test_every_shelf_is_found_and_names_its_references_by_the_convention():
    for name in ("turn", "agents"):
        folder = import_module(f"{package.__name__}.{name}")
        for module in walk_packages(folder.__path__, f"{folder.__name__}."):
            values = vars(import_module(module.name)).values()
            assert {each for each in values if isinstance(each, Shelf)} <= set(shelves())
    no_ids = {"turns_analysed", "external_id"}
    for shelf in shelves():
        schema = shelf._adapter.json_schema()
        for kind in (schema, *schema.get("$defs", {}).values()):
            for field in kind.get("properties", {}).keys() - REFERENCES - no_ids:
                assert not re.search(r"_ids?$|message|node|turns?(_|$)", field), (
                    shelf._name,
                    field,
                )
