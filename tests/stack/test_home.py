import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kombu import Connection

from pixie import home as home_module
from pixie.errors import InvalidInput, PixieError
from pixie.home import Choices, Home
from pixie.settings import Settings
from tests.servers import isolated_settings


def home(path, **settings):
    return Home(isolated_settings(home=path, **settings))


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_every_spelling_of_a_database_url_names_the_driver(tmp_path, scheme):
    given_url = home(tmp_path, database_url=f"{scheme}://ana:p%40ss@db/pixie")

    assert given_url.database_url == "postgresql+psycopg://ana:p%40ss@db/pixie"


def test_each_of_the_operators_urls_wins_on_its_own():
    half = home("/srv/pixie", redis_url="redis://cache/1")
    both = home("/srv/pixie", redis_url="redis://cache/1", database_url="postgres://db/pixie")

    assert half.broker_url == half.redis_url == "redis://cache/1"
    assert "host=/srv/pixie/postgres" in half.database_url
    assert half.is_local
    assert not both.is_local


def test_the_broker_uses_the_same_database_of_a_redis_socket(tmp_path, servers):
    url = home(tmp_path, redis_url=f"{Home(servers).redis_url}?db=3").broker_url

    with Connection(url) as broker:
        assert broker.default_channel.client.client_info()["db"] == 3


def test_an_encrypted_broker_is_verified_unless_the_operator_says_otherwise(tmp_path):
    chosen = "rediss://cache/0?ssl_cert_reqs=none"

    assert home(tmp_path, redis_url="rediss://cache/0").broker_url.endswith("reqs=required")
    assert home(tmp_path, redis_url=chosen).broker_url == chosen


def test_processes_that_start_together_agree_on_one_private_token(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        [token] = set(pool.map(lambda _: home(tmp_path).token, range(8)))

    assert (tmp_path / "token").read_text() == token
    assert stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600


def test_a_given_token_is_not_stored(tmp_path):
    assert home(tmp_path, token="mine").token == "mine"
    assert not list(tmp_path.iterdir())


def test_an_empty_token_file_lets_nobody_in(tmp_path):
    (tmp_path / "token").touch()

    with pytest.raises(PixieError, match="Delete it"):
        _ = home(tmp_path).token


def test_the_running_stacks_model_is_found_without_its_environment(tmp_path):
    choices = Choices(http_url="h", flower_url="f", model="tiny:q8", ollama_url="http://o")
    home(tmp_path).record(choices)
    assert (home(tmp_path).model, home(tmp_path).ollama_url) == ("tiny:q8", "http://o")

    home(tmp_path).record(None)
    assert home(tmp_path).model is None


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0/"), min_size=1, max_size=60))
def test_any_home_has_a_plain_path_that_leaves_room_for_a_sockets_name(name):
    found = home(f"/srv/{name}x/{name}y")
    path = str(found.link or found.path)

    assert len(os.fsencode(f"{path}/postgres/.s.PGSQL.5432")) < 104
    assert not set(path) & set(" ,:%?#&;@=")


def test_links_are_not_kept_where_others_could_replace_them(tmp_path):
    tmp_path.chmod(0o777)

    with pytest.raises(PixieError, match="not this user's alone"):
        home_module._claim(tmp_path)


def test_a_home_that_cannot_be_written_names_the_remedy(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(PixieError, match="Set PIXIE_HOME"):
        home(tmp_path / "file").folder("run")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("PIXIE_PORT", "many"),
        ("PIXIE_CPU_WORKERS", "0"),
        ("PIXIE_TOKEN", "s3cret,more"),
        ("PIXIE_DATABASE_URL", "mysql://ana:s3cret@db/pixie"),
        ("PIXIE_REDIS_URL", "cache:6379"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)

    with pytest.raises(InvalidInput, match=variable) as raised:
        Settings.load()
    assert value not in str(raised.value)


def test_another_process_reads_the_same_settings_whatever_it_inherits(tmp_path, monkeypatch):
    settings = isolated_settings(home=tmp_path, port=9000, token="mine")
    monkeypatch.setenv("PIXIE_DATABASE_URL", "postgres://db/inherited")
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)

    assert Settings.load().model_dump() == settings.model_dump()
