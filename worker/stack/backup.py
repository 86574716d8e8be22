"""Saving a home's database to one file, and putting it back."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from alembic.script import ScriptDirectory
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from pixie.errors import InvalidInput, NotFound, PixieError
from pixie.home import Home
from pixie.settings import Settings
from pixie.store.migrate import configuration, upgrade
from pixie.worker.stack.lifecycle import exclusively, servers_only
from pixie.worker.stack.programs import install_servers
from pixie.worker.stack.servers import await_servers, libpq_url
from pixie.worker.stack.supervisor import SERVERS, WORKERS, Supervisor
from pixie.worker.stack.workers import await_web_servers, await_workers

# `pg_restore --clean` would leave whatever is newer than the backup. Extensions stay, as only a
# superuser could create them again.
_DROP_EVERYTHING = r"""
SELECT format('DROP %s IF EXISTS %s CASCADE', object.type, object.identity)
FROM pg_depend AS member, pg_identify_object(member.classid, member.objid, 0) AS object
WHERE member.refclassid = 'pg_namespace'::regclass
  AND object.schema = current_schema()
  AND object.type IN ('table', 'view', 'materialized view', 'sequence', 'function', 'type')
  AND (member.classid, member.objid) NOT IN
      (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')
ORDER BY object.type <> 'table'
\gexec
"""
# Caches in hosts compare a pair's counters, which have just gone back and could meet their old
# values again. An epoch that was never used makes each of them read afresh.
_NEW_EPOCH = """
RESET search_path;
UPDATE pairs SET epoch = greatest(epoch + 1, extract(epoch FROM clock_timestamp()) * 1000);
"""
_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
_PSQL = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")


def backup(settings: Settings, file: Path) -> None:
    """Write one consistent moment of the database. An older file is replaced only on success."""
    home = Home(settings)
    if not settings.database_url and not (home.path / "postgres").exists():
        raise NotFound(f"There is no database in {home.path}. Check PIXIE_HOME.")
    with exclusively(home), servers_only(settings), _replacing(file) as partial:
        _connected(home, "pg_dump", "--format=custom", f"--file={partial}")


def restore(settings: Settings, file: Path, *, replace: bool) -> None:
    """Make the database what the backup holds, in one transaction, and bring it up to date."""
    home = Home(settings)
    _check(home, file)
    with exclusively(home), servers_only(settings) as supervisor:
        if not replace and _has_data(home):
            raise PixieError(
                "The database already holds data, and restoring replaces all of it. "
                "Save it with `pixie backup`, then repeat this command with --yes."
            )
        with _script(home, file) as script, _paused(supervisor):
            _connected(home, "psql", *_PSQL, "--single-transaction", "--file=-", stdin=script)
            upgrade(home.database_url)


@contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(dir=file.parent, prefix=".pixie-") as folder:
            partial = Path(folder, "backup")
            partial.touch(mode=0o600)
            yield partial
            partial.replace(file)
    except OSError as error:
        raise InvalidInput(
            f"{file} cannot be written ({error.strerror}). Name a file in a folder of your own."
        ) from error


def _check(home: Home, file: Path) -> None:
    if not file.is_file():
        raise NotFound(f"There is no file {file}. Name one that `pixie backup` wrote.")
    version = _read(home, file, "--data-only", "--table=alembic_version")
    if not (found := re.search(r"^COPY .*\n(.+)\n\\\.$", version, re.MULTILINE)):
        raise InvalidInput(f"{file} holds no Pixie database. Name one that `pixie backup` wrote.")
    scripts = ScriptDirectory.from_config(configuration(home.database_url))
    if found[1] not in {script.revision for script in scripts.walk_revisions()}:
        raise InvalidInput(f"{file} was written by a newer release. Upgrade Pixie first.")


def _has_data(home: Home) -> bool:
    tables = _ask(home, _TABLES)
    if "pairs" in tables:
        return bool(_ask(home, "SELECT 1 FROM pairs LIMIT 1"))
    return bool(tables)


def _ask(home: Home, query: str) -> list[str]:
    return _connected(home, "psql", *_PSQL, "--tuples-only", "--no-align", "-c", query).split()


@contextmanager
def _script(home: Home, file: Path) -> Iterator[IO[bytes]]:
    """Unpack the whole backup first: fed through a pipe, half of a damaged one would commit."""
    with TemporaryFile(dir=home.folder("run"), buffering=0) as script:
        script.write(_DROP_EVERYTHING.encode())
        _read(home, file, "--no-owner", "--no-privileges", "--no-comments", stdout=script)
        script.write(_NEW_EPOCH.encode())
        # Servers older than PostgreSQL 17 do not know this setting.
        script.seek(0)
        if (at := script.read(8192).find(b"\nSET transaction_timeout")) >= 0:
            script.seek(at)
            script.write(b"\n--")
        script.seek(0)
        yield script


@contextmanager
def _paused(supervisor: Supervisor) -> Iterator[None]:
    """Stop a running stack's workers, and bring them back with nothing cached or queued."""
    if not supervisor.home.choices:
        yield
        return
    supervisor.stop_group(WORKERS)
    try:
        yield
    finally:
        supervisor.stop_group(SERVERS)
        supervisor.start_group(SERVERS)
        supervisor.start_group(WORKERS)
    await_servers(supervisor)
    await_workers(supervisor)
    await_web_servers(supervisor)


def _read(home: Home, file: Path, *options: str, stdout: IO[bytes] | None = None) -> str:
    try:
        return _run(home, "pg_restore", "--file=-", *options, str(file.absolute()), stdout=stdout)
    except subprocess.CalledProcessError as error:
        raise InvalidInput(
            f"{file} cannot be read as a backup ({_reason(error)}). Nothing was changed. "
            "Name a complete file that `pixie backup` wrote."
        ) from None


def _connected(home: Home, program: str, *options: str, stdin: IO[bytes] | None = None) -> str:
    address = conninfo_to_dict(libpq_url(home))
    # Arguments can be read by every user of the machine, and the environment cannot.
    password = address.pop("password", None)
    target = ("--no-password", f"--dbname={make_conninfo('', **address)}")
    secret = {"PGPASSWORD": str(password)} if password else {}
    try:
        return _run(home, program, *target, *options, secret=secret, stdin=stdin)
    except subprocess.CalledProcessError as error:
        raise PixieError(
            f"{program} failed ({_reason(error)}). Nothing was changed. Check the free disk space "
            "and the database user's rights, then try again."
        ) from None


def _run(
    home: Home,
    program: str,
    *arguments: str,
    secret: dict[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    stdout: IO[bytes] | None = None,
) -> str:
    return subprocess.run(
        [install_servers(home.settings.cache) / program, *arguments],
        env=os.environ | (secret or {}),
        stdin=stdin or subprocess.DEVNULL,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        check=True,
    ).stdout


def _reason(error: subprocess.CalledProcessError) -> str:
    lines: list[str] = error.stderr.splitlines() or [f"exit status {error.returncode}"]
    return next((line for line in lines if "error" in line.lower()), lines[-1])
