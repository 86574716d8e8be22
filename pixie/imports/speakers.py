"""Who, among the people in a chat, is the user and who the character."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import islice

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.fields import shown
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report

Names = Mapping[str, str]  # what the file identifies someone by, and what it calls them

_OPTIONS = {Role.USER: "--user-is", Role.ASSISTANT: "--character-is"}
_PARTS = {Role.USER: "the user", Role.ASSISTANT: "the character"}
_NOT_TYPED = re.compile(r"[\s_~()+\-\u200e\u200f\u2010-\u2015\u202a-\u202e\u2066-\u2069]")
_MAX_LISTED = 30


def cast(speakers: Names, options: ImportOptions, report: Report) -> dict[str, Role]:
    """Give two of the speakers their roles, or say which option would."""
    stated = {Role.USER: options.user_is, Role.ASSISTANT: options.character_is}
    chosen = {role: pick(speakers, name, _OPTIONS[role]) for role, name in stated.items() if name}
    if len(set(chosen.values())) < len(chosen):
        raise InvalidInput("--user-is and --character-is name the same speaker. Change one.")
    for role, own_id in ((Role.USER, options.user), (Role.ASSISTANT, options.character)):
        if role not in chosen and (key := guess(_unchosen(speakers, chosen), own_id)):
            chosen[role] = key
    _fill_the_other_role(speakers, chosen)
    for role, key in chosen.items():
        report.note(f"{shown(speakers[key])} is {_PARTS[role]}.")
    return {key: role for role, key in chosen.items()}


def pick(candidates: Names, name: str, option: str) -> str:
    """Return the one candidate that an option names."""
    found = [name] if name in candidates else _matching(candidates, name)
    if len(found) != 1:
        problem = "fits more than one of" if found else "is none of"
        raise InvalidInput(f"{option} {shown(name)} {problem} these: {listing(candidates)}.")
    return found[0]


def guess(candidates: Names, name: str | None) -> str | None:
    """Return the candidate with this name, if there is exactly one."""
    found = _matching(candidates, name) if name else []
    return found[0] if len(found) == 1 else None


def listing(candidates: Names) -> str:
    names = [
        shown(name) if name == key else f"{shown(name)} (id {shown(key)})"
        for key, name in islice(candidates.items(), _MAX_LISTED)
    ]
    more = len(candidates) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def _fill_the_other_role(speakers: Names, chosen: dict[Role, str]) -> None:
    missing = [role for role in Role if role not in chosen]
    others = _unchosen(speakers, chosen)
    if len(missing) == len(others) == 1:
        chosen[missing[0]] = next(iter(others))
    elif missing and others:
        raise InvalidInput(
            f"Say who is {' and who '.join(_PARTS[role] for role in missing)} with "
            f"{' and '.join(_OPTIONS[role] for role in missing)}. "
            f"The speakers are {listing(speakers)}."
        )


def _unchosen(speakers: Names, chosen: dict[Role, str]) -> Names:
    return {key: name for key, name in speakers.items() if key not in chosen.values()}


def _matching(candidates: Names, wanted: str) -> list[str]:
    """Match by id or whole name, failing that by first name."""
    plain = _plain(wanted)
    whole = [
        key
        for key, name in candidates.items()
        if plain in (_plain(name), _plain(key)) or key == f"user{wanted}"
    ]
    return whole or [k for k, name in candidates.items() if _plain(name.split(" ")[0]) == plain]


def _plain(name: str) -> str:
    """Drop what people leave out when they type a name or a phone number."""
    return _NOT_TYPED.sub("", unicodedata.normalize("NFKC", name)).casefold()
