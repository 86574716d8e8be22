"""Model-written and model-labelled texts from which an encoder's thresholds are derived."""

from typing import NamedTuple


class Family(NamedTuple):
    """Texts on one subject. Texts of different families are unrelated."""

    statement: str
    paraphrase: str  # the same fact
    rival: str  # another fact in nearly the same words
    related: str  # another fact on the same subject
    cue: str  # a remark in live talk that should bring the statement to mind


_TEXTS = """
I play chess at a club every week.
Each week I go to a club to play chess.
I play poker at a club every week.
I lost my last chess tournament in the first round.
Got checkmated in ten moves today.

My aunt keeps bees.
My aunt is a beekeeper.
My aunt keeps goats.
My aunt gave me three jars of her honey.
A bee stung me on the thumb.

I am terrified of spiders.
Spiders scare me to death.
I am terrified of snakes.
There was a huge spider in the bath.
Something with eight legs lives under my bed.

I drink four cups of coffee a day.
Every day I have four coffees.
I drink four cups of tea a day.
I bought an espresso machine.
I really need some caffeine.

I am saving up for a house.
I am putting money aside to buy a house.
I am saving up for a car.
The bank turned down my mortgage.
Property prices went up again.

My son has started school.
My boy has just begun going to school.
My son has finished school.
My son does not like his teacher.
There is a parents' evening at the school.

I gave up smoking last year.
I quit cigarettes a year ago.
I gave up drinking last year.
I used to smoke a pack a day.
I am craving a cigarette.

I am writing a crime novel.
I am working on a detective novel.
I am reading a crime novel.
A publisher rejected my manuscript.
I finished another chapter.

I broke my wrist while skiing.
I fractured my wrist in a skiing accident.
I broke my ankle while skiing.
I learned to ski in Austria.
The cast comes off on Monday.

I work night shifts as a nurse.
I am a nurse and work at night.
I work night shifts as a porter.
Our hospital ward is short of staff.
So many patients tonight.

I love horror films.
Scary movies are my favourite.
I love romantic films.
I go to the cinema twice a month.
Let us watch something frightening.

My laptop keeps crashing.
My laptop crashes all the time.
My phone keeps crashing.
I lost all the files on my computer.
Blue screen again.

I am learning to speak Spanish.
I am studying Spanish.
I am learning to speak French.
My language tutor comes from Madrid.
These irregular verbs are impossible.

I go to church on Sundays.
On Sundays I attend a church service.
I go to the gym on Sundays.
I pray every evening.
The priest gave a good sermon.

I knit my own jumpers.
I make my sweaters myself by knitting.
I sew my own dresses.
I spend too much on wool.
I dropped a stitch in the scarf.

I am getting divorced.
My marriage is ending in divorce.
I am getting married.
My wife and I argue all the time.
The lawyer sent the separation papers.

Ich gehe jeden Morgen schwimmen.
Jeden Morgen schwimme ich.
Ich gehe jeden Morgen joggen.
Das Hallenbad ist wegen Renovierung geschlossen.
Heute habe ich vierzig Bahnen geschafft.

Ich habe ein eigenes Pferd.
Ich besitze ein Pferd.
Ich habe ein eigenes Boot.
Als Kind hatte ich Reitunterricht.
Ich muss noch den Stall ausmisten.

Ich bin durch die Fahrprüfung gefallen.
Ich habe die Führerscheinprüfung nicht bestanden.
Ich habe die Fahrprüfung bestanden.
Mein Fahrlehrer ist sehr ungeduldig.
Rückwärts einparken kann ich einfach nicht.

Ich koche am liebsten indisch.
Indisches Essen koche ich besonders gern.
Ich koche am liebsten italienisch.
Ich habe ein ganzes Regal voller Gewürze.
Heute Abend gibt es Curry.

Ich beobachte nachts gern die Sterne.
Nachts schaue ich mir gern den Sternenhimmel an.
Ich beobachte nachts gern Fledermäuse.
Ich habe mir ein Teleskop gekauft.
Der Saturn ist gerade gut zu sehen.

Ich bin bei der freiwilligen Feuerwehr.
Ich arbeite ehrenamtlich als Feuerwehrmann.
Ich bin bei der Polizei.
Wir haben eine brennende Scheune gelöscht.
Schon wieder Feueralarm.

Ich spiele seit zehn Jahren Klavier.
Klavier spiele ich schon zehn Jahre lang.
Ich spiele seit zehn Jahren Geige.
Ich übe gerade ein Stück von Chopin.
Der Flügel muss gestimmt werden.

Ich brauche eine Brille zum Lesen.
Ohne Brille kann ich nicht lesen.
Ich brauche eine Brille zum Autofahren.
Kontaktlinsen vertrage ich nicht.
Ich habe einen Termin beim Optiker.

Ich angle gern am See.
I like fishing at the lake.
Ich segle gern auf dem See.
Ich habe einen großen Hecht gefangen.
The fish are not biting today.

Ich male mit Aquarellfarben.
I paint with watercolours.
Ich male mit Ölfarben.
Meine Bilder hängen in einer kleinen Galerie.
I need new brushes.

Ich bin im sechsten Monat schwanger.
I am six months pregnant.
Meine Nichte ist im sechsten Monat schwanger.
Wir haben noch keinen Namen für das Baby.
The ultrasound is tomorrow.

Ich kandidiere für den Stadtrat.
I am running for the city council.
Ich arbeite für den Stadtrat.
Ich bin vor Jahren in eine Partei eingetreten.
The election is getting close.
"""

FAMILIES = tuple(Family(*block.splitlines()) for block in _TEXTS.strip().split("\n\n"))
