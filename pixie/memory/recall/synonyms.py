"""Words for the standing facts of a life, which the encoder alone often fails to connect.

"Where do I work?" is further from "I started a job at Acme" than from "Where do I live?".
"""

from pixie.text.languages import Language
from pixie.text.words import stem

# English before the colon, German after it.
_GROUPS = """
mother mom mum mommy mama: mutter mama mutti mami
father dad daddy papa: vater papa vati papi
parents: eltern
sister sis: schwester
brother: bruder brüder
siblings: geschwister
grandmother grandma granny nana: grossmutter oma omi
grandfather grandpa granddad: grossvater opa
grandchild grandson granddaughter: enkel enkelin enkelkind
child kid: kind kinder
daughter: tochter
son: sohn
aunt auntie: tante
uncle: onkel
husband hubby: ehemann
wife: ehefrau
girlfriend gf: partnerin
boyfriend bf: partner
friend buddy pal: freund freundin kumpel
marry wedding marriage: heiraten geheiratet verheiratet hochzeit
neighbour neighbor: nachbar nachbarin
roommate flatmate housemate: mitbewohner mitbewohnerin
boss manager supervisor: chef chefin vorgesetzter
colleague coworker: kollege kollegin
work job employer profession occupation career: arbeiten job arbeitgeber beruf beruflich stelle
salary wage earn: gehalt lohn verdienen
live move relocate: wohnen umziehen umzug wohnort
apartment flat: wohnung
study university uni college: studieren studium universität uni
exam test: prüfung klausur
thesis dissertation: abschlussarbeit masterarbeit bachelorarbeit doktorarbeit
dog puppy pup: hund hündin welpe
cat kitten kitty: katze kater
pet: haustier
car: auto wagen
bike bicycle cycling: fahrrad rad
holiday vacation trip travel: urlaub ferien reise
birthday bday born: geburtstag geboren
favourite favorite fav fave: liebsten liebste lieblings
colour color: farbe lieblingsfarbe
food eat meal dish: essen gericht lieblingsessen
film movie: film
book novel: buch bücher roman
photo picture pic: foto bild
doctor physician gp: arzt ärztin hausarzt hausärztin
ill sick illness: krank krankheit
surgery operation: operation operiert op
medication medicine meds pills: medikament tabletten
allergy allergic: allergie allergisch
afraid scared fear: angst fürchten
die death dead: sterben tod tot verstorben
buy purchase: kaufen
"""


_Word = tuple[Language, str]  # a stem alone would make a "Chef" of every chef


def _table() -> dict[_Word, frozenset[_Word]]:
    table: dict[_Word, frozenset[_Word]] = {}
    for line in _GROUPS.strip().splitlines():
        sides = zip(Language, line.split(":"), strict=True)
        group = {(of, stem(word, of)) for of, side in sides for word in side.split()}
        for word in group:
            table[word] = table.get(word, frozenset()) | group
    return table


_TABLE = _table()


def synonyms(word: str, language: Language) -> frozenset[_Word]:
    """Return the stems, each with its language, of the words that mean about the same."""
    return _TABLE.get((language, stem(word, language)), frozenset())
