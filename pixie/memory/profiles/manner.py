"""How an actor writes, counted in their own messages."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median
from zlib import crc32

from pixie.ei.vocabulary import Mode, Role, SpeechAct, Style
from pixie.memory.extraction.lexicon import Part, look_up
from pixie.memory.extraction.wordlists import CLASSIFYING, FILLERS
from pixie.memory.profiles.draft import ENOUGH_TURNS, Cited, Draft, common
from pixie.memory.profiles.material import OPENING, Counts, Material, Turn
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.words import STOP_WORDS, words

_EMOJI = re.compile(r"[\U0001f300-\U0001faff\u2600-\u27bf]|(?<!\S)[:;]-?[)(DP](?!\w)")
_ACTION = re.compile(r"(?<![\w*])\*\w[^*\n]{2,200}\*(?!\*)")
_LIST = re.compile(r"^(?:[-*•]|\d+\.) |^```", re.MULTILINE)
_PICTURE = re.compile(r"\[(?:photo|image|foto|bild)", re.IGNORECASE)
_FIRST_WORD = re.compile(r"\w+")

_LENGTHS = (  # up to a median number of words
    (7, Words("very short messages", "sehr knappe Nachrichten")),
    (16, Words("short messages", "kurze Nachrichten")),
    (40, Words("messages of a few sentences", "Nachrichten von wenigen Sätzen")),
    (100, Words("full paragraphs", "ganze Absätze")),
)
_LONG = Words("long messages", "lange Nachrichten")
_STYLES: dict[str, Words] = {
    Style.CASUAL: Words("casual", "lockerem"),
    Style.FORMAL: Words("formal", "förmlichem"),
    Style.TECHNICAL: Words("technical", "fachlichem"),
    Style.EMOTIONAL: Words("heartfelt", "gefühlvollem"),
    Style.YOUTHFUL: Words("slangy", "flapsigem"),
}
_PLAIN = Words("plain", "schlichtem")
# A habit of the pen, and the share of messages from which it is one.
_HABITS: tuple[tuple[Words, Callable[[str], object], float], ...] = (
    (Words("all in lower case", "durchweg kleingeschrieben"), str.islower, 0.6),
    (Words("full of exclamation marks", "voller Ausrufezeichen"), lambda t: t.count("!") > 1, 0.3),
    (Words("often with a picture", "oft mit einem Bild"), _PICTURE.search, 0.15),
    (Words("often with emojis", "oft mit Emojis"), _EMOJI.search, 0.2),
    (Words("with actions between asterisks", "mit Handlungen in Sternchen"), _ACTION.search, 0.25),
    (Words("often with lists or code", "oft mit Listen oder Code"), _LIST.search, 0.25),
    (
        Words("often trailing off in dots", "oft mit Auslassungspunkten"),
        re.compile(r"\.\.\.|…").search,
        0.2,
    ),
    (
        Words("often breaking in with a dash", "oft mit Gedankenstrichen"),
        re.compile(r" [-–] |—").search,
        0.2,
    ),
)
_AIMS: dict[str, Words] = {
    SpeechAct.SHARE_INFORMATION: Words("share news", "zu erzählen"),
    SpeechAct.EXPRESS_EMOTION: Words("voice feelings", "Gefühle zu zeigen"),
    SpeechAct.CRY_FOR_HELP: Words("seek help", "Hilfe zu suchen"),
    SpeechAct.ASK_INFORMATION: Words("find things out", "etwas zu erfahren"),
    SpeechAct.DEEPEN_RESEARCH: Words("dig deeper", "nachzubohren"),
    SpeechAct.EXPLORE_TOGETHER: Words("think things through together", "gemeinsam nachzudenken"),
    SpeechAct.REFLECTION: Words("reflect", "zu reflektieren"),
    SpeechAct.GIVE_FEEDBACK: Words("give feedback", "Rückmeldung zu geben"),
    SpeechAct.ASK_FEEDBACK: Words("get an opinion", "eine Meinung zu hören"),
    SpeechAct.PLANNING: Words("make plans", "Pläne zu machen"),
    SpeechAct.INSTRUCTION: Words("get things done", "etwas erledigt zu bekommen"),
    SpeechAct.AGREEMENT: Words("agree", "zuzustimmen"),
    SpeechAct.OBJECTION: Words("push back", "zu widersprechen"),
    SpeechAct.SMALLTALK: Words("chat", "zu plaudern"),
    SpeechAct.HUMOR: Words("joke", "zu scherzen"),
}
_MODES: dict[str, Words] = {
    Mode.PHILOSOPHICAL: Words("philosophical", "philosophisch"),
    Mode.EXPERT: Words("technical", "fachlich"),
    Mode.EMOTIONAL: Words("personal", "persönlich"),
    Mode.LEARNING: Words("studious", "wissbegierig"),
    Mode.WORK: Words("businesslike", "geschäftig"),
    Mode.ADVISORY: Words("practical", "praktisch"),
    Mode.CREATIVE: Words("imaginative", "fantasievoll"),
    Mode.PLAYFUL: Words("playful", "verspielt"),
}
_QUESTIONS = (  # from a share of messages
    (0.55, Words("asks something in most messages", "fragt in den meisten Nachrichten etwas")),
    (0.28, Words("often asks questions", "stellt oft Fragen")),
    (0.1, Words("asks a question now and then", "stellt ab und zu eine Frage")),
    (0.0, Words("seldom asks questions", "stellt selten Fragen")),
)

_WRITES = Words(
    "{name} writes {length} in a {style} tone{habits}.",
    "{name} schreibt {length} in {style} Ton{habits}.",
)
_ALSO = Words(", {items}", ", {items}")
_ASKS = Words("{name} {asks}.", "{name} {asks}.")
_AIMS_AND_ASKS = Words(
    "{name} talks mainly to {aims}, and {asks}.", "{name} redet vor allem, um {aims}, und {asks}."
)
_TURNS = Words("The talk readily turns {modes}.", "Das Gespräch wird dabei gern {modes}.")
_OPENS = Words("{name} likes to open with {openers}.", "{name} beginnt gern mit {openers}.")
_SAMPLE = Words("A sample of the voice: {sample}.", "Eine Kostprobe: {sample}.")
_SAMPLE_LENGTHS = range(30, 140)
_BLAND = frozenset("good well better best small big little new sure own old long family".split())
_FAVOURS = Words(
    "Words that {name} uses far more than {other} does are {favourites}.",
    "Weit öfter als {other} sagt {name} {favourites}.",
)


def write(draft: Draft, chosen: Material, material: Material) -> None:
    turns = [turn for turn in material.turns if not turn.impulse]
    if len(turns) < ENOUGH_TURNS:
        return
    _register(draft, turns, chosen.counts)
    _aims(draft, turns, chosen.counts)
    names = set(words(f"{material.name} {material.other_name}"))
    draft.add(_FAVOURS, favourites=_favourite_words(draft, turns, material.language))
    # Shown its own openings and sentences in every prompt, a character would only repeat them.
    if material.role is Role.USER:
        draft.add(_OPENS, openers=_openers(draft, turns, names))
        draft.add(_SAMPLE, sample=_sample(draft, turns))
    draft.add(_TURNS, modes=common(chosen.counts.modes, _MODES, share=0.15, limit=2))


def _share(turns: Sequence[Turn], shows: Callable[[str], object]) -> float:
    return sum(bool(shows(turn.opening)) for turn in turns) / len(turns)


def _register(draft: Draft, turns: Sequence[Turn], counts: Counts) -> None:
    usual = median(len(turn.opening.split()) for turn in turns)
    length = next((wording for most, wording in _LENGTHS if usual <= most), _LONG)
    habits = [wording for wording, shows, least in _HABITS if _share(turns, shows) >= least][:3]
    latest = tuple(sorted(turn.message_id for turn in turns)[-ENOUGH_TURNS:])
    draft.add(
        _WRITES,
        length=[draft.fill(length)._replace(message_ids=latest)],
        style=common(counts.styles, _STYLES, share=0.2, limit=2) or [_PLAIN],
        habits=[draft.fill(_ALSO, items=habits) if habits else ""],
    )


def _aims(draft: Draft, turns: Sequence[Turn], counts: Counts) -> None:
    asking = _share(turns, lambda text: "?" in text)
    asks = [next(wording for least, wording in _QUESTIONS if asking >= least)]
    if aims := common(counts.speech_acts, _AIMS, share=0.12, limit=3):
        draft.add(_AIMS_AND_ASKS, aims=aims, asks=asks)
    else:
        draft.add(_ASKS, asks=asks)


def _openers(draft: Draft, turns: Sequence[Turn], names: set[str]) -> list[Cited]:
    firsts = (_FIRST_WORD.match(turn.opening) for turn in turns)
    opened = Counter(first[0].lower() for first in firsts if first)
    least = max(3, 0.07 * len(turns))
    usual = [word for word, n in opened.most_common() if n >= least and word in FILLERS - names]
    return [draft.quote(word) for word in sorted(usual[:3])]


def _sample(draft: Draft, turns: Sequence[Turn]) -> list[Cited]:
    """Return a message that shows the actor's voice. Its checksum, not its age, picks it."""
    fitting = [turn for turn in turns if len(turn.text) in _SAMPLE_LENGTHS and "[" not in turn.text]
    picked = sorted(fitting, key=lambda turn: crc32(turn.text.encode()))[:1]
    return [draft.quote(turn.text, (turn.message_id,)) for turn in picked]


def _favourite_words(draft: Draft, turns: Sequence[Turn], language: Language) -> list[Cited]:
    """Return words of manner, not of subject, that set the actor apart from the other."""
    own = Counter(word for turn in turns for word in set(words(turn.opening)[1:]))
    others = Counter(word for turn in turns for word in set(words(turn.answers[:OPENING])))
    least = max(3, 0.025 * len(turns))
    leads = {
        word: (count + 2) / (others[word] + 2)
        for word, count in own.items()
        if count >= least and _colours_speech(word, language)
    }
    ranked = sorted((word for word in leads if leads[word] >= 2), key=lambda w: (-leads[w], w))
    return [draft.quote(word) for word in sorted(ranked[:4])] if len(ranked) > 1 else []


def _colours_speech(word: str, language: Language) -> bool:
    if word in STOP_WORDS[language] or word in _BLAND or word in CLASSIFYING:
        return False
    is_adverb = language is Language.ENGLISH and word.endswith("ly")
    return word in FILLERS or is_adverb or look_up(word, language).part is Part.ADJECTIVE
