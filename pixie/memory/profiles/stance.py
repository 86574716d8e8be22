"""How an actor stands towards the other, read from how they address them."""

import re
from collections import Counter
from collections.abc import Sequence

from pixie.ei.vocabulary import Dynamic
from pixie.ei.wheel import Group, group
from pixie.memory.extraction.sentence import without_opener
from pixie.memory.extraction.statements import called
from pixie.memory.extraction.wordlists import ME, OWN, SELF, YOU
from pixie.memory.profiles.draft import ENOUGH_TURNS, Cited, Draft, Item
from pixie.memory.profiles.material import OPENING, Material, Turn
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.sentences import split_sentences
from pixie.text.words import words


def _finder(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


# Something an actor does to the other, how it shows, and the share of messages that makes it usual.
_CONDUCT = (
    (Words("asks about {other}'s life", "erkundigt sich nach {other}"),
     _finder(r"(?:your?|du|dir|dein\w*)\b[^.!?]{0,80}\?"), 0.2),
    (Words("often says thanks", "bedankt sich oft"), _finder(r"thank|appreciate|danke"), 0.12),
    (Words("cheers {other} on", "macht {other} Mut"),
     _finder(r"proud of you|you(?:'ve)? got this|you can do|keep (?:it up|going|up)|good luck"
             r"|congrat|believe in you|rooting|well done|stolz auf dich|du schaffst|glückwunsch"
             r"|viel (?:glück|erfolg)|drücke? dir"), 0.05),
    (Words("offers comfort", "spendet Trost"),
     _finder(r"sorry (?:to hear|about|for your)|here for you"
             r"|(?:must be|sounds) (?:\w+ )?(?:hard|tough)"
             r"|tut mir (?:\w+ )?leid|für dich da"
             r"|klingt (?:\w+ )?(?:schwer|anstrengend|hart)"), 0.04),
    (Words("asks {other} for advice", "fragt {other} um Rat"),
     _finder(r"should i\b|any (?:tips|advice|ideas|suggestions|recommendations)|what do you think"
             r"|soll ich\b|was meinst du|hast du (?:einen? )?(?:tipp|idee|rat)"), 0.04),
    (Words("gives {other} advice", "gibt {other} Ratschläge"),
     _finder(r"you (?:should|could|might)|i (?:recommend|suggest)|(?:maybe|just) try|have you tried"
             r"|remember to|make sure|du (?:solltest|könntest)|versuch|probier"
             r"|ich empfehle"), 0.04),
    (Words("gives {other} tasks", "gibt {other} Aufträge"),
     _finder(r"(?:can|could) you (?:please )?(?:write|make|give|explain|fix|help)"
             r"|^(?:please |bitte )?(?:write|make|give|explain|fix|list|schreib|mach|erklär|gib)"
             r"|kannst du"), 0.1),
    (Words("suggests doing things together", "schlägt Gemeinsames vor"),
     _finder(r"let['’]s|we (?:should|could)|join (?:me|us)|lass uns|wollen wir"), 0.06),
    (Words("jokes with {other}", "scherzt mit {other}"), _finder(r"haha|hehe|lol\b|lmao"), 0.1),
    (Words("shows open affection", "zeigt offen Zuneigung"),
     _finder(r"love you|miss(?:ed)? you|liebe dich|hab dich lieb|vermisse dich"), 0.03),
)  # fmt: skip
_DYNAMICS = (
    (Words("leans on {other} for help", "sucht bei {other} Halt"), Dynamic.HELP_SEEKING, 0.08),
    (Words("sometimes lashes out", "greift manchmal an"), Dynamic.ATTACK, 0.05),
    (Words("keeps some distance", "hält etwas Abstand"), Dynamic.DISTANCE, 0.1),
)
_CONFIDES = Words("confides troubles", "vertraut {other} Sorgen an")
_ENDEARMENT = re.compile(
    r"(?:, |^(?i:hey|hi|hallo|thanks|danke|oh) )(?:my |mein |meine )?((?i:darling|honey|sweetheart"
    r"|sweetie|babe|dear|love|buddy|bud|pal|mate|bro|dude|man|friend|schatz|liebling|süße|liebe"
    r"|lieber|alter|digga))(?=[,.!?]|$)"
)
_POLITE = re.compile(r"(?<=[\w,] )(?:Sie|Ihnen|Ihre?[mnr]?)\b")
_FAMILIAR = _finder(r"(?:du|dir|dich|dein\w*)\b")
_BOND = _finder(
    r"friend|trust|count on|mean|there for|here for|glad|lucky|grateful"
    r"|appreciate|proud|miss|inspir"
    r"|support|listen|understand|only one|annoy|hate|never|always|freund|vertrau|bedeute|froh|stolz"
    r"|dankbar|vermiss|zuh|versteh|nerv|immer|für dich|mit dir"
)

_DOES = Words("{name} {conduct}.", "{name} {conduct}.")
_CALLS = Words("calls {other} {forms}", "nennt {other} {forms}")
_BY_NAME = Words("often addresses {other} by name", "spricht {other} oft mit Namen an")
_SAYS_DU = Words("says “du” to {other}", "duzt {other}")
_SAYS_SIE = Words("says “Sie” to {other}", "siezt {other}")
_TELLS = Words("does more of the telling", "erzählt mehr von sich als umgekehrt")
_LISTENS = Words("keeps the talk on {other}", "lässt meist {other} erzählen")
_EQUALS = Words("tells about as much as {other} does", "erzählt etwa so viel wie {other}")
_SAYS = Words("To {other}, {name} has said {quotes}.", "Zu {other} sagte {name}: {quotes}.")


def write(draft: Draft, chosen: Material, material: Material) -> None:
    # A habit shows in all turns, and greetings, which leave no memory, show it best.
    turns = sorted((t for t in material.turns if not t.impulse), key=lambda t: t.message_id)
    if len(turns) >= ENOUGH_TURNS:
        draft.add(_DOES, conduct=[*_address(draft, turns, material), *_balance(draft, turns)])
        draft.add(_DOES, conduct=_conduct(draft, turns))
    draft.add(_SAYS, quotes=_avowals(draft, turns, material))


def _address(draft: Draft, turns: Sequence[Turn], material: Material) -> list[Item]:
    full, short = words(material.other_name), called(material.other_name)
    said = Counter(word for turn in turns for word in short.intersection(words(turn.opening)))
    forms = Counter({word.title(): n for word, n in said.items() if word not in full})
    forms.update(form.lower() for turn in turns for form in _ENDEARMENT.findall(turn.opening))
    usual = sorted(form for form, n in forms.most_common(2) if n >= max(2, 0.02 * len(turns)))
    items: list[Item] = []
    if material.language is Language.GERMAN:
        polite = sum(bool(_POLITE.search(turn.opening)) for turn in turns)
        familiar = sum(bool(_FAMILIAR.search(turn.opening)) for turn in turns)
        items += (
            [draft.fill(_SAYS_SIE if polite > familiar else _SAYS_DU)] if polite + familiar else []
        )
    if usual:
        items.append(draft.fill(_CALLS, forms=[draft.quote(form) for form in usual]))
    elif said.total() >= 0.15 * len(turns):
        items.append(draft.fill(_BY_NAME))
    return items


def _balance(draft: Draft, turns: Sequence[Turn]) -> list[Item]:
    """Compare how much each of the two speaks of themself."""
    own = sum(_about_self(turn.opening) for turn in turns)
    others = sum(_about_self(turn.answers[:OPENING]) for turn in turns)
    if not any(turn.answers for turn in turns) or own + others < ENOUGH_TURNS:
        return []
    return [
        draft.fill(_TELLS if own > 1.4 * others else _LISTENS if others > 1.4 * own else _EQUALS)
    ]


def _about_self(text: str) -> int:
    return sum(word in SELF or word in OWN for word in words(text))


def _conduct(draft: Draft, turns: Sequence[Turn]) -> list[Cited]:
    troubled = [
        turn
        for turn in turns
        if group(turn.labels.emotion) is Group.NEGATIVE
        and turn.labels.emotion_sure
        and YOU.isdisjoint(words(turn.opening))
    ]
    shown = [
        (_CONFIDES, troubled, 0.04),
        *((w, [t for t in turns if sign.search(t.opening)], usual) for w, sign, usual in _CONDUCT),
        *(
            (w, [t for t in turns if t.labels.relationship_dynamic == d], usual)
            for w, d, usual in _DYNAMICS
        ),
    ]
    strength = {
        wording: len(seen) / (usual * len(turns)) for wording, seen, usual in shown if len(seen) > 1
    }
    strongest = sorted((w for w in strength if strength[w] >= 1), key=lambda w: -strength[w])[:4]
    return [
        draft.fill(wording)._replace(message_ids=tuple(turn.message_id for turn in seen[-3:]))
        for wording, seen, _ in shown
        if wording in strongest
    ]


def _avowals(draft: Draft, turns: Sequence[Turn], material: Material) -> list[Cited]:
    """Quote the sentences in which "I" and "you" meet, the most telling and latest first."""
    listener = called(material.other_name)
    found = [
        (weight, turn.message_id, without_opener(sentence, listener))
        for turn in turns
        if not YOU.isdisjoint(words(turn.opening))
        for sentence in split_sentences(turn.opening)
        if (weight := _telling(sentence)) > 0
    ]
    quotes: list[Cited] = []
    used: set[str] = set()
    for _, message_id, sentence in sorted(found, reverse=True):
        signs = {sign.lower() for sign in _BOND.findall(sentence)}
        if len(quotes) < 2 and used.isdisjoint(signs):
            quotes.append(draft.quote(sentence, (message_id,)))
            used |= signs
    return quotes


def _telling(sentence: str) -> int:
    said = set(words(sentence))
    if "?" in sentence or not 20 <= len(sentence) <= 120 or said.isdisjoint(YOU):
        return 0
    signs = min(len(_BOND.findall(sentence)), 2)
    return signs and signs + (not said.isdisjoint(SELF | ME))
