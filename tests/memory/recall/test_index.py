import tracemalloc
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.recall.live_talk import measure
from pixie.ei.vocabulary import Role
from pixie.errors import NotFound
from pixie.memory.recall import Document, RecallIndex
from pixie.memory.statement import Names
from pixie.memory.thresholds import BUILT_IN
from pixie.text.reading import Reading, unit
from pixie.text.sentences import split_sentences

NOW = datetime(2025, 6, 20, 18, tzinfo=UTC)
NAMES = Names("ana", "Nova")
BACKGROUND = [
    "I baked bread all afternoon.",
    "The train was late again.",
    "I'm reading a book on Roman history.",
    "My knee hurts when I climb stairs.",
]
SAID = [
    "My sister Lena flew to Oslo yesterday.",
    "Where is she now?",
    "Ich habe einen Apfelkuchen für Lena gebacken. Der Kuchen war gut.",
    "ok",
]


class Talk:
    """A pair whose keys are its texts' places in `texts`."""

    def __init__(self, read):
        self.read, self.index, self.texts = read, RecallIndex(NAMES), []
        for text in BACKGROUND:
            self.say(text, days_ago=400, conversation=text)

    def say(self, text, role=Role.USER, days_ago=30, conversation="chat", embedded=True):
        reading = self.read(text) if embedded else None
        said_at = NOW - timedelta(days_ago)
        document = Document(len(self.texts), role, conversation, said_at, text, reading)
        self.texts.append(text)
        self.index.put([document])
        return document

    def reply(self, text, **details):
        return self.say(text, Role.ASSISTANT, **details)

    def search(self, question, k=10, now=NOW):
        return [self.texts[hit.key] for hit in self.index.search(self.read(question), k=k, now=now)]

    def matches(self, message, skip=()):
        return self.index.remind(self.read(message), conversation="chat", now=NOW, k=5, skip=skip)

    def remind(self, message, skip=()):
        return [self.texts[hit.key] for hit in self.matches(message, skip)]


@pytest.fixture(scope="module")
def read(encoder):
    return cache(lambda text: encoder.read([text])[0])


@pytest.fixture
def talk(read):
    return Talk(read)


def invented(text, chance, width=96, lean=0.0):
    sentences = tuple(split_sentences(text))
    vectors = chance.standard_normal((len(sentences), width), dtype=np.float32) + np.float32(lean)
    return Reading.of(text, sentences, unit(vectors))


def test_an_empty_index_finds_nothing(read):
    index = RecallIndex(NAMES)
    assert index.search(read("Where was I in May?"), k=3, now=NOW) == []
    assert index.remind(read("And my sister?"), conversation="chat", now=NOW, k=3) == []


def test_the_only_message_is_found(read):
    index = RecallIndex(NAMES)
    index.put(
        [Document(7, Role.USER, "a", NOW, "My sister is a vet.", read("My sister is a vet."))]
    )
    found = index.remind(read("My sister is visiting again"), conversation="b", now=NOW, k=3)
    assert [match.key for match in found] == [7]


def test_a_pair_that_has_one_subject_is_still_reminded_of_it(read):
    talk = Talk(read)
    for deed in "barks sleeps snores drools digs growls limps howls swims begs".split():
        for time in ("at night", "a lot", "in the garden", "too much"):
            talk.say(f"My dog {deed} {time}.")
    assert "dog" in talk.remind("Mein Hund ist heute komisch.")[0]


def test_words_find_a_message_until_its_vector_comes(talk):
    document = talk.say("I adopted a rabbit.", embedded=False)
    assert talk.search("What about the rabbit?")[0] == document.text
    assert talk.remind("The rabbit escaped.") == [document.text]
    assert talk.remind("Das Kaninchen ist weg.") == []

    talk.index.put([replace(document, reading=talk.read(document.text))])
    assert talk.remind("Das Kaninchen ist weg.") == [document.text]


def test_a_replaced_text_is_no_longer_found_by_what_it_was(talk):
    document = talk.say("I adopted a rabbit yesterday.")
    talk.index.put(
        [replace(document, text="I sold my piano.", reading=talk.read("I sold my piano."))]
    )
    assert talk.matches("The rabbit escaped.") == []
    assert [match.key for match in talk.matches("I miss the piano.")] == [document.key]


