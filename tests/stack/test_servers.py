import os
import signal
import stat

import psutil
import psycopg
import pytest
import redis

from pixie.errors import PixieError, Unavailable
from pixie.home import Home
from pixie.worker.stack import down, processes
from pixie.worker.stack.lifecycle import servers_only
from pixie.worker.stack.servers import libpq_url
from tests.servers import isolated_settings
from tests.stack.support import eventually, family, query


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A home below a private folder, with a path that no socket could have."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    settings = isolated_settings(home=private / "Ana's 100% ; schön, ja" / ("long" * 40))
    with servers_only(settings):
        query(settings, "CREATE EXTENSION vector; CREATE TABLE kept AS SELECT 7 AS number")
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    yield settings
    Home(settings).link.unlink()


def answers(settings):
    try:
        return query(settings, "SELECT number FROM kept") == [(7,)]
    except psycopg.OperationalError:
        return False


def test_two_homes_run_side_by_side_and_stop_apart(awkward, servers):
    with servers_only(awkward):
        assert set(processes(awkward)) == {"postgres", "redis"}
        assert not set(processes(awkward).values()) & set(processes(servers).values())

    assert not family(awkward)
    assert processes(awkward) == {}
    assert query(servers, "SELECT 1") == [(1,)]


def test_the_servers_open_no_network_port(servers):
    with redis.Redis.from_url(Home(servers).redis_url, decode_responses=True) as client:
        assert client.config_get("port") == {"port": "0"}
    assert query(servers, "SHOW listen_addresses") == [("",)]
    for name in ("postgres", "redis", "run", "logs"):
        assert not (servers.home / name).stat().st_mode & 0o077


def test_a_failing_statement_is_not_quoted_in_the_log(awkward):
    with servers_only(awkward), pytest.raises(psycopg.DataError):
        query(awkward, "INSERT INTO kept VALUES ('I have a secret')")

    log = (awkward.home / "logs" / "postgres.log").read_text()
    assert "ready to accept" in log
    assert "secret" not in log


def test_killed_servers_come_back_with_the_data(awkward):
    with servers_only(awkward):
        before = processes(awkward)
        for pid in before.values():
            os.kill(pid, signal.SIGKILL)

        eventually(lambda: len(set(processes(awkward).values()) - set(before.values())) == 2)
        eventually(lambda: answers(awkward))


def test_down_finds_what_a_killed_supervisor_left(awkward):
    with servers_only(awkward) as supervisor:
        everyone = [process.pid for process in supervisor.process().children(recursive=True)]
        supervisor.process().kill()
        supervisor.wait()

        assert processes(awkward) == {}
        assert down(awkward)
        assert not any(map(_is_living, everyone))
        assert not down(awkward)


def _is_living(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_start_after_a_power_cut_trusts_no_old_pid(awkward, servers):
    with servers_only(awkward) as supervisor:
        for process in [supervisor.process(), *family(awkward)]:
            process.kill()
    # After a restart of the machine, the old number may be another home's server.
    stranger = processes(servers)["postgres"]
    for name in ("postmaster.pid", ".s.PGSQL.5432.lock"):
        file = awkward.home / "postgres" / name
        file.write_text(f"{stranger}\n" + file.read_text().partition("\n")[2])

    with servers_only(awkward):
        assert answers(awkward)
    assert processes(servers)["postgres"] == stranger


def test_a_server_that_cannot_start_is_quoted_and_nothing_is_left(awkward):
    file = awkward.home / "postgres" / "postgresql.auto.conf"
    file.write_text("no_such_setting = 1\n")
    try:
        with pytest.raises(Unavailable, match="no_such_setting"), servers_only(awkward):
            pass
    finally:
        file.write_text("")
    assert not family(awkward)


def test_data_of_another_major_version_are_left_alone(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("19\n")

    with (
        pytest.raises(PixieError, match=r"PostgreSQL 19.*pixie backup"),
        servers_only(isolated_settings(home=tmp_path)),
    ):
        pass


def test_a_server_that_the_operator_names_is_not_started(tmp_path, servers):
    settings = isolated_settings(home=tmp_path, database_url=libpq_url(Home(servers)))

    with servers_only(settings):
        assert set(processes(settings)) == {"redis"}


def test_an_operators_server_that_is_down_is_named_without_its_password(tmp_path):
    url = f"postgresql://ana:s3cret@/pixie?host={tmp_path}"
    settings = isolated_settings(home=tmp_path, database_url=url)

    with pytest.raises(Unavailable, match="PIXIE_DATABASE_URL") as raised, servers_only(settings):
        pass
    assert "s3cret" not in str(raised.value)
    assert not family(settings)
