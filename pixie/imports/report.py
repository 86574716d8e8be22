"""What one reading of an export found, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from pixie.ei.vocabulary import Role


class Format(StrEnum):
    PIXIE = "Pixie"
    CHATGPT = "ChatGPT"
    CLAUDE = "Claude"
    SILLYTAVERN = "SillyTavern"
    OPEN_WEBUI = "Open WebUI"
    OPENAI = "OpenAI messages"
    TELEGRAM = "Telegram"
    WHATSAPP = "WhatsApp"


class Skip(StrEnum):
    """Why a message was left out."""

    SYSTEM = "system text or notice"
    REASONING = "reasoning"
    TOOL = "function call or result"
    ATTACHMENT = "attachment"
    EMPTY = "empty"
    DELETED = "deleted"
    FORWARDED = "forwarded"
    OTHER_BRANCH = "on another branch"
    OTHER_SPEAKER = "said by someone else"
    UNKNOWN_ROLE = "unknown role"
    OTHER_CHAT = "in another chat"
    NOT_TO_REMEMBER = "marked as not to be remembered"
    REPEATED = "repeated in the export"


@dataclass(slots=True)
class Report:
    """Filled while an export is read. Give each reading a new one."""

    format: Format | None = None
    by_role: Counter[Role] = field(default_factory=Counter)
    conversations: int = 0
    undated: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @property
    def read(self) -> int:
        return self.by_role.total()

    def skip(self, reason: Skip, count: int = 1) -> None:
        if count:
            self.skipped[reason] += count

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
