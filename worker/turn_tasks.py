"""The turn path's door on the `turn` queue: the only tasks whose messages hold text."""

import logging
from functools import cache
from typing import TYPE_CHECKING, Any

from celery import Celery
from celery.worker.request import Request

from pixie.errors import InvalidInput, PixieError
from pixie.worker.config import TURN_TASKS

if TYPE_CHECKING:
    from pixie.turn.chat import Pixie

HIDDEN = "(private)"
TIME_LIMIT_SECONDS = 120
# How Celery's log messages begin that go on to quote a whole message.
_QUOTING = (
    "Received unregistered task",
    "Received and deleted unknown message",
    "Received invalid task message",
    "Can't decode message body",
)


class PrivateRequest(Request):
    """Keeps a task's arguments out of logs, and out of what Flower can ask a worker."""

    def __init__(self, message: Any, *args: Any, **kwargs: Any) -> None:
        message.headers.update(argsrepr=HIDDEN, kwargsrepr=HIDDEN)
        super().__init__(message, *args, **kwargs)

    def info(self, safe: bool = False) -> Any:
        return super().info(safe=True)


def _without_body(record: logging.LogRecord) -> bool:
    """Celery logs the whole of a message that it cannot use, say for a misspelt task's name."""
    if cause := next(filter(str(record.msg).startswith, _QUOTING), None):
        record.msg, record.args, record.exc_info = f"{cause}; it was discarded.", (), None
    return True


class TurnFailed(Exception):
    """Names only the kind of error: its own message might quote a conversation."""


@cache
def _pixie() -> "Pixie":
    from pixie.turn.chat import Pixie

    return Pixie()


def _call(name: str, /, *args: Any, **kwargs: Any) -> object:
    from inspect import signature

    from pydantic_core import to_jsonable_python

    if len(args) < 2:
        raise InvalidInput(
            f"The first two arguments of pixie.{name} are the user and the character."
        )
    method, args = getattr(_pixie().pair(*args[:2]), name), args[2:]
    try:
        signature(method).bind(*args, **kwargs)
    except TypeError as error:
        raise InvalidInput(f"pixie.{name}: {error}") from None
    return to_jsonable_python(method(*args, **kwargs))


def register_turn_tasks(app: Celery) -> None:
    logging.getLogger("celery.worker.consumer.consumer").addFilter(_without_body)
    for name in TURN_TASKS:
        _register(app, name)


def _register(app: Celery, name: str) -> None:
    @app.task(
        name=f"pixie.{name}",
        Request=PrivateRequest,
        send_events=False,
        resultrepr_maxsize=0,
        throws=(PixieError,),
        time_limit=TIME_LIMIT_SECONDS,
        soft_time_limit=TIME_LIMIT_SECONDS - 10,
        # A host that got no answer asks again with the same id. Delivered again an hour later,
        # a turn would be stored out of its place.
        acks_late=False,
    )
    def task(*args: Any, **kwargs: Any) -> object:
        try:
            return _call(name, *args, **kwargs)
        except PixieError:
            raise
        except Exception as error:
            kind = type(error).__name__
        raise TurnFailed(kind)
