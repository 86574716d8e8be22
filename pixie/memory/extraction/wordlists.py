"""The closed lists of English and German words that extraction goes by."""

from pixie.text.languages import Language
from pixie.text.periods import MONTHS, WEEKDAYS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SELF = _words("i i'm im i've ive i'd i'll we we're we've we'd we'll ich wir")
OWN = _words(
    "my our mine mein meine meinen meinem meiner meines unser unsere unseren unserem unserer"
)
ME = _words("me us myself mir mich uns")
YOU = _words(
    "you you're youre you've you'd you'll your yours yourself u ur ya y'all "
    "du dir dich dein deine deinen deinem deiner deines euch euer eure"
)
THIRD_PERSON = _words("he he's she she's his her er sie sein seine ihr ihre")
POINTING_BACK = THIRD_PERSON | _words(
    "it it's its they they're they've their that that's this these those es das dort da"
)
NEGATIONS = _words(
    "not no never neither nor none nobody nothing without cannot cant dont doesnt didnt isnt "
    "wasnt wont havent hate hates hated dislike dislikes quit stopped "
    "nicht kein keine keinen keinem keiner nie niemals nichts niemand ohne hasse hasst ungern"
)
INTERJECTIONS = _words(
    "hey hi hello heya yeah yea yep yup yes no nope nah sure ok okay oh ooh ah aw aww wow woah "
    "whoa well so anyway anyways btw fyi lol lmao omg haha hahaha hehe hmm hm um uh ugh tbh ngl "
    "idk imo thanks thx cool definitely absolutely totally exactly honestly actually and but "
    "plus also agreed hallo moin servus ja jo jap joa nein nee ne naja na ach tja achso danke "
    "übrigens genau und aber krass mega boah puh ähm äh"
)
FILLERS = INTERJECTIONS | _words(
    "gonna wanna gotta kinda sorta dunno rn af pls plz cuz bc tho nen grad nix halt voll echt "
    "super bisschen bissl irgendwie yay woohoo phew congrats"
)
CALENDAR = frozenset(
    name.lower() for names in (*MONTHS.values(), *WEEKDAYS.values()) for name in names
) | _words("tues thurs fri")
NUMBERS = {
    word: str(value)
    for words in (
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen",
        "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn",
    )
    for value, word in enumerate(words.split(), start=2)
} | {
    word: str(10 * tens)
    for words in (
        "twenty thirty forty fifty sixty seventy eighty ninety hundred",
        "zwanzig dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert",
    )
    for tens, word in enumerate(words.split(), start=2)
}

PEOPLE = _words(
    """mother mom mum mommy father dad daddy parent sister brother sibling son daughter kid child
    baby twin wife husband spouse partner girlfriend boyfriend gf bf fiance fiancé fiancee fiancée
    ex grandma grandmother grandpa grandfather grandparent granny grandson granddaughter aunt uncle
    cousin niece nephew stepdad stepmom friend buddy roommate flatmate neighbor neighbour boss
    colleague coworker therapist doctor teacher landlord
    mutter mama vater papa eltern schwester bruder geschwister sohn tochter kind frau mann ehefrau
    ehemann partnerin freund freundin verlobte oma opa großmutter großvater großeltern enkel
    enkelin tante onkel cousine nichte neffe schwiegermutter mitbewohner mitbewohnerin nachbar
    nachbarin chef chefin kollege kollegin therapeut therapeutin arzt ärztin vermieter"""
)
PETS = _words(
    "dog puppy pup cat kitten pet horse rabbit hamster parrot turtle snake "
    "hund hündin welpe katze kater haustier pferd kaninchen papagei"
)

# Pastimes are often told with a verb, and its noun is the topic.
ACTIVITIES = {
    verb: noun
    for pair in """hike:hiking camp:camping paint:painting swim:swimming cook:cooking bake:baking
    climb:climbing surf:surfing ski:skiing skate:skating dance:dancing sing:singing knit:knitting
    sew:sewing jog:jogging cycle:cycling kayak:kayaking sail:sailing travel:travel
    volunteer:volunteering meditate:meditation adopt:adoption marry:marriage divorce:divorce
    graduate:graduation retire:retirement mentor:mentoring umziehen:umzug heiraten:hochzeit
    kündigen:kündigung studieren:studium bewerben:bewerbung""".split()
    for verb, noun in [pair.split(":")]
} | {
    verb: verb
    for verb in """wandern klettern schwimmen kochen backen malen zeichnen tanzen singen stricken
    nähen joggen segeln reiten töpfern angeln reisen surfen meditieren""".split()
}
GERUNDS = _words(
    "running reading writing drawing gaming gardening fishing boxing coding programming biking "
    "riding rowing diving sketching journaling counseling counselling teaching nursing acting"
)
STATES = {
    "pregnant": "pregnancy", "allergic": "allergy", "engaged": "engagement", "vegan": "vegan",
    "vegetarian": "vegetarian", "sober": "sobriety", "schwanger": "schwangerschaft",
    "allergisch": "allergie", "verlobt": "verlobung", "verheiratet": "ehe", "erkältet": "erkältung",
    "lonely": "loneliness", "einsam": "einsamkeit",
}  # fmt: skip
# Adjectives that make a compound: "mental health" is not "health".
CLASSIFYING = _words("mental high social martial medical homeless classical")
PLURAL_ONLY = _words("glasses politics physics economics mathematics maths series diabetes")

