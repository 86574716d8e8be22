"""The words and thresholds by which a writing style shows in English and in German."""

from dataclasses import dataclass

from pixie.ei.vocabulary import Style
from pixie.text.languages import german_lead


@dataclass(frozen=True, slots=True)
class Markers:
    slang: frozenset[str]
    interjections: frozenset[str]
    abbreviations: frozenset[str]
    formal_words: frozenset[str]
    polite_phrases: tuple[str, ...]
    many_commas: float  # commas per word
    long_word: int  # a word with more characters than this is long


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GERMAN = Markers(
    slang=_words(
        "yo brudi digga alter lol nice krass mega safe vibe sheesh geil ey vallah bro chillen "
        "lit slay"
    ),
    interjections=_words("oh wow ach oje mist verdammt boah puh hm hmm tja naja"),
    abbreviations=_words("vllt evtl bzgl mfg lg vg omg wtf tbh"),
    formal_words=_words("hätte würde könnte dürfte möchte wäre sollte"),
    polite_phrases=(
        *("sie ", " ihnen ", "sehr geehrte", "mit freundlichen"),
        *("würde ich", "könnte ich", "dürfte ich", "gestatten"),
    ),
    many_commas=0.1,
    long_word=10,
)
# "Nice" and "safe" are slang only in German, and "would" marks no register in English.
ENGLISH = Markers(
    slang=_words(
        "yo bro bruh dude lol lmao lmfao sheesh slay lowkey highkey sus yeet rizz bestie fam "
        "vibe goated deadass sup"
    ),
    interjections=_words("oh wow ah ugh oops damn dang whoa phew hm hmm huh meh yikes aw"),
    abbreviations=_words("omg wtf tbh idk btw imo ngl fr rn pls plz thx brb nvm u ur"),
    formal_words=_words(
        "shall ought whom kindly hereby regarding furthermore moreover therefore nevertheless"
    ),
    polite_phrases=(
        *("dear sir", "dear madam", "dear mr", "dear ms", "kind regards", "yours sincerely"),
        *("would you be so kind", "i would be grateful", "i would appreciate", "may i "),
        *("could you please", "would you please", "please find", "please advise"),
    ),
    many_commas=0.08,
    long_word=9,
)
# A few words often betray no language ("digga krass", "bruh lol").
EITHER = Markers(
    slang=GERMAN.slang | ENGLISH.slang,
    interjections=GERMAN.interjections | ENGLISH.interjections,
    abbreviations=GERMAN.abbreviations | ENGLISH.abbreviations,
    formal_words=GERMAN.formal_words | ENGLISH.formal_words,
    polite_phrases=GERMAN.polite_phrases + ENGLISH.polite_phrases,
    many_commas=GERMAN.many_commas,
    long_word=GERMAN.long_word,
)

# How a profile describes each style. "Informal" holds "formal", so casual has to come first.
HINTS = {
    Style.CASUAL: (
        *("locker", "informell", "umgangston", "entspannt", "kurze sätze"),
        *("casual", "informal", "relaxed", "laid-back", "short sentences"),
    ),
    Style.FORMAL: (
        *("formell", "höflich", "strukturiert", "vollständige sätze"),
        *("korrekte zeichensetzung", "distanziert"),
        *("formal", "polite", "structured", "complete sentences", "correct punctuation"),
    ),
    Style.TECHNICAL: (
        *("fachlich", "analytisch", "präzise", "technisch", "fachbegriffe"),
        *("technical", "analytical", "precise", "jargon"),
    ),
    Style.EMOTIONAL: (
        *("emotional", "expressiv", "gefühlvoll", "leidenschaftlich"),
        *("heartfelt", "passionate"),
    ),
    Style.YOUTHFUL: ("jugendlich", "slang", "umgangssprache", "emojis", "youthful", "colloquial"),
}


def markers_for(text: str) -> Markers:
    lead = german_lead(text)
    return GERMAN if lead > 0 else ENGLISH if lead < 0 else EITHER
