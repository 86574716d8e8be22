"""The words of a text, and the stems under which their forms meet."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from pixie.text.languages import Language, language_of

LONGEST_WORD = 64  # anything longer is pasted data, and is cut

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# `\w` leaves out the vowel signs of Indic scripts, which would tear their words apart.
_LETTER = r"[\w\u0900-\u0963\u0966-\u0dff]"
_WORD = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)?")
_CLITIC = re.compile(r"'(?:s|m|re|ve|ll|d)$")

STOP_WORDS = {
    Language.ENGLISH: frozenset(
        """a about above after again against all also am an and any anything are aren't as at be
        because been before being below between both but by can can't cannot cant could couldn't
        did didn't didnt do does doesn't doesnt doing don't done dont down during each either else
        even ever few for from further get gets getting gonna got had hadn't has hasn't have haven't
        having he her here hers herself him himself his how i if im in into is isn't isnt it its
        itself ive just let me might more most much must my myself no nor not now of off on once
        only onto or other our ours ourselves out over own quite rather really same shall she should
        shouldn't so some something still such than that thats the their theirs them themselves then
        there these they this those though through to too u under until up upon ur us very wanna was
        wasn't we were weren't what whats when where whether which while who whom whose why will
        with won't would wouldn't yet you your youre yours yourself yourselves""".split()
    ),
    Language.GERMAN: frozenset(
        """ab aber alle allem allen aller alles als also am an andere anderen auch auf aus bei beim
        bin bis bist da dabei dafür damit dann daran darauf darf darüber das dass davon dazu dein
        deine deinem deinen deiner deines dem den denn der deren des dessen dich die dies diese
        diesem diesen dieser dieses dir doch dort du durch eben eigentlich ein eine einem einen
        einer eines einfach einmal er es etwas euch euer eure für ganz gar gegen gehabt gerade
        gewesen gibt hab habe haben habt halt hast hat hatte hatten hattest hätte hier hin ich ihm
        ihn ihnen ihr ihre ihrem ihren ihrer ihres im immer in ins ist jede jedem jeden jeder jedes
        jetzt kann kannst kein keine keinem keinen keiner konnte können könnte mal man mehr mein
        meine meinem meinen meiner meines mich mir mit muss musst musste müssen nach ne nen nicht
        nichts noch nochmal nun nur ob oder ohne schon sehr seid sein seine seinem seinen seiner
        seines seit selbst sich sie sind so soll sollen sollte sondern um und uns unser unsere
        unserem unseren unserer unter viel vom von vor wann war waren warst warum was weil welche
        welchem welchen welcher welches wem wen wenn wer werde werden weshalb wessen wie wieder
        wieso will willst wir wird wirklich wirst wo woher wohin wollen wollte wurde wurden wäre
        während würde würden zu zum zur zwar zwischen über""".split()
    ),
}

# A stemmer only cuts endings, so it needs to be told the forms that change inside.
_IRREGULAR = {
    Language.ENGLISH: """become became, begin began begun, break broke broken, bring brought,
        build built, buy bought, catch caught, child children, choose chose chosen, come came,
        draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen,
        feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
        forget forgot forgotten, give gave given, go goes went gone, grow grew grown, hang hung,
        hear heard, hold held, keep kept, know knew known, lead led, learn learnt, leave left,
        lose lost, make made, man men, meet met, pay paid, ride rode ridden, run ran, say said,
        see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept,
        speak spoke spoken, spend spent, steal stole stolen, swim swam swum, take took taken,
        teach taught, tell told, think thought, throw threw thrown, tooth teeth, wake woke woken,
        wear wore worn, win won, woman women, write wrote written""",
    Language.GERMAN: """bringen brachte gebracht, denken dachte gedacht, essen ass isst gegessen,
        fahren fuhr fuhren gefahren, finden fand gefunden, fliegen flog geflogen,
        geben gab gegeben, gehen ging gegangen, gewinnen gewann gewonnen, helfen hilft geholfen,
        kommen kam gekommen, laufen lief gelaufen, lesen las liest gelesen, mögen mag magst mochte,
        nehmen nimmt nahm genommen, schreiben schrieb geschrieben, sehen sieht sah gesehen,
        singen sang gesungen, sprechen spricht sprach gesprochen, sterben starb gestorben,
        treffen trifft traf getroffen, trinken trank getrunken, umziehen umgezogen,
        verlieren verlor verloren, ziehen zog gezogen""",
}
_BASE_FORMS = {
    language: {form: forms.split()[0] for forms in table.split(",") for form in forms.split()}
    for language, table in _IRREGULAR.items()
}
# The German stemmer leaves the "t" of "wohnt" and the "ge" of "gewohnt".
_GERMAN_VERB = re.compile(r"(?:ge)?(\w{3,}[bghklmnpz])(?:t|te|ten|test)|(\w{3,}[dt])ete?n?")

_STEMMERS = {language: Stemmer.Stemmer(language.value, 0) for language in Language}
_STEMMING = threading.Lock()  # a stemmer keeps state between calls


def words(text: str) -> list[str]:
    """Return a text's words in lower case, without endings such as "'s".

    Scripts without spaces give overlapping pairs of characters, which need no dictionary.
    """
    text = text.lower().replace("_", " ")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("’", "'").replace("ß", "ss")).lower()
        text = _UNSPACED_RUN.sub(_character_pairs, text)
    return [
        (_CLITIC.sub("", word) if "'" in word else word)[:LONGEST_WORD]
        for word in _WORD.findall(text)
    ]


def content_words(text: str, language: Language | None = None) -> list[str]:
    """Return the words that say what a text is about; the language is guessed if not given."""
    stop_words = STOP_WORDS[language or language_of(text)]
    return [word for word in words(text) if word not in stop_words]


@lru_cache(maxsize=1 << 16)
def stem(word: str, language: Language) -> str:
    """Return what the forms of a lower-case word have in common. It is a key, not for display."""
    word = _BASE_FORMS[language].get(word, word)
    if language is Language.GERMAN and (verb := _GERMAN_VERB.fullmatch(word)):
        word = verb[1] or verb[2]
    with _STEMMING:
        return str(_STEMMERS[language].stemWord(word))


def stems(text: str, language: Language | None = None) -> list[str]:
    """Return the stems of a text's content words, in order."""
    language = language or language_of(text)
    return [stem(word, language) for word in content_words(text, language)]


def _character_pairs(run: re.Match[str]) -> str:
    characters = run[0]
    pairs = (characters[start : start + 2] for start in range(max(len(characters) - 1, 1)))
    return f" {' '.join(pairs)} "
