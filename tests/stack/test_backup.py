import stat

import pytest

from pixie.errors import InvalidInput, NotFound, PixieError
from pixie.home import Home
from pixie.store.migrate import upgrade
from pixie.worker.stack.backup import backup, restore
from pixie.worker.stack.lifecycle import servers_only
from tests.servers import isolated_settings
from tests.stack.support import family, query


def add_pair(settings, user):
    columns = "user_id, character_id, timezone"
    query(settings, f"INSERT INTO pairs ({columns}) VALUES ('{user}', 'nova', 'UTC')")


def users(settings):
    return [user for [user] in query(settings, "SELECT user_id FROM pairs ORDER BY id")]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    settings = isolated_settings(home=tmp_path_factory.mktemp("backup"))
    with servers_only(settings):
        upgrade(Home(settings).database_url)
        yield settings


@pytest.fixture
def saved(running, tmp_path):
    """A backup that knows Jörg, of a database that has met Ben since."""
    query(running, "DELETE FROM pairs")
    add_pair(running, "Jörg")
    backup(running, tmp_path / "my backup")
    add_pair(running, "Ben")
    return tmp_path / "my backup"


def test_restoring_needs_consent_and_then_leaves_only_the_backup(running, saved):
    with pytest.raises(PixieError, match="--yes"):
        restore(running, saved, replace=False)
    assert users(running) == ["Jörg", "Ben"]
    query(running, "CREATE TABLE newer (pair_id bigint REFERENCES pairs)")

    restore(running, saved, replace=True)

    add_pair(running, "Cleo")
    assert users(running) == ["Jörg", "Cleo"]
    assert query(running, "SELECT to_regclass('newer')") == [(None,)]
    assert query(running, "SELECT epoch > 0 FROM pairs WHERE user_id = 'Jörg'") == [(True,)]


def test_a_backup_is_private_and_fills_a_new_home(saved, tmp_path):
    fresh = isolated_settings(home=tmp_path / "fresh")

    restore(fresh, saved, replace=False)

    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert not family(fresh)
    with servers_only(fresh):
        assert users(fresh) == ["Jörg"]


def test_a_damaged_backup_changes_nothing(running, saved):
    whole = saved.read_bytes()
    for damaged in (whole[:-20], b"", b"DROP TABLE pairs;"):
        saved.write_bytes(damaged)
        with pytest.raises(InvalidInput, match="Nothing was changed"):
            restore(running, saved, replace=True)

    assert users(running) == ["Jörg", "Ben"]


def test_a_backup_from_a_newer_release_is_refused_before_anything_is_dropped(running, saved):
    query(running, "UPDATE alembic_version SET version_num = version_num || '+'")
    backup(running, saved)
    query(running, "UPDATE alembic_version SET version_num = rtrim(version_num, '+')")

    with pytest.raises(InvalidInput, match="newer release"):
        restore(running, saved, replace=True)


def test_a_mistyped_home_does_not_overwrite_a_backup_with_nothing(tmp_path):
    with pytest.raises(NotFound, match="PIXIE_HOME"):
        backup(isolated_settings(home=tmp_path), tmp_path / "backup")


def test_a_backup_that_cannot_be_written_leaves_no_file(running, tmp_path):
    (tmp_path / "folder").mkdir()

    with pytest.raises(InvalidInput, match="cannot be written"):
        backup(running, tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
