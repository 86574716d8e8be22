import pytest

from pixie.imports import DateOrder, Skip


def on(*dates):
    return "".join(f"{date}, 21:05 - Ana: hello\n" for date in dates)


@pytest.mark.parametrize(
    "heading",
    [
        "14/03/2025, 21:05 - ",
        "14.03.25, 21:05 - ",
        "14-03-2025 21.05 - ",
        "3/14/25, 9:05\u202fPM - ",
        "14/3/25, 9:05 p.\u00a0m. - ",
        "14.03.25, 9:05 nachm. - ",
        "14.03.25, 9:05 abends - ",
        "2025-03-14, 9:05 p.m. - ",
        "2025/3/14 下午9:05 - ",
        "2025. 3. 14. 오후 9:05 - ",
        "[14/03/2025, 21:05:00] ",
        "\u200e[3/14/25, 9:05:00\u202fPM] ",
        "[14.3.2025 klo 21.05.00] ",
        "\u200f14.3.2025, 21:05 - ",
    ],
)
def test_every_locales_heading_gives_the_same_time(read, heading):
    result = read(f"{heading}Ana: \u200ehello\r\n", user="ana")
    assert (result.times, result.texts) == (["2025-03-14 21:05:00"], ["hello"])


def test_twelve_in_the_morning_is_midnight(read):
    result = read("3/14/25, 12:05 AM - Ana: a\n3/14/25, 12:05 PM - Ana: b", user="ana")
    assert [time[11:16] for time in result.times] == ["00:05", "12:05"]


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["04/03/25", "13/03/25"], "2025-03-04"),
        (["04/03/25", "04/13/25"], "2025-04-03"),
        (["04/03/25", "01/04/25"], "2025-03-04"),
        (["04/03/25", "05/01/25"], "2025-04-03"),
        (["05/05/25"], "2025-05-05"),
        (["25/03/04", "25/03/05"], "2025-03-04"),
    ],
)
def test_the_date_order_is_settled_by_the_whole_file(read, dates, first):
    assert read(on(*dates), user="ana").times[0].startswith(first)


def test_an_ambiguous_order_is_asked_for(read, refusal):
    chat = on("04/03/2025", "05/03/2025")

    assert "dmy (04 March 2025) or --date-order mdy (03 April 2025)" in refusal(chat, user="ana")
    assert read(chat, user="ana", date_order=DateOrder.MDY).times[0].startswith("2025-04-03")
    assert "--date-order ymd" in refusal(on("25/03/14", "25/03/15"), user="ana")


def test_an_impossible_date_or_time_is_named_by_its_line(refusal):
    assert "line 2" in refusal(on("13/03/2025", "03/14/2025"), user="ana")
    assert "line 2" in refusal(on("13/03/2025") + "13/03/2025, 25:00 - Ana: a", user="ana")


def test_undated_and_pasted_lines_continue_a_message(read):
    rest = "\n\nnote: more\n[13/03/2025, 20:00:00] Ben: pasted"
    assert read(on("13/03/2025").rstrip() + rest, user="ana").texts == ["hello" + rest]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("<Medien ausgeschlossen>", Skip.ATTACHMENT),
        ("<Без медиафайлов>", Skip.ATTACHMENT),
        ("\u200eBild weggelassen", Skip.ATTACHMENT),
        ("\u200e<attached: 00000012-PHOTO.jpg>", Skip.ATTACHMENT),
        ("Plan.pdf • \u200e5 pages \u200edocument omitted", Skip.ATTACHMENT),
        ("POLL:\nLunch?\nOPTION: Yes (1 vote)", Skip.ATTACHMENT),
        ("\u200eDu hast diese Nachricht gelöscht.", Skip.DELETED),
        ("This message was deleted", Skip.DELETED),
        ("\u200eMissed voice call, \u200eTap to call back", Skip.SYSTEM),
        ("\u200eMessages and calls are end-to-end encrypted. No one can read them.", Skip.SYSTEM),
        ("IMG-20250313-WA0001.jpg (file attached)\nMy cat", "My cat"),
        ("My cat \u200eimage omitted", "My cat"),
        ("Bis\nbald \u200e<Diese Nachricht wurde bearbeitet.>", "Bis\nbald"),
        ("<sigh>", "<sigh>"),
        ("video call?", "video call?"),
        ("That was omitted: sorry <3", "That was omitted: sorry <3"),
    ],
)
def test_markers_are_not_speech_but_captions_are(read, written, expected):
    result = read(f"[13/03/2025, 21:05:09] Ana: {written}", user="ana")
    assert [*result.texts, *result.report.skipped] == [expected]


GROUP = (
    '13/03/2025, 21:00 - Ana changed the subject from "a" to "Trip: Rome"\n'
    "13/03/2025, 21:05 - Ana: a\n"
    "13/03/2025, 21:05 - \u202a+49\u00a0170 123\u202c: b\n"
    "13/03/2025, 21:05 - Ben: c\n"
)


def test_unknown_speakers_are_asked_for_with_the_candidates(refusal):
    assert "--user-is and --character-is" in refusal(GROUP, user="u", character="c")
    assert "--character-is. The speakers are 'Ana', '+49 170 123', 'Ben'." in refusal(
        GROUP, user="ana"
    )
    assert "--user-is 'Eve' is none of" in refusal(GROUP, user_is="Eve")
    assert "same speaker" in refusal(GROUP, user_is="Ana", character_is="ana")


def test_a_third_speaker_is_left_out(read):
    result = read(GROUP, user="ana", character_is="+49170123")
    assert (result.texts, result.report.skipped[Skip.OTHER_SPEAKER]) == (["a", "b"], 1)


def test_a_later_export_that_lost_its_beginning_keeps_its_ids(read):
    days = "13/03/2025", "14/03/2025", "14/03/2025", "15/03/2025"
    earlier, later = read(on(*days[:3]), user="ana").ids, read(on(*days[1:]), user="ana").ids
    assert earlier[1:] == later[:2]
    assert len({*earlier, *later}) == 4
