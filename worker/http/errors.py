"""Errors as answers, in the shape that OpenAI clients show, and in the log without their text."""

import logging
import traceback
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from pixie.errors import InvalidInput, NotFound, PixieError, Unavailable
from pixie.text.clean import clean

logger = logging.getLogger("pixie.http")
_STATUS = {InvalidInput: 422, NotFound: 404, Unavailable: 503, PixieError: 409}


class Cause(BaseModel):
    message: str
    type: str


class Problem(BaseModel):
    error: Cause


PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": meaning}
    for status, meaning in {
        400: "The address or the body cannot be read",
        401: "The bearer token is missing or wrong",
        404: "No such pair or record",
        409: "It cannot be done now",
        413: "The request is too large",
        422: "The input is invalid, and nothing of it was stored",
        503: "A server that Pixie needs is down",
    }.items()
}


def problem_of(error: PixieError) -> dict[str, Any]:
    return Problem(error=Cause(message=clean(str(error)), type=type(error).__name__)).model_dump()


def response_to(
    error: PixieError, status: int | None = None, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    status = status or next(code for kind, code in _STATUS.items() if isinstance(error, kind))
    return JSONResponse(problem_of(error), status, headers)


def log_failure(what: str, error: BaseException) -> None:
    """Log the kind of error and where it arose. Its own message might quote a conversation."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Unavailable):
        logger.warning("%s: %s", what, error)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("%s: %s\n%s", what, type(error).__name__, frames)


def answer_errors(app: FastAPI) -> None:
    @app.exception_handler(PixieError)
    async def refused(_: Request, error: PixieError) -> JSONResponse:
        return response_to(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:200]
        return response_to(InvalidInput(f"{place}: {first['msg']}"))

    @app.exception_handler(HTTPException)
    async def unserved(_: Request, error: HTTPException) -> JSONResponse:
        if error.status_code == 404:
            return response_to(NotFound("No such address. In an id, write a slash as %2F."))
        return response_to(InvalidInput(error.detail), error.status_code, error.headers)
