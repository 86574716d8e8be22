"""Routes made from the methods that a Python host calls, so that the two cannot drift apart."""

import inspect
from collections.abc import Callable, Collection, Iterable, Sequence
from inspect import Parameter, Signature
from typing import Annotated, Any, get_args, get_origin

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, create_model

from pixie.errors import InvalidInput
from pixie.turn.chat import Chat
from pixie.turn.part import Part
from pixie.worker.http.dependencies import PAIR, PairChat, PathId

_BODY = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
_WITHOUT_BODY = ("GET", "DELETE")


class PartRoutes:
    """The routes of one part of a chat. Others are added to `router` in the usual way."""

    def __init__(self, part: type[Part], tag: str) -> None:
        self._part = part
        self.router = APIRouter(prefix=PAIR, tags=[tag])

    def expose(self, route: str, method: Callable[..., object], **types: object) -> None:
        """Serve a method at a route such as "DELETE /seeds/{seed_id}".

        Arguments that the path does not name come from the query for GET and DELETE, and else
        from a JSON body. `types` replaces annotations that mean nothing in JSON.
        """
        verb, path = route.split()
        signature = inspect.signature(method, eval_str=True)
        _, *arguments = (
            each.replace(annotation=types.get(each.name, _in_json(each.annotation)))
            for each in signature.parameters.values()
        )

        def endpoint(pair: Chat, body: BaseModel | None = None, **values: object) -> object:
            given = dict(body or ())
            if twice := given.keys() & {"self", *values}:
                raise InvalidInput(f"The body must not hold {min(twice)!r}.")
            return method(self._part(pair.path, pair.key), **values, **given)

        endpoint.__signature__ = _signature(verb, path, method.__name__, arguments)  # type: ignore[attr-defined]
        result = _in_json(signature.return_annotation)
        self.router.add_api_route(
            path,
            endpoint,
            methods=[verb],
            name=method.__name__,
            description=inspect.getdoc(method),
            response_model=result,
            status_code=204 if result is None else 200,
        )


def _in_json(annotation: Any) -> Any:
    if get_origin(annotation) in (Collection, Iterable, Sequence):
        return list[get_args(annotation)[0]]  # type: ignore[misc]
    return annotation


def _signature(verb: str, path: str, name: str, arguments: list[Parameter]) -> Signature:
    taken = [_keyword("pair", PairChat)]
    fields: dict[str, Any] = {}
    for each in arguments:
        if f"{{{each.name}}}" in path:
            kind = PathId if each.annotation is str else Annotated[int, Path(ge=0, lt=2**53)]
            taken.append(_keyword(each.name, kind))
        elif each.kind is Parameter.VAR_KEYWORD:
            taken.append(_keyword("body", dict[str, each.annotation]))  # type: ignore[name-defined]
        elif verb in _WITHOUT_BODY:
            taken.append(_keyword(each.name, Annotated[each.annotation, Query()], each.default))
        else:
            fields[each.name] = each.annotation, ... if each.default is each.empty else each.default
    if fields:
        title = f"{name.title().replace('_', '')}Request"
        taken.append(_keyword("body", create_model(title, __config__=_BODY, **fields)))
    return Signature(taken)


def _keyword(name: str, annotation: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
