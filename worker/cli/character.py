"""The commands that say who the character is."""

from typing import Annotated

import typer

from pixie.worker.cli.common import Character, Json, User, open_chat, print_json, print_table

_Text = str | None


def seed(
    user: User,
    character: Character,
    text: Annotated[_Text, typer.Argument(help="An instruction to add.")] = None,
    replace: Annotated[int | None, typer.Option(help="The id of the one it replaces.")] = None,
    beyond_limit: Annotated[
        bool, typer.Option("--beyond-limit", help="Add it although there are three.")
    ] = False,
    remove: Annotated[int | None, typer.Option(help="The id of one to switch off.")] = None,
    restore: Annotated[int | None, typer.Option(help="The id of one to switch on again.")] = None,
    as_json: Json = False,
) -> None:
    """Show or change the seed character: short instructions about who the character is."""
    with open_chat(user, character) as chat:
        if remove is not None:
            chat.character.remove_seed(remove)
        if restore is not None:
            chat.character.restore_seed(restore)
        if text is not None:
            chat.character.add_seed(text, replace=replace, beyond_limit=beyond_limit)
        seeds = chat.character.seeds()
    if as_json:
        return print_json(seeds)
    rows = [(one.id, "active" if one.active else "removed", one.text) for one in seeds]
    return print_table(("Id", "State", "Instruction"), rows, "No seed character yet.")


def configure(
    user: User,
    character: Character,
    user_name: _Text = None,
    character_name: _Text = None,
    user_pronouns: Annotated[_Text, typer.Option(help="Such as she/her.")] = None,
    character_pronouns: _Text = None,
    timezone: Annotated[_Text, typer.Option(help="The user's, such as Europe/Berlin.")] = None,
) -> None:
    """Set a pair's names, pronouns and time zone."""
    with open_chat(user, character) as chat:
        chat.character.configure(
            user_name=user_name,
            character_name=character_name,
            user_pronouns=user_pronouns,
            character_pronouns=character_pronouns,
            timezone=timezone,
        )
    typer.echo("Saved.")
