"""Starting and stopping a home's stack."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pixie.errors import PixieError, Unavailable
from pixie.home import Choices, Home
from pixie.settings import Settings
from pixie.worker.stack import ports
from pixie.worker.stack.interrupts import as_keyboard_interrupt
from pixie.worker.stack.model_server import choose_model_server
from pixie.worker.stack.servers import await_servers, local_servers
from pixie.worker.stack.supervisor import MODELS, SERVERS, WORKERS, Supervisor
from pixie.worker.stack.workers import await_web_servers, await_workers, web_servers, workers


def up(settings: Settings, *, detach: bool, on_ready: Callable[[], None] = lambda: None) -> None:
    """Start the stack. Unless it is detached, stay until it is interrupted or stopped."""
    supervisor = Supervisor(Home(settings))
    with as_keyboard_interrupt():
        with exclusively(supervisor.home):
            if supervisor.process() and supervisor.home.choices:
                _join(supervisor, detach=detach)
            else:
                _start(supervisor, web=True)
        if detach:
            on_ready()
        else:
            _attend(supervisor, on_ready)


@contextmanager
def temporary_stack(settings: Settings, *, web: bool = True) -> Iterator[Settings]:
    """Run a stack that leaves nothing behind, and never touches the operator's servers."""
    with as_keyboard_interrupt(), TemporaryDirectory(prefix="pixie-") as folder:
        port, flower_port = ports.free_ports(2)
        place = {"home": Path(folder).resolve(), "database_url": None, "redis_url": None}
        addresses = {"host": ports.LOOPBACK, "port": port, "flower_port": flower_port}
        home = Home(settings.model_copy(update=place | addresses))
        supervisor = Supervisor(home)
        try:
            _start(supervisor, web=web)
            yield home.settings
        finally:
            supervisor.stop()
            if home.link:
                home.link.unlink(missing_ok=True)


@contextmanager
def servers_only(settings: Settings) -> Iterator[Supervisor]:
    """Have PostgreSQL and Redis running: the stack's, or else started for this block alone."""
    supervisor = Supervisor(Home(settings))
    if supervisor.process():
        await_servers(supervisor)
        yield supervisor
        return
    supervisor.stop()
    try:
        supervisor.start({SERVERS: local_servers(supervisor.home)})
        await_servers(supervisor)
        yield supervisor
    finally:
        supervisor.stop()


@contextmanager
def exclusively(home: Home) -> Iterator[None]:
    """Wait until no other command is starting, saving or restoring this home."""
    from filelock import FileLock, Timeout

    lock = FileLock(home.folder("run") / "command.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another command that is working on this home …", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _start(supervisor: Supervisor, *, web: bool) -> None:
    supervisor.stop()  # Whatever a killed supervisor or a killed start has left.
    try:
        _start_in_order(supervisor, web=web)
    except BaseException as error:
        supervisor.stop()
        if isinstance(error, OSError):
            raise Unavailable(
                f"The stack could not start ({error}). Check the free disk space and the "
                f"permissions of {supervisor.home.path}, then run `pixie up` again."
            ) from error
        raise


def _start_in_order(supervisor: Supervisor, *, web: bool) -> None:
    from pixie.language.encoder_files import fetch_encoders
    from pixie.store.migrate import upgrade
    from pixie.worker.stack.embedder import adopt_embedder

    home, settings = supervisor.home, supervisor.home.settings
    if web:
        ports.check_ports(settings)
    model_server = choose_model_server(home) if settings.model or settings.embedder else None
    groups = {
        SERVERS: local_servers(home),
        MODELS: model_server.services if model_server else (),
        WORKERS: workers(home) + (web_servers(home) if web else []),
    }
    fetch_encoders(settings.cache)
    supervisor.start(groups)
    await_servers(supervisor)
    upgrade(home.database_url)
    choices = _choices(settings)
    if model_server:
        wanted = {"model": settings.model, "embedder": settings.embedder}
        names = {use: model_server.provide(n, supervisor) for use, n in wanted.items() if n}
        choices = choices.model_copy(update=names | {"ollama_url": model_server.url})
    home.record(choices)
    adopt_embedder(settings)
    supervisor.start_group(WORKERS)
    if web:
        await_web_servers(supervisor)
    await_workers(supervisor)


def _choices(settings: Settings) -> Choices:
    return Choices(
        http_url=ports.url(settings.host, settings.port),
        flower_url=ports.url(ports.LOOPBACK, settings.flower_port),
        requested_model=settings.model,
        requested_embedder=settings.embedder,
        ollama_url=settings.ollama_url,
    )


def _join(supervisor: Supervisor, *, detach: bool) -> None:
    """A second `up --detach` is content with the running stack, unless it asks for another."""
    home = supervisor.home
    asked = {f"requested_{use}" for use in ("model", "embedder") if getattr(home.settings, use)}
    compared = {"http_url", "flower_url", *asked}
    wanted = _choices(home.settings).model_dump(include=compared)
    same = home.choices and home.choices.model_dump(include=compared) == wanted
    if not (detach and same):
        raise PixieError(
            f"A stack is already running in {home.path}"
            f"{'' if same else ', with another model or other ports'}. "
            "Stop it with `pixie down` first, or set PIXIE_HOME to run a second one."
        )
    supervisor.start_group(WORKERS)  # A command that was killed may have left them stopped.
    await_web_servers(supervisor)
    await_workers(supervisor)


def _attend(supervisor: Supervisor, on_ready: Callable[[], None]) -> None:
    asked_to_end = False
    try:
        with suppress(KeyboardInterrupt):
            on_ready()
            if not (asked_to_end := supervisor.wait()):
                raise Unavailable("The supervisor was killed. Run `pixie up` again.")
    finally:
        # After `pixie down` the home may already belong to the next stack.
        if not asked_to_end:
            supervisor.stop()
