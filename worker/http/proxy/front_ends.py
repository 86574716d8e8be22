"""Telling what the two said from everything else that front ends put into a request."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pixie.ei.vocabulary import Role
from pixie.imports.content import Words, role_of, words_in
from pixie.imports.report import Skip
from pixie.text.clean import clean
from pixie.turn.resent import Line

Json = dict[str, Any]
ATTACHMENT = "[attachment]"
_OPENING_WORDS = 400  # characters, in which a task shows itself

_TASK = re.compile(
    r"""\[?(
    # Open WebUI: titles, tags, follow-ups, queries, image prompts and autocompletion
      \#\#\#\ Task:\s+(generate|suggest|analyze\ the\ chat|you\ are\ an\ autocompletion)
    | Available\ Tools:
    | Your\ task\ is\ to\ reflect\ the\ speaker's
    | You\ have\ been\ provided\ with\ a\ set\ of\ responses
    | Create\ a\ concise,\ 3-5\ word
    # SillyTavern: impersonation, summaries, expressions, backgrounds and image prompts
    | Write\ your\ next\ reply\ from\ the\ point\ of\ view\ of
    | (Ignore\ previous\ instructions|Pause\ your\ roleplay)(\.|\ and)\s+
      (summarize|provide|classify|choose|your\ next\ response)
    | In\ the\ next\ response\ I\ want\ you\ to\ provide\ only
    # Titles, as other programs ask for them
    | (please\ )?(generate|create|write|provide)\b[^\n]{0,50}\btitle\b[^\n]{0,50}
      \b(this|the|following)\ (conversation|chat)\b
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTINUE = re.compile(r"\[Continue (your last|the following) message")
_NEW_CHAT = re.compile(r"\[Start a new (group )?chat", re.IGNORECASE)
_TOOL_IMAGES = "Here are the images from the tool results"
_CODE_INTERPRETER = re.compile(r"\n#### (Tools Available|Code Interpreter)\n")
_DETAILS = re.compile(
    r'<details type="(reasoning|tool_calls|code_interpreter)".*?(</details>|\Z)', re.DOTALL
)


class _Message(NamedTuple):
    role: Role | None  # None for what the front end says itself
    text: str


@dataclass(frozen=True, slots=True)
class Talk:
    history: list[Line]  # up to the user's last message
    begun: str = ""  # a reply to go on with, or a prefill
    continues: bool = False  # whether the front end says that it is the former


def talk_in(sent: Sequence[Json], names: Collection[str]) -> Talk | None:
    """Return None for housekeeping, and for whatever else answers no message of the user."""
    messages = [message for each in sent if (message := _read(each, names))]
    if not messages or _is_housekeeping(messages):
        return None
    starts = (at for at, message in enumerate(messages) if _NEW_CHAT.match(message.text))
    spoken = [m for m in messages[max(starts, default=0) :] if m.role]  # Examples come before.
    lines = [
        Line(m.role, m.text) for at, m in enumerate(spoken) if m.role and not _note(spoken, at)
    ]
    asked = max((at + 1 for at, line in enumerate(lines) if line.by_user), default=0)
    if not asked or asked == len(lines):
        return Talk(lines) if asked else None
    continues = any(_CONTINUE.match(message.text) for message in messages[-3:])
    # An instruction after the character's own message asks for anything but a reply.
    if len(lines) - asked > 1 or not (continues or messages[-1].role):
        return None
    return Talk(lines[:asked], lines[-1].text, continues)


def reply_in(text: str, names: Collection[str]) -> str:
    """Return what the user reads as the character's words."""
    words = Words(_DETAILS.sub("", clean(text))).without_thought().text
    # Where the chat template opens the thought, the model only closes it.
    if "<think>" not in words:
        words = words.rpartition("</think>")[2]
    return _unsigned(words.strip(), names)


def _read(message: Json, names: Collection[str]) -> _Message | None:
    role, words = role_of(message), words_in(message.get("content"))
    if role is Skip.TOOL or message.get("tool_calls") or message.get("function_call"):
        return None
    text = clean(words.text).strip()
    example = str(message.get("name")).startswith("example_")
    if not isinstance(role, Role) or example or _CONTINUE.match(text) or _NEW_CHAT.match(text):
        return _Message(None, text)
    if role is Role.ASSISTANT:
        text = reply_in(text, names)
    elif text.startswith(_TOOL_IMAGES):
        return None
    else:
        text = _unsigned(_typed(text), names) or ATTACHMENT * (words.otherwise is Skip.ATTACHMENT)
    return _Message(role, text) if text else None


def _typed(text: str) -> str:
    """Take off the documents and instructions that Open WebUI wraps around a message."""
    if "</context>" in text and text.startswith(("### Task:", "Use the following context")):
        text = text.rpartition("</context>")[2]
        quoted, _, after = text.partition("</user_query>")
        text = after.strip() or quoted.replace("<user_query>", "", 1).strip()
    if text.startswith("<attached_files>"):
        text = text.partition("</attached_files>")[2].strip() or ATTACHMENT
    return _CODE_INTERPRETER.split(text, 1)[0].strip()


def _unsigned(text: str, names: Collection[str]) -> str:
    name, colon, words = text.partition(": ")
    return words.strip() if colon and name.casefold() in names else text


def _is_housekeeping(messages: Sequence[_Message]) -> bool:
    """A task comes last, or is the system prompt for a single message that holds its material."""
    places = messages if len(messages) <= 2 else messages[-1:]
    if any(_TASK.match(m.text, 0, _OPENING_WORDS) for m in places if m.role is not Role.ASSISTANT):
        return True
    return len(messages) <= 2 and "</chat_history>" in messages[-1].text


def _note(spoken: Sequence[_Message], at: int) -> bool:
    """An author's note in a speaker's role: in brackets, beside that speaker's real message."""

    def bracketed(message: _Message) -> bool:
        return message.text.startswith("[") and message.text.endswith("]")

    return bracketed(spoken[at]) and any(
        other.role is spoken[at].role and not bracketed(other)
        for other in spoken[max(at - 1, 0) : at + 2]
    )
