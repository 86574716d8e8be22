"""The English and German words on which the checks of a model's answers turn."""

from pixie.memory.extraction import wordlists


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST_PERSON = (wordlists.SELF | wordlists.ME | wordlists.OWN) - {"im"}  # "im" is German too
SPEAKER = FIRST_PERSON - wordlists.OWN - _set("we us wir uns")
POINTING = wordlists.POINTING_BACK | _set("them there him ihn ihm")
DENIALS = wordlists.NEGATIONS | _set(
    "hardly unable quits stops avoid avoids kaum weder aufgehört vermeide vermeidet"
)
# These leave open whether something is so: a wish, a plan, a guess or a request.
UNREAL = _set(
    "if whether unless maybe perhaps might could would should must wish wishes imagine pretend "
    "suppose dream dreams hope hopes hoping want wants wanted plan plans planned planning intend "
    "intends consider considers considering aim aims try tries trying need needs gotta almost "
    "nearly promise promises promised wenn falls ob vielleicht könnte würde wäre hätte sollte soll "
    "muss will wird möchte hoffe hofft plant überlege überlegt träume träumt versuche versucht fast"
)
# What a retelling adds without claiming anything.
REPORTING = _set(
    "say says mention mentions feel feels find finds think thinks believe believes plan plans "
    "goal express expresses intend intends want wants "
    "sagt erwähnt erzählt findet fühlt denkt glaubt plant möchte"
)
TELLING = _set(
    "shares shared mentions mentioned talks talked discusses discussed describes described "
    "erwähnt erzählt beschreibt berichtet"
)
# Not nouns, yet a fact hangs on them. A retelling may not bring them in by itself.
DECISIVE = _set(
    "love loves loved hate hates hated pass passed fail failed fails win wins won lose loses lost "
    "buy buys bought sell sells sold hired fired married divorced engaged died dead born pregnant "
    "finished completed left sick ill sad happy angry afraid scared always often daily older "
    "younger last next yesterday today tomorrow tonight ago more less red green blue black white "
    "liebt hasst bestanden durchgefallen gewonnen verloren gekauft verkauft gekündigt verheiratet "
    "geschieden verlobt gestorben schwanger krank traurig glücklich täglich gestern heute morgen "
    "letzte letzten letztes nächste nächsten nächstes"
)
CLIPPINGS = _set("fam edu pic pics uni bro sis doc info app lab prof vet grad pup vid comp")
SAME_BEING = {"fam": "family", "pup": "puppy"} | dict.fromkeys(("kid", "kids", "children"), "child")
# German third persons whose stem differs from the first person's.
IRREGULAR = _set(
    "isst liest fährt läuft schläft spricht trifft sieht nimmt gibt hilft trägt hält wäscht "
    "vergisst weiß mag"
)
