from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.text.dates import MAX_MENTIONS, Precision, find_dates, word_date
from pixie.text.languages import Language

NOW = datetime(2023, 7, 13, 15, 30, tzinfo=UTC)  # a Thursday


@pytest.mark.parametrize(
    ("text", "start", "days", "precision"),
    [
        ("I went there yesterday.", "2023-07-12", 1, "day"),
        ("the day before yesterday", "2023-07-11", 1, "day"),
        ("Vorgestern war ich beim Arzt", "2023-07-11", 1, "day"),
        ("morgen hab ich prüfung", "2023-07-14", 1, "day"),
        ("Heute Morgen war es kalt", "2023-07-13", 1, "day"),
        ("We met on Tuesday.", "2023-07-11", 1, "day"),
        ("I have to get a tooth pulled on 24 July", "2023-07-24", 1, "day"),
        ("I am getting my hair dyed on Friday", "2023-07-14", 1, "day"),
        ("I'll see her on Tuesday.", "2023-07-18", 1, "day"),
        ("I was ill. I have an exam on Tuesday.", "2023-07-18", 1, "day"),
        ("Am Dienstag habe ich einen Hund gekauft.", "2023-07-11", 1, "day"),
        ("Am Dienstag habe ich einen Termin.", "2023-07-18", 1, "day"),
        ("last Thursday", "2023-07-06", 1, "day"),
        ("nächste Woche Freitag", "2023-07-21", 1, "day"),
        ("last weekend", "2023-07-08", 2, "day"),
        ("last week", "2023-07-03", 7, "week"),
        ("vorletzte Woche", "2023-06-26", 7, "week"),
        ("next month", "2023-08-01", 31, "month"),
        ("What did she do in May 2022?", "2022-05-01", 31, "month"),
        ("What did she do in December?", "2022-12-01", 31, "month"),
        ("We will marry in May", "2024-05-01", 31, "month"),
        ("in August last year", "2022-08-01", 31, "month"),
        ("last summer", "2022-06-01", 92, "month"),
        ("Ich war am 3. Mai dort", "2023-05-03", 1, "day"),
        ("on October 13, 2021", "2021-10-13", 1, "day"),
        ("on 1 February, 2023", "2023-02-01", 1, "day"),
        ("the 4th of July", "2023-07-04", 1, "day"),
        ("am 24.12.2020", "2020-12-24", 1, "day"),
        ("2020-02-29", "2020-02-29", 1, "day"),
        ("25/12/2020", "2020-12-25", 1, "day"),
        ("last Christmas", "2022-12-25", 1, "day"),
        ("two years ago", "2021-01-01", 365, "year"),
        ("vor drei Tagen", "2023-07-10", 1, "day"),
        ("a few days ago", "2023-07-09", 3, "week"),
        ("in zwei Wochen", "2023-07-24", 7, "week"),
        ("I moved here in 2019", "2019-01-01", 365, "year"),
        ("„gestern“…", "2023-07-12", 1, "day"),
    ],
)
def test_a_date_counts_from_when_it_was_said(text, start, days, precision):
    (found,) = find_dates(text, NOW)

    assert found.start.date().isoformat() == start
    assert ((found.end - found.start).days, found.precision) == (days, precision)


@pytest.mark.parametrize(
    "text",
    [
        "You may be right, we march on.",
        "This may help",
        "Guten Morgen!",
        "I swim every Tuesday",
        "It costs 2000 dollars",
        "I finished it in two days",
        "31.2.2023",
        "In diesem Fall nicht",
        "version 3.11.2",
    ],
)
def test_what_only_looks_like_a_date_is_none(text):
    assert find_dates(text, NOW) == []


def test_days_begin_at_the_speakers_midnight():
    late = datetime(2023, 7, 13, 0, 30, tzinfo=ZoneInfo("Europe/Berlin"))

    assert find_dates("gestern", late)[0].start.isoformat() == "2023-07-12T00:00:00+02:00"


def test_a_pasted_calendar_yields_a_bounded_number_of_dates():
    assert len(find_dates("on Monday " * 10_000, NOW)) == MAX_MENTIONS


WORDS = "last next in am vor ago 3 31 2023 999 May Mai week Jahren Tuesday winter . İ ſ ٣".split()


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4)).map(" ".join))
def test_mentions_are_ordered_slices_of_the_text(text):
    end = 0
    for found in find_dates(text, NOW):
        assert found.span[0] >= end
        assert text[slice(*found.span)] == found.words
        assert found.start < found.end
        end = found.span[1]


@pytest.mark.parametrize("language", Language)
@given(st.dates(datetime(1950, 1, 1, tzinfo=UTC).date(), NOW.date()))
def test_a_worded_date_is_found_again(language, day):
    at = datetime(day.year, day.month, day.day, tzinfo=UTC)

    assert [found.start for found in find_dates(word_date(at, language), NOW)] == [at]


def test_a_worded_date_says_no_more_than_is_known():
    assert word_date(NOW, Language.GERMAN, Precision.MONTH) == "Juli 2023"
    assert word_date(NOW, Language.ENGLISH, weekday=True) == "Thursday, 13 July 2023"
