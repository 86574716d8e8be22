"""Which parts of a message are the speaker talking, and not code, a letter or a stage direction."""

import re
from collections.abc import Collection, Iterator

HIDDEN = "\0"  # stored text never holds it
LONGEST_TALK = 8_000  # characters; nobody types more, so the middle of such a message was pasted
LONGEST_REMARK = 600  # around a pasted text

_DOCUMENT = (
    r"letter|e-?mail|mail|message|text|note|post|article|essay|story|poem|draft|excerpt|passage"
    r"|chapter|review|transcript|document|cv|resume|résumé|bio|lyrics|speech|paragraph|translation"
    r"|brief|nachricht|artikel|aufsatz|geschichte|gedicht|entwurf|auszug|kapitel|dokument|rede"
    r"|lebenslauf|anschreiben|absatz|übersetzung"
)
_REPORTING = (
    r"wrote|writes|written|sent|texted|said|says|told me|tells me|asked|replied|posted|reads"
    r"|schrieb|schreibt|geschrieben|geschickt|sagte?|gesagt|meinte?"
)
_EDITING = (
    r"translate|proofread|summari[sz]e|rewrite|rephrase|übersetze?|korrigiere?|zusammenfassen"
)
# "Long story short:" and "wie gesagt:" lead in to the speaker's own words.
_NO_IDIOM = "".join(
    rf"(?<!\b{word} )"
    for word in "i long true funny side quick please wie ehrlich kurz gute schlechte".split()
)
_LEADS_IN = re.compile(
    rf"\b(?!note:){_NO_IDIOM}(?:{_DOCUMENT}|{_REPORTING}|{_EDITING}|(?:read"
    r"|check|fix|edit) this|lies)\b"
    r"[^.!?:\n]{0,80}(?:[.!?][^.!?:\n]{0,40})?:(?=\s)"
    rf"|\b(?:here['’]?s|here is|this is|hier ist|hier kommt|{_EDITING})\b[^.!?\n]{{0,40}}"
    rf"\b(?:{_DOCUMENT}|this|{_REPORTING})\b[^.!?\n]{{0,60}}[.!?]?(?=[ \t]*\n)"
    r"|(?<!\bI )\b(?:wrote|sent|texted|posted)(?: me| us)? this(?: \w+)?\.(?= )",
    re.IGNORECASE,
)
_PROMISES_TEXT = re.compile(
    rf"\b(?:paste|forward|copy|show you|send you|read you|kopiere?|schicke?|zeige?)\b"
    rf"[^.!?\n]{{0,40}}\b(?:{_DOCUMENT}|{_REPORTING})\b"
    rf"|\b(?:{_DOCUMENT}|{_REPORTING})\b.{{0,60}}:$",
    re.IGNORECASE,
)
_ORDERS_TEXT = re.compile(
    rf"\b(?:write|draft|compose|make up|schreibe?|verfasse?|erfinde?|formuliere?)\b"
    rf"(?: (?:me|us|mir|uns|bitte|mal))*+ (?:an?|my|the|eine?n?|meine?n?)\b[^.!?\n]{{0,40}}"
    rf"(?:{_DOCUMENT})\b|\b(?:{_EDITING})\b",
    re.IGNORECASE,
)
_SALUTATION = re.compile(
    r"(?:^|(?<=[.!?:] ))[\"“„]?(?:(?P<formal>dear(?:est)?|liebe[rs]?|sehr geehrte[rs]?)"
    r"|hi|hey|hello|hallo) (?P<name>\w+)(?: [\w.]+){0,3}[,!]"
    r"|^(?:from|subject|von|betreff): |^-{3,} ?(?:forwarded|original|weitergeleitet)",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNATURE = re.compile(
    r"^(?:love|lots of love|yours|best|regards|sincerely|cheers|(?:kind|best"
    r"|warm) (?:regards|wishes)"
    r"|(?:\w+ ){0,2}gr(?:üße|üßen|uß)|alles liebe|deine?)\b[^\n]{0,30}(?:\n[^\n]{1,30})?\n\n",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNED = re.compile(
    r"[.!?]\s+(?:Love|Yours|Sincerely|(?:Kind |Best )?[Rr]egards"
    r"|\w+ Grüße),\s+(?P<name>[A-Z]\w+)\s*$"
)
_NOT_SPEECH = re.compile(
    r"```.*?(?:```|\Z)"
    r"|^(?:>|\||#{1,6} |(?: {4}|\t)|(?:def|class|import|return|const|SELECT) )[^\n]*"
    r"|^[^\n]*[{};]$"
    r"|\[(?!\w+\])[^\[\]]{1,500}\]"
    r"|\(\([^()]{1,500}\)\)|\((?i:ooc)[^()]{0,500}\)|https?://\S+"
    # Asterisks around one word inside a sentence are emphasis.
    r"|(?<![\w*,] )(?<![\w*])\*[^*\s][^*]{0,1500}\*(?!\*)|(?<![\w*])\*\w+ [^*]{1,1500}\*(?!\*)",
    re.DOTALL | re.MULTILINE,
)
_QUOTED = r"[\"“„«»][^\"“”„«»]{12,2000}[\"”“»«]"
_REPORTED = re.compile(
    rf"(?:\b\w{{1,20}} ){{0,4}}(?<!\bI )(?<!\bich )\b"
    rf"(?:{_REPORTING})\b[^\"“„«».!?]{{0,20}}{_QUOTED}"
    rf"|{_QUOTED},? (?:(?:my|mein\w*) \w+ (?:{_REPORTING})|(?:{_REPORTING}) m[ye])",
    re.IGNORECASE,
)


def announces_text(earlier: str) -> bool:
    """Return whether a message says that the speaker's next one will be someone else's text."""
    return _PROMISES_TEXT.search(earlier[-LONGEST_REMARK:].rstrip()) is not None


def orders_text(request: str) -> bool:
    """Return whether the reply to this will be a piece of writing, whose "I" is nobody's."""
    return _ORDERS_TEXT.search(request[:LONGEST_REMARK]) is not None


def own_words(text: str, *, speaker: Collection[str], listener: Collection[str]) -> str:
    """Return the text with everything else overwritten by `HIDDEN`, so that offsets still hold."""
    if len(text) > LONGEST_TALK:
        return _around_pasted(text, speaker, listener)
    for start, end in [*_foreign(text), *_letter(text, speaker, listener)]:
        text = text[:start] + HIDDEN * (end - start) + text[end:]
    return text


def _around_pasted(text: str, speaker: Collection[str], listener: Collection[str]) -> str:
    opening = text[: max(text.find("\n", 0, LONGEST_REMARK), 0)]
    return own_words(opening, speaker=speaker, listener=listener).ljust(len(text), HIDDEN)


def _foreign(text: str) -> Iterator[tuple[int, int]]:
    if any(mark in text for mark in ("\n", "*", "[", "(", "`", ">", ";", "{", "://")):
        yield from (match.span() for match in _NOT_SPEECH.finditer(text))
    if any(mark in text for mark in '"“„«»'):
        yield from (match.span() for match in _REPORTED.finditer(text))


def _letter(
    text: str, speaker: Collection[str], listener: Collection[str]
) -> Iterator[tuple[int, int]]:
    """A pasted text runs from its lead-in or salutation to its signature, or to the end."""
    starts = [
        match.start()
        for match in _SALUTATION.finditer(text)
        if _opens_letter(match, speaker, listener)
    ]
    if (signed := _SIGNED.search(text[-60:])) and signed["name"].lower() not in speaker:
        starts.append(0)
    if any(mark in text for mark in (":", "\n", " this")) and (lead_in := _LEADS_IN.search(text)):
        begun = max(text.rfind(mark, 0, lead_in.start()) for mark in ".!?\n") + 1
        starts.append(lead_in.end() if lead_in[0].endswith(":") else begun)
    if starts:
        signature = _SIGNATURE.search(text, min(starts))
        yield min(starts), signature.end() if signature else len(text)


def _opens_letter(
    match: re.Match[str], speaker: Collection[str], listener: Collection[str]
) -> bool:
    name = (match["name"] or "").lower()
    if name in listener or name in ("diary", "tagebuch", "god", "lord", "me", "grüße", "gott"):
        return False
    return not name or name in speaker or bool(match["formal"] and match["name"].istitle())