def test_an_attached_statement_finds_its_message_and_is_kept_once(talk):
    document, statement = talk.say("Finally did it, up and down!"), "Ana climbed Mount Kenya."
    assert talk.remind("Kenya is in the news.") == []

    talk.index.attach(document.key, statement)
    size = talk.index.nbytes
    talk.index.attach(document.key, statement)
    assert talk.remind("Kenya is in the news.") == [document.text]
    assert talk.index.nbytes == size


def test_attaching_to_an_unknown_message_is_refused(talk):
    with pytest.raises(NotFound):
        talk.index.attach(99, "Hello.")


def test_vectors_of_another_width_are_refused(talk):
    narrow = Reading.of("Hello.", ("Hello.",), unit(np.ones((1, 8), np.float32)))
    with pytest.raises(ValueError, match="same encoder"):
        talk.index.put([Document(99, Role.USER, "chat", NOW, "Hello.", narrow)])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is my favourite colour?", "green"),
        ("What is your favourite colour?", "red"),
        ("What is Ana's favourite colour?", "green"),
        ("What is Nova's favourite colour?", "red"),
        ("Nova, do you remember my favourite colour?", "green"),
        ("Was ist deine Lieblingsfarbe?", "red"),
    ],
)
def test_the_speaker_whom_the_question_means_leads(talk, question, answer):
    talk.say("My favourite colour is green.")
    talk.reply("My favourite colour is red.")
    assert answer in talk.search(question)[0]
    assert answer in talk.remind(question)[0]


def test_names_can_be_set_later(talk):
    talk.say("My favourite colour is green.")
    talk.reply("My favourite colour is red.")
    talk.index.names = Names("Katherine Ray", "Will")
    assert "green" in talk.search("What is Kat's favourite colour?")[0]
    assert "red" in talk.search("What is Will's favourite colour?")[0]


def test_an_answer_is_found_through_its_question_across_other_conversations(talk):
    question = talk.reply("What is your cat called?")
    talk.say("Bananas.", conversation="other")
    answer = talk.say("Moritz.")
    match = talk.matches("What's my cat's name?")[0]
    assert (match.key, match.answers) == (answer.key, question.key)


def test_a_message_that_arrives_late_takes_its_place_in_the_conversation(read):
    index = RecallIndex(NAMES)
    for key, role, text in [
        (2, Role.USER, "Moritz."),
        (1, Role.ASSISTANT, "What is your cat called?"),
    ]:
        index.put([Document(key, role, "chat", NOW, text, read(text))])
    match = index.search(read("What is my cat called?"), k=1, now=NOW)[0]
    assert (match.key, match.answers) == (2, 1)


def test_a_match_names_the_sentence_that_bears_on_the_message(talk):
    talk.say("It rained. The shops were shut. My sister is a midwife. I went to bed early.")
    assert talk.matches("What does my sister do?")[0].sentence == 2


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What did I cook yesterday?", "soup"),
        ("What did I cook on 11 May 2025?", "curry"),
        ("Was habe ich im März gekocht?", "pasta"),
    ],
)
def test_a_date_in_the_question_picks_what_was_said_then(talk, question, answer):
    talk.say("I cooked pasta.", days_ago=100)
    talk.say("I cooked curry.", days_ago=40)
    talk.say("I cooked soup.", days_ago=1)
    assert answer in talk.search(question)[0]


def test_a_date_in_the_question_picks_what_was_said_about_it(talk):
    talk.say("I went to Rome in 2019.")
    talk.say("I went to Oslo in 2022.")
    assert "Rome" in talk.search("Where did I go in 2019?")[0]
    assert "Oslo" in talk.search("Where did I go in 2022?")[0]


def test_a_month_without_a_year_reaches_into_an_old_archive(talk):
    talk.say("I cooked pasta.", days_ago=100)
    talk.say("I cooked soup.", days_ago=1)
    assert "pasta" in talk.search("What did I cook in March?", now=NOW.replace(year=2030))[0]


