import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.imports import Format, Skip
from pixie.text.clean import MAX_TEXT

HI = {"role": "user", "content": "hi"}


def talk(*texts, **fields):
    roles = "user", "assistant"
    return tuple({"role": roles[n % 2], "content": text} | fields for n, text in enumerate(texts))


def dated(*texts, first=0):
    lines = enumerate(talk(*texts), first)
    return tuple(line | {"created_at": f"2025-03-04T10:{n:02}:00Z"} for n, line in lines)


def test_every_field_of_pixies_own_format_is_read(read):
    fields = {"id": " D1:1", "name": "Ana", "conversation": 7, "labels": {"emotion": "freude"}}
    result = read((HI | fields | {"created_at": "2025-03-04T21:05:00+01:00", "history": {}},))

    (message,) = result.messages
    assert (message.id, message.name, message.conversation) == (" D1:1", "Ana", "7")
    assert message.labels == {"emotion": "joy"}
    assert result.times == ["2025-03-04 20:05:00"]
    assert (result.report.format, result.report.read) == (Format.PIXIE, 1)


@pytest.mark.parametrize("position", [1, 3])
@pytest.mark.parametrize(
    "broken",
    [
        '{"role": "user", "content": "secret',
        '{"role": "user", "content": "secret"',
        '{"role": "user", "content": "secret"},,',
        '{"role": "user",',
        '{"role": "user", "content":',
        '{"role": "usr", "content": "secret"}',
        '{"content": "secret"}',
        '{"role": "user", "text": "secret"}',
        '{"role": "user", "content": 5}',
        '{"role": "user", "content": "secret", "id": []}',
        '{"role": "user", "content": "secret", "id": "' + "x" * 201 + '"}',
        '{"role": "user", "content": "secret", "created_at": "04/03/2025"}',
        '{"role": "user", "content": "secret", "created_at": 1e400}',
        '{"role": "user", "content": "secret", "created_at": "0001-01-01T00:00+05:00"}',
        '{"role": "user", "content": "secret", "labels": {"arousal": "high"}}',
        '{"role": "user", "content": "secret", "labels": "joy"}',
        '{"role": "user", "content": "secret", "n": ' + "9" * 5000 + "}",
        '{"role": "user", "content": ' + "[" * 100_000,
        json.dumps(HI | {"content": "x" * (MAX_TEXT + 1)}),
        "secret",
        "7",
    ],
    ids=lambda line: line[-30:],
)
def test_a_broken_line_is_named_and_not_quoted(refusal, broken, position):
    lines = [json.dumps(HI), json.dumps(HI), "", json.dumps(HI)]
    lines.insert(position - 1, broken)

    message = refusal("\n".join(lines))

    assert f"line {position}" in message
    assert "secret" not in message


def test_one_id_on_two_messages_names_both_lines(refusal):
    message = refusal((HI | {"id": 1}, HI | {"id": 2}, HI | {"id": "1", "content": "bye"}))
    assert "line 3" in message and "line 1" in message


def test_a_line_that_is_there_twice_with_its_id_counts_once(read):
    result = read((HI | {"id": 0}, HI | {"id": 0}))
    assert (result.ids, result.report.skipped) == (["0"], {Skip.REPEATED: 1})


@given(st.lists(st.sampled_from(["hi", "ok"]), min_size=2, max_size=12), st.integers(2, 12))
def test_equal_words_all_count_and_keep_their_ids_as_a_file_grows(read, texts, cut):
    for lines in talk(*texts), talk(*texts, created_at="2025-03-04"), dated(*texts):
        ids = read(lines).ids
        assert len(set(ids)) == len(texts)
        assert read(lines[:cut]).ids == ids[:cut]


@pytest.mark.parametrize("fields", [{}, {"conversation": "c"}, {"created_at": "2025-03-04"}])
def test_two_files_that_start_with_hi_share_no_id(read, fields):
    one, other = talk("hi", "Hello!", "ok", **fields), talk("hi", "Morning!", "ok", **fields)
    assert not set(read(one).ids) & set(read(other).ids)


def test_an_editors_spacing_and_unicode_form_change_no_id(read):
    assert read(talk("in Köln\nnow")).ids == read(talk("in\u00a0Ko\u0308ln\r\nnow ")).ids
    assert read((HI | {"id": 12.0},)).ids == ["12"]


def test_a_deleted_line_does_not_rename_all_that_follow(read):
    lines = talk(*"abcdefgh")
    assert len(set(read(lines[:2] + lines[4:]).ids) - set(read(lines).ids)) == 1


def test_overlapping_dated_logs_share_the_ids_of_the_overlap(read):
    assert read(dated(*"abcd")).ids[2:] == read(dated(*"cdef", first=2)).ids[:2]


def test_the_operators_zone_and_date_change_times_but_no_id(read):
    lines = (HI, HI | {"conversation": "c", "created_at": "2025-07-01 12:00"})
    bare = read(lines)
    told = read(
        lines, timezone=ZoneInfo("Europe/Berlin"), date=datetime.fromisoformat("2025-01-01")
    )

    assert bare.times == [None, "2025-07-01 12:00:00"]
    assert told.times == ["2024-12-31 23:00:00", "2025-07-01 10:00:00"]
    assert bare.ids == told.ids
    assert "--date" in bare.report.notes[0] and "--timezone" in bare.report.notes[1]
    assert (bare.report.undated, told.report.notes) == (1, [])


def test_a_missing_time_is_that_of_the_same_conversations_previous_turn(read):
    a, b = HI | {"conversation": "a"}, HI | {"conversation": "b"}
    result = read((a | {"created_at": "2025-01-01"}, b | {"created_at": "2025-02-02"}, a))

    assert result.times[2] == "2025-01-01 00:00:00"
    assert result.report.conversations == 2


OPENAI = [
    {"role": "system", "content": "Be kind."},
    {"role": "user", "content": [{"type": "text", "text": "Look"}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "42"},
    {"role": "assistant", "content": "<think>hm</think>\nA cat.", "reasoning_content": "hm"},
    {"role": "user", "content": [{"type": "image_url"}]},
    {"role": "assistant", "content": "<think>cut off"},
    {"role": "user", "content": " "},
]


@pytest.mark.parametrize(
    "export", [OPENAI, {"model": "m", "messages": OPENAI}, ({"messages": OPENAI},), [OPENAI]]
)
def test_openai_messages_yield_only_what_the_two_said(read, export):
    result = read(export)

    assert (result.report.format, result.texts) == (Format.OPENAI, ["Look", "A cat."])
    assert result.ids == read(OPENAI).ids
    once = Skip.SYSTEM, Skip.ATTACHMENT, Skip.REASONING, Skip.EMPTY
    assert result.report.skipped == dict.fromkeys(once, 1) | {Skip.TOOL: 2}


def test_logged_requests_that_resend_their_history_count_it_once(read):
    logs = talk("hi", "Hello!"), talk("hi", "Hello!", "ok", "Fine."), talk("hi", "Hey.")
    result = read(tuple({"messages": log} for log in logs))

    assert result.texts == ["hi", "Hello!", "ok", "Fine.", "hi", "Hey."]
    assert result.report.conversations == 2
