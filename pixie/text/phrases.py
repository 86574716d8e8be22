"""Text that Pixie writes, kept in both of its languages side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from pixie.text.languages import Language


class Words(NamedTuple):
    en: str
    de: str

    def say(self, language: Language, **parts: "Words | object") -> str:
        """Fill in the template. A part that is itself `Words` is taken in the same language."""
        filled = {
            name: part.say(language) if isinstance(part, Words) else part
            for name, part in parts.items()
        }
        template = self.de if language == Language.GERMAN else self.en
        return template.format(**filled)


def joined(items: Sequence[str], language: Language) -> str:
    """Return "a, b and c"."""
    conjunction = Words(" and ", " und ").say(language)
    return conjunction.join(filter(None, (", ".join(items[:-1]), *items[-1:])))