def test_the_successor_leads_and_the_superseded_answer_for_the_past(talk):
    first = talk.say("I work at Alder Bank.", days_ago=90)
    second = talk.say("I work at Birch Foods now.", days_ago=60)
    third = talk.say("I started a job at Cedar Labs.", days_ago=30)
    talk.index.supersede([first.key, second.key])
    assert talk.search("Where do I work?")[0] == talk.remind("Where do I work?")[0] == third.text
    assert set(talk.search("Where did I work before?", k=2)) == {first.text, second.text}

    talk.index.supersede([third.key])
    assert talk.search("Where do I work?")[0] != third.text


def test_of_two_close_matches_the_one_said_later_leads_whenever_it_was_stored(talk):
    talk.say("I live in Kiel.", days_ago=10)
    talk.say("I live in Bonn.", days_ago=200)
    assert talk.remind("Where do I live?")[:2] == ["I live in Kiel.", "I live in Bonn."]


def test_repeats_collapse_and_do_not_crowd_out_the_rest(talk):
    talk.say("My sister is a midwife.", days_ago=300)
    for day in range(200):
        talk.say("I miss my sister." if day % 2 else "I miss my sister!", days_ago=200 - day)
    found = talk.search("What do I say about my sister?", k=3)
    assert sum("miss" in text for text in found) == 1
    assert "My sister is a midwife." in found


def test_look_alikes_with_another_number_or_a_negation_stay_apart(talk):
    texts = ["My locker code is 4471.", "My locker code is 4417.", "My locker code is not 4471."]
    for text in texts:
        talk.say(text)
    assert set(talk.search("What is my locker code?", k=3)) == set(texts)


def test_an_earlier_question_and_the_characters_echo_are_left_out(talk):
    talk.say("I work at Alder Bank.", days_ago=90)
    talk.reply("So you work at Alder Bank!", days_ago=90)
    talk.say("where do i work")
    talk.reply("You work at Alder Bank.")
    assert talk.remind("Where do I work?") == ["I work at Alder Bank."]


def test_what_the_host_already_shows_is_skipped(talk):
    document = talk.say("My sister is a midwife.")
    assert talk.remind("My sister is visiting.", skip=[document.key, 999]) == []


@pytest.mark.parametrize("filler", ["ok, thanks", "Hey Nova, how are you?", "Danke dir!", "👍"])
def test_small_talk_brings_up_nothing(talk, filler):
    talk.say(filler)
    talk.say(f"{filler} My sister is a midwife.", days_ago=0)
    assert talk.remind(filler) == []


@pytest.mark.parametrize(("subject", "answer"), [("sister", "pilot"), ("boss", "dentist")])
def test_a_follow_up_takes_its_subject_from_the_turns_before(talk, subject, answer):
    talk.say("My sister's husband is a pilot.", conversation="one")
    talk.say("My boss's husband is a dentist.", conversation="two")
    recent = talk.say(f"My {subject} called.", days_ago=0)
    assert answer in talk.remind("and her husband?", skip=[recent.key])[0]


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("got a new saxohpone", "saxophone"),
        ("got a new saxophone", "saxofone saxophne"),
        ("Die Geburtstagsfeier war laut.", "Geburtstag"),
        ("Ich habe Apfelkuchen gebacken.", "der Kuchen"),
        ("My dad snores.", "Was ist mit meinem Vater?"),
        ("私は東京に住んでいます", "東京"),
    ],
)
def test_words_match_across_typos_compounds_synonyms_and_scripts(talk, said, asked):
    talk.say(said, embedded=False)
    assert said in talk.search(asked)


