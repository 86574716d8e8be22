"""The command that leads to the inspector."""

from urllib.parse import urlencode

import typer

from pixie.worker.cli.common import AnyCharacter, AnyUser


def inspect(user: AnyUser = None, character: AnyCharacter = None) -> None:
    """Print a link that opens the inspector. It holds the token, so keep it to yourself."""
    from pixie.errors import Unavailable
    from pixie.home import Home
    from pixie.settings import Settings
    from pixie.worker.stack import ports

    home = Home(settings := Settings.load())
    url = home.choices.http_url if home.choices else ports.url(settings.host, settings.port)
    if not ports.answers(f"{url}/health"):
        raise Unavailable(f"Pixie does not answer at {url}. Start it with `pixie up --detach`.")
    given = {"token": home.token, "user": user, "character": character}
    # Browsers never send a fragment, so the token reaches no server's log.
    typer.echo(f"{url}/#{urlencode({name: value for name, value in given.items() if value})}")
