"""What WhatsApp itself writes under a speaker's name.

Markers are translated. They are known by their shape where that is enough, and otherwise by
their wording in English, German, Spanish, French, Italian, Portuguese and Dutch.
"""

import re

from pixie.imports.content import Words
from pixie.imports.report import Skip
from pixie.imports.whatsapp.lines import DIRECTION_MARKS

_MARK = "\u200e"  # iOS puts it before the words that are its own
_LONGEST = 400  # characters; no marker is longer, which also bounds the searches


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_NOTICE = _any_of(
    r"(?:missed |silenced )?(?:group )?(?:voice|video) call(?:[.,] \u200e.*|\.)?",
    r"(?:verpasster )?(?:gruppen-?)?(?:sprach|video)anruf(?:[.,] \u200e.*|\.)?",
    r"(?:messages and calls are|messages to this \w+ are now secured with) end-to-end encrypt.*",
    r"nachrichten und anrufe sind ende-zu-ende-verschlüsselt.*",
    r"waiting for this message\. this may take a while\..*|warte auf diese nachricht\. .*",
)
_MARKED_NOTICE = _any_of(
    r"end-to-end|ende-zu-ende|extremo a extremo|bout en bout|ponta a ponta",
    r"^(?:missed |verpasster )?(?:voice call|video call|sprachanruf|videoanruf)",
    r"^(?:llamada|videollamada|appel (?:vocal|vidéo)|(?:video)?chiamata|chamada de|ligação de)\b",
    r"security code|sicherheitsnummer|disappearing messages|selbstlöschende nachrichten",
    r"is a contact\.?$|ist ein kontakt\.?$|changed their phone number|telefonnummer gewechselt",
    r"(?:blocked|unblocked) this (?:contact|person)|diesen kontakt (?:blockiert|freigegeben)",
    r"created (?:this )?group|changed th(?:e|is) group|added you|pinned a message",
    r"die gruppe .*erstellt|dich hinzugefügt|nachricht fixiert",
)
_DELETED = _any_of(
    "this message was deleted|you deleted this message",
    "diese nachricht wurde gelöscht|du hast diese nachricht gelöscht",
    "se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado",
    "ce message a été supprimé|vous avez supprimé ce message",
    "questo messaggio è stato eliminato|hai eliminato questo messaggio",
    "(?:essa |esta )?mensagem (?:foi )?apagada|você apagou es[st]a mensagem",
    "dit bericht is verwijderd|(?:je|u) hebt dit bericht verwijderd",
)
_OMITTED = r"(?:omitted|weggelassen|omitid[oa]|absente?|omis|omess[oa]|ocultad[oa]|weggelaten)"
_MEDIA = _any_of(
    r"(?:image[nm]?|immagine|bild|afbeelding|v[ií]d[eé]o(?: note)?|[aá]udio|sticker|gif"
    rf"|do[ck]umento?|contact card|kontaktkarte) {_OMITTED}",
    r"<[^<>:]{1,20}: [^<>]+\.\w{2,5}>",
    r"(?:IMG|VID|AUD|PTT|STK|DOC)-\d{8}-WA\d+\.?\w* \(.+\)",
    r".+\.\w{2,5} \((?:file attached|datei angehängt|archivo adjunto|fichier joint"
    r"|file allegato|arquivo anexado|bestand bijgevoegd)\)",
    r"[\w ]{1,20}: https://maps\.google\.com/\?q=[-\d.,]+",
    r"live location shared|live-standort wird geteilt|null",
)
_BRACKETED = re.compile(r"<[^\W\da-z][^<>=/]{2,50}>")  # "<Media omitted>", but not "<sigh>"
_POLL = re.compile("POLL:|UMFRAGE:|ENCUESTA:|SONDAGE ?:|SONDAGGIO:|ENQUETE:|PEILING:")
_FILE_NAME = re.compile(r".+\.\w{2,5}(?: • .*)?")
_EDITED = _any_of(
    r"\u200e<[^<>:]{1,60}>$",
    r"<[^<>]{0,40}(?:edited|bearbeitet|editó|editad[oa]|modifié|modificato|bewerkt)[^<>]{0,20}>$",
)


def is_notice(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    bare = _bare(text)
    return bool(_NOTICE.fullmatch(bare) or (text.startswith(_MARK) and _MARKED_NOTICE.search(bare)))


def speech(lines: list[str], *, flagged: bool) -> Words:
    """Return what the speaker wrote. An attachment's caption counts; its marker does not."""
    first, *rest = lines
    if len(first) <= _LONGEST:
        if _DELETED.fullmatch(_bare(first).removesuffix(".")):
            return Words("", Skip.DELETED)
        if _POLL.fullmatch(_bare(first)):
            return Words("", Skip.ATTACHMENT)
        if (caption := _caption(first, flagged)) is not None:
            return Words(_unedited([caption, *rest]), Skip.ATTACHMENT)
    return Words(_unedited(lines))


def _caption(line: str, flagged: bool) -> str | None:
    """Return the words before an attachment's marker, or None if the line has no such marker."""
    bare = _bare(line)
    if _MEDIA.fullmatch(bare) or _BRACKETED.fullmatch(bare):
        return ""
    before, mark, last = line.rpartition(_MARK)
    untranslated = flagged and not _bare(before) and 2 <= len(last.split()) <= 3
    if mark and (_MEDIA.fullmatch(_bare(last)) or untranslated):
        return "" if _FILE_NAME.fullmatch(_bare(before)) else before
    return None


def _unedited(lines: list[str]) -> str:
    text = "\n".join(lines).rstrip()
    edited = _EDITED.search(text, max(len(text) - _LONGEST, 0)) if text.endswith(">") else None
    return _bare(text[: edited.start()] if edited else text)


def _bare(text: str) -> str:
    return text.strip(DIRECTION_MARKS + " \t\n\u00a0")