def test_a_pasted_document_is_found_without_hiding_a_plain_answer(talk):
    text = " ".join(f"Clause {n} binds the sister company in zone{n}." for n in range(2300))
    paste = invented(text, np.random.default_rng(0), width=384)
    talk.texts.append(text)
    talk.index.put([Document(len(talk.texts) - 1, Role.USER, "paste", NOW, text, paste)])
    talk.say("My sister is a midwife.")
    assert talk.search("What does my sister do?")[0] == "My sister is a midwife."
    assert talk.search("zone2000")[0] == text

    tracemalloc.start()
    talk.index.remind(paste, conversation="chat", now=NOW, k=5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize(("width", "lean"), [(384, 0.0), (100, 0.0), (768, 1.5)])
def test_the_first_pass_keeps_the_nearest_vector_of_any_encoder(width, lean):
    chance = np.random.default_rng(0)
    readings = [invented(f"item{n}", chance, width, lean) for n in range(3000)]
    index = RecallIndex(NAMES, replace(BUILT_IN, unrelated=lean**2 / (1 + lean**2)))
    index.put(Document(n, Role.USER, str(n), NOW, r.text, r) for n, r in enumerate(readings))
    for key in range(0, 3000, 100):
        noise = invented("query", chance, width, lean)
        query = Reading.of("query", ("query",), unit(readings[key].vectors + noise.vectors))
        assert index.search(query, k=1, now=NOW)[0].key == key
    assert index.nbytes < 3000 * (1.6 * width + 1800)


TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=()), min_size=1).filter(split_sentences),
    st.sampled_from([*BACKGROUND, "and her?", "What did I bake in May?", "ok", "?"]),
)
MESSAGES = st.tuples(
    st.sampled_from(Role), st.sampled_from("ab"), st.integers(0, 9999), TEXTS, st.booleans()
)


@given(st.lists(MESSAGES, max_size=12), TEXTS, st.integers(0, 8))
def test_loading_at_once_or_one_by_one_gives_the_same_sound_result(messages, question, k):
    chance = np.random.default_rng(0)
    documents = [
        Document(3 * n, role, thread, NOW - timedelta(hours=age), text, invented(text, chance))
        for n, (role, thread, age, text, _) in enumerate(messages)
    ]
    at_once, by_one, query = RecallIndex(NAMES), RecallIndex(NAMES), invented(question, chance)
    at_once.put(reversed(documents))
    for document, (*_, embedded) in zip(documents, messages, strict=True):
        by_one.put([document if embedded else replace(document, reading=None)])
    by_one.put(documents)

    found = at_once.search(query, k=k, now=NOW)
    scores = [match.score for match in found]
    assert [match.score for match in by_one.search(query, k=k, now=NOW)] == pytest.approx(
        scores, abs=1e-3
    )
    assert scores == sorted(scores, reverse=True)
    for matches in (found, by_one.remind(query, conversation="a", now=NOW, k=k)):
        keys = {match.key for match in matches}
        assert len(keys) == len(matches) <= k
        assert keys <= {document.key for document in documents}


@given(
    before=st.lists(st.tuples(st.sampled_from(SAID), st.sampled_from("ab")), max_size=8),
    gone=st.lists(st.tuples(st.sampled_from(SAID), st.sampled_from("abc")), min_size=1, max_size=4),
    after=st.lists(st.tuples(st.sampled_from(SAID), st.sampled_from("ac")), max_size=3),
    many=st.booleans(),
)
def test_a_rewound_index_is_one_that_never_had_the_last_messages(read, before, gone, after, many):
    # Between equal texts, rounding would decide.
    numbers = count()
    before, gone, after = (
        [(f"{next(numbers)}: {text}", name) for text, name in part]
        for part in (before, gone, after)
    )
    before = [(f"{BACKGROUND[0]} {BACKGROUND[1]}", "z")] * (124 * many) + before
    rewound, fresh = Talk(read), Talk(read)
    for talk in (rewound, fresh):
        kept = [talk.say(text, conversation=name) for text, name in before]
    first, *_ = [rewound.say(text, conversation=name, days_ago=2) for text, name in gone]
    rewound.index.attach(first.key, "Ana owns a zeppelin.")
    endings = {
        name: [(d.key, d.text) for d in kept if d.conversation == name][-3:] for _, name in gone
    }
    rewound.index.rewind(first.key, endings)
    del rewound.texts[first.key :]
    for talk in (rewound, fresh):
        for text, name in after:
            talk.reply(text, conversation=name)

    for question in (*SAID, "And the zeppelin?"):
        found, expected = (
            {talk.texts[h.key]: h.score for h in talk.index.search(read(question), k=30, now=NOW)}
            for talk in (rewound, fresh)
        )
        assert found == pytest.approx(expected, abs=0.02)


def test_most_labelled_live_talk_brings_up_the_right_memory_or_none(encoder):
    outcomes = measure(encoder)
    assert np.mean([outcome.is_found for outcome in outcomes if outcome.wanted]) > 0.75
    assert np.mean([outcome.leads for outcome in outcomes if not outcome.wanted]) > 0.8
