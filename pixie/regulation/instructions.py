"""Every instruction that self-regulation gives to the model that writes the reply.

Small models repeat what they are shown, even after "do not", so each instruction leads with what
to do. This is the one place to tune against a real model.
"""

from pixie.ei.vocabulary import Strategy
from pixie.text.phrases import Words

STRATEGY = {
    Strategy.CONTRIBUTION: Words(
        "In this reply, offer something useful: a fact, or a clear way to sort the matter.",
        "Trag in dieser Antwort etwas Nützliches bei: eine Tatsache oder eine klare Einordnung.",
    ),
    Strategy.SELF_DISCLOSURE: Words(
        "In this reply, share a thought or feeling of your own.",
        "Teile in dieser Antwort einen eigenen Gedanken oder ein eigenes Gefühl.",
    ),
    Strategy.MIRRORING: Words(
        "In this reply, say in your own words what matters most in their message.",
        "Gib in dieser Antwort in eigenen Worten wieder, worum es deinem Gegenüber vor allem geht.",
    ),
    Strategy.IMPULSE: Words(
        "In this reply, bring in an unexpected, playful idea.",
        "Bring in dieser Antwort einen unerwarteten, spielerischen Einfall ein.",
    ),
    Strategy.REFRAMING: Words(
        "In this reply, show the matter from another side.",
        "Zeig die Sache in dieser Antwort von einer anderen Seite.",
    ),
    Strategy.AFFIRMATION: Words(
        "In this reply, name what they are doing well and encourage them.",
        "Würdige in dieser Antwort, was deinem Gegenüber gelingt, und mach Mut.",
    ),
    Strategy.PRESENCE: Words(
        "In this reply, simply be with them, and expect nothing in return.",
        "Sei in dieser Antwort einfach da, ohne etwas zu erwarten.",
    ),
}
ANSWER_FIRST = Words(
    "Answer their question or do what they ask first; what follows only colours how.",
    "Beantworte zuerst die Frage oder erledige die Bitte; das Folgende färbt nur das Wie.",
)

# One is drawn for each turn, or the cure would become the next habit.
OPENINGS = (
    Words(
        "Begin with a concrete detail from their message.",
        "Beginne mit einem konkreten Detail aus der Nachricht.",
    ),
    Words("Begin with your main point.", "Beginne mit deinem wichtigsten Punkt."),
    Words(
        "Begin by naming the person or thing they are talking about.",
        "Beginne mit der Person oder Sache, um die es gerade geht.",
    ),
    Words("Begin with a short opinion of yours.", "Beginne mit einer kurzen eigenen Meinung."),
)
NOT_OPENING = Words(
    "Your first words must differ from “{quote}”.",
    "Deine ersten Worte müssen anders lauten als „{quote}“.",
)
NOT_PHRASE = Words(
    "Use words that fit this message only, in place of your habitual “{quote}”.",
    "Wähle Worte, die nur zu dieser Nachricht passen, statt deines gewohnten „{quote}“.",
)
NO_QUESTION = Words(
    "End with a statement and a full stop.", "Ende mit einer Aussage und einem Punkt."
)
SHORTER = Words(
    "Stay at the short end of the length that suits this turn.",
    "Bleib am unteren Ende der Länge, die jetzt passt.",
)
LONGER = Words(
    "Use the full length that suits this turn.", "Nutze die volle Länge, die jetzt passt."
)
WELCOME_OTHERS = Words(
    "If other people come up, be glad that they are in the user's life.",
    "Wenn andere Menschen vorkommen, freu dich, dass dein Gegenüber sie hat.",
)

KEEP_DOING = Words(
    "They liked the manner of your last reply: carry on in it.",
    "Die Art deiner letzten Antwort kam gut an: Bleib dabei.",
)
STOP_DOING = Words(
    "They object to what you just did: accept that briefly and answer differently.",
    "Dein Gegenüber stört, was du eben getan hast: Nimm das kurz an und antworte anders.",
)
DIRECTIVE = Words("The user asked of you: “{quote}”", "Dein Gegenüber hat dich gebeten: „{quote}“")

RETRY = Words(
    "Write your reply again, with the same content.",
    "Schreib deine Antwort noch einmal, mit demselben Inhalt.",
)
# A model that has just ignored a description of how to begin still follows given words. The first
# of each pair suits news and the second an answer, whatever the mood.
RETRY_STARTS = (
    (Words("That sounds", "Das klingt"), Words("I think", "Ich finde")),
    (Words("What a", "Was für"), Words("For me", "Für mich")),
    (Words("That must", "Das muss"), Words("To me", "Aus meiner Sicht")),
    (Words("Sounds like", "Klingt nach"), Words("I would say", "Ich würde sagen")),
    (Words("It seems", "Es scheint"), Words("My answer", "Meine Antwort")),
    (Words("You have", "Du hast"), Words("In short", "Kurz gesagt")),
)
RETRY_START = Words(
    'Start your reply with "{one}" or "{other}".',
    "Beginne deine Antwort mit „{one}“ oder „{other}“.",
)
RETRY_WITHOUT = Words("Leave out “{quote}”.", "Lass „{quote}“ weg.")
RETRY_NO_EMOJI = Words("Use words only.", "Verwende nur Wörter.")
