"""The commands that show what Pixie knows."""

from typing import Annotated

import typer

from pixie.worker.cli.common import (
    Character,
    Json,
    User,
    console,
    open_chat,
    open_services,
    print_json,
    print_table,
    table,
)


def recall(
    query: str,
    user: User,
    character: Character,
    k: Annotated[int, typer.Option("-k", help="How many messages to show.")] = 10,
    as_json: Json = False,
) -> None:
    """Find the messages that answer a question."""
    with open_chat(user, character) as chat:
        hits = chat.recall(query, k)
    if as_json:
        return print_json(hits)
    rows = [(h.said_at and h.said_at.date(), h.speaker, h.text, *h.message_ids) for h in hits]
    return print_table(
        ("Date", "Speaker", "Message", "Id"), rows, "Nothing is stored for this pair."
    )


def memories(user: User, character: Character, as_json: Json = False) -> None:
    """List long-term and short-term memories."""
    with open_chat(user, character) as chat:
        found = chat.views.memories()
    if as_json:
        return print_json(found)
    rows = [
        (m.id, m.state, m.said_at.date(), m.observer, f"{m.strength:.2f}", m.count, m.text)
        for m in found
    ]
    headings = ("Id", "State", "Said", "By", "Strength", "Count", "Memory")
    return print_table(headings, rows, "No memories yet.")


def profile(user: User, character: Character, as_json: Json = False) -> None:
    """Show the five profiles of each actor."""
    with open_chat(user, character) as chat:
        profiles = chat.views.profiles()
    if as_json:
        return print_json(profiles)
    for actor, name in zip(profiles.values(), (user, character), strict=True):
        rows = [(facet, f"{one.text or 'Nothing to go on yet.'}\n") for facet, one in actor.items()]
        console().print(table((name, ""), rows))
    return None


def pairs(as_json: Json = False) -> None:
    """List the pairs that Pixie knows."""
    from pixie.store.pairs import keys

    with open_services() as services, services.database.connect() as db:
        found = keys(db)
    if as_json:
        return print_json([key._asdict() for key in found])
    return print_table(("User", "Character"), found, "No pairs yet.")