# Nouns that fit any conversation. As topics they would tie unrelated remarks together.
_GENERIC_ENGLISH = _words(
    """thing stuff something anything everything nothing someone anyone everyone somebody one ones
    way kind sort type lot bit ton bunch couple part piece side end start beginning middle top
    bottom rest half number amount level point case fact matter reason cause result effect example
    time day week weekend month year hour minute second moment morning afternoon evening night today
    tonight tomorrow yesterday while past future present age season summer winter spring autumn fall
    date period daily life world place spot area space home people person folk guy man woman girl
    boy lady dude bro mate pal buddy friend family fam group other others individual human self name
    photo picture pic image shot photography link message chat talk conversation word question
    answer story news update info information detail topic subject list note text reply advice tip
    idea thought mind opinion view perspective insight sense meaning purpose plan goal dream wish
    hope chance opportunity option choice decision step move change difference impact influence
    progress growth success achievement accomplishment effort try attempt go journey path road ride
    adventure experience memory reminder lesson challenge problem issue trouble struggle obstacle
    setback situation process approach focus attention interest passion motivation inspiration
    encouragement support help care love like joy happiness fun pleasure blast peace calm comfort
    strength power energy courage confidence determination dedication commitment patience kindness
    gratitude appreciation pride excitement feeling emotion mood vibe heart soul spirit smile laugh
    laughter hug tear beauty wonder magic luck blessing gift treat surprise favorite favourite fave
    fav fan best good bad great better worth value importance quality balance connection bond
    relationship community company environment atmosphere activity event project task work use need
    look sight sound touch feel break pause turn deal mess shame pity worry stress pressure pain
    doubt fear faith trust respect understanding acceptance belonging fulfillment satisfaction
    freedom resilience positivity creativity outlet escape source resource tool skill ability
    potential role position form shape style version mix variety range set line order course class
    session lesson practice routine habit hobby schedule today's hand head face eye arm back foot
    body front rock key light color colour cheer thank bummer god gosh hell shit crap damn fuck
    kinda sorry please bye goodbye welcome awesome cool chill nice right left real reality truth
    being doing making getting going living learning meeting sharing helping seeing working giving
    setting saying finding feedback response reaction benefit reward win loss risk limit standard
    direction distance member meantime stay visit check call show run walk play drive push boost
    twist highlight milestone aspect element basic addition action difficulty priority
    last first next latest voice lift system method strategy improvement guidance awareness unity
    object item pro center centre need share hang catch stick means thanks lots loads whole"""
)
_GENERIC_GERMAN = _words(
    """name problem plan chance situation stress rest start tip info fan
    ding sache zeug art weise teil stück seite ende anfang mitte rest hälfte menge zahl punkt fall
    grund beispiel zeit tag woche wochenende monat jahr stunde minute sekunde moment augenblick
    morgen mittag nachmittag vormittag abend nacht mal weile zukunft vergangenheit alter sommer
    frühling herbst leben welt ort platz stelle bereich hause zuhause leute mensch typ mädchen junge
    freund familie gruppe foto bild nachricht gespräch wort frage antwort geschichte neuigkeit thema
    rat tipp idee gedanke meinung sinn ziel traum wunsch hoffnung möglichkeit gelegenheit wahl
    entscheidung schritt veränderung unterschied fortschritt erfolg mühe versuch weg erfahrung
    erlebnis erinnerung herausforderung ärger lage interesse leidenschaft unterstützung hilfe liebe
    freude glück spaß spass ruhe kraft energie mut geduld dank stolz gefühl stimmung laune herz
    seele lust bock ahnung angst sorge druck mist quatsch scheiße gott wert beziehung projekt
    aufgabe arbeit blick ordnung kopf auge gesicht körper kurs termin alltag wahrheit recht leid
    bescheid prinzip grunde gruß lieblings paar nähe runde eindruck ernst schluss"""
)
GENERIC = {
    Language.ENGLISH: CALENDAR | _GENERIC_ENGLISH,
    Language.GERMAN: CALENDAR | _GENERIC_GERMAN,
}
