from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy.exc import IntegrityError

from pixie import PixieError
from pixie.home import Home
from pixie.store.database import Database, sql
from pixie.store.migrate import upgrade
from pixie.store.readings import pack, unpack
from pixie.store.tables import metadata
from pixie.text.reading import Reading
from pixie.text.sentences import split_sentences


def test_the_migrations_add_up_to_the_schema(pixie):
    with pixie.services.database.connect() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_upgrades_may_race_and_a_newer_database_is_refused(pixie, servers):
    with pixie.services.database.connect() as db:
        sql(db, "CREATE DATABASE raced")
    url = Home(servers).database_url.replace("@/pixie?", "@/raced?")
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        list(processes.map(upgrade, [url, url]))
    raced = Database(url)
    with raced.connect() as db:
        assert sql(db, "UPDATE alembic_version SET version_num = 'future'").rowcount == 1
    raced.close()
    with pytest.raises(PixieError, match="newer release"):
        upgrade(url)


def test_the_database_refuses_half_a_pair(pixie):
    with pixie.services.database.connect() as db, pytest.raises(IntegrityError):
        sql(db, "INSERT INTO pairs (user_id, character_id, timezone) VALUES ('ana', '', 'UTC')")


@given(st.text().filter(split_sentences))
def test_a_stored_reading_keeps_its_sentences(text):
    sentences = tuple(split_sentences(text))
    reading = Reading.of(text, sentences, np.full((len(sentences), 4), 0.5, np.float32))
    back = unpack(text, pack(reading))
    assert back.sentences == sentences
    assert np.array_equal(back.vectors, reading.vectors)
