from dataclasses import replace

import numpy as np

from pixie.language.embedder import BUILT_IN
from pixie.store import embedding
from pixie.store.database import to_json
from tests.data.story import HISTORY, exported, node, run
from tests.data.test_archive import restore
from tests.library import new_chat, pair_id

OTHER = replace(BUILT_IN, name="ollama:wider", width=BUILT_IN.width + 2)


class Wider:
    """The built-in encoder's meanings, in vectors that cannot be mixed up with its own."""

    name, width = OTHER.name, OTHER.width

    def __init__(self, encoder):
        self.encoder = encoder

    def embed(self, texts):
        return np.pad(self.encoder.embed(texts), ((0, 0), (2, 0)))

    def read(self, texts):
        read = self.encoder.read(texts)
        return [one.of(one.text, one.sentences, self.embed(one.sentences)) for one in read]


def move(chat, wider):
    pair = pair_id(chat)
    with chat.path.services.database.transaction() as db:
        said = embedding.unread(db, pair, OTHER.name, 100)
        embedding.save_readings(db, OTHER.name, {key: wider.read([t])[0] for key, t in said})
    for table in ("entries", "nodes"):
        widened = "CAST(CAST('{0,0}' AS real[]) || CAST(vector AS real[]) AS vector)"
        run(chat, f"UPDATE {table} SET vector = {widened} WHERE pair_id = :pair")
    chosen = "UPDATE pairs SET embedder = CAST(:other AS jsonb) WHERE id = :pair"
    run(chat, chosen, other=to_json(OTHER))


def test_a_pair_with_another_embedder_forgets_corrects_and_travels(
    told, pixie, tmp_path, monkeypatch
):
    wider = Wider(pixie.services.encoder)
    monkeypatch.setattr(pixie.services.embedders, "encoder", lambda *_: wider)
    move(told, wider)

    told.data.forget_messages(["m0"])
    told.data.correct_memory(node(told, "peanuts").id, "I am allergic to celery.")

    copy = new_chat(pixie)
    assert restore(copy, exported(told), tmp_path).added
    assert node(copy, "nurse").text == HISTORY[5][2]
    assert "celery" in exported(copy)
    assert "peanuts" not in exported(copy)
