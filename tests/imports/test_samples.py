"""One invented conversation, as each app would export it."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pixie.errors import InvalidInput
from pixie.imports import Format, Skip

SAMPLES = Path(__file__).parent / "samples"
PAIR = {"user": "ana", "character": "nova"}
CHATGPT_SKIPS = Skip.SYSTEM, Skip.SYSTEM, Skip.REASONING, Skip.TOOL, Skip.NOT_TO_REMEMBER
EXPECTED = {
    "pixie.jsonl": (Format.PIXIE, []),
    "openai.json": (Format.OPENAI, [Skip.SYSTEM]),
    "chatgpt.json": (Format.CHATGPT, [Skip.OTHER_BRANCH, *CHATGPT_SKIPS]),
    "claude.json": (Format.CLAUDE, [Skip.OTHER_BRANCH, Skip.ATTACHMENT]),
    "open_webui.json": (Format.OPEN_WEBUI, [Skip.OTHER_BRANCH]),
    "sillytavern.jsonl": (Format.SILLYTAVERN, [Skip.SYSTEM]),
    "telegram.json": (Format.TELEGRAM, [Skip.SYSTEM, Skip.FORWARDED, Skip.ATTACHMENT]),
    "whatsapp.txt": (Format.WHATSAPP, [Skip.SYSTEM, Skip.ATTACHMENT]),
}
JSON_SAMPLES = [name for name in EXPECTED if ".json" in name]


def load(name):
    text = (SAMPLES / name).read_text(encoding="utf-8")
    return tuple(map(json.loads, text.splitlines())) if name.endswith("l") else json.loads(text)


def slots(value):
    if isinstance(value, dict | list | tuple):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from [] if isinstance(value, tuple) else [(value, key)]
            yield from slots(value[key])


@pytest.mark.parametrize("name", EXPECTED)
def test_every_format_gives_the_same_conversation(read, name):
    result = read((SAMPLES / name).read_bytes(), **PAIR)

    assert result.texts == ["I moved to Köln.", "Congratulations!", "Thanks, I love it."]
    assert result.roles == ["user", "assistant", "user"]
    assert result.times == ["2025-03-04 21:05:00"] * 2 + ["2025-03-04 21:06:00"]
    format, skipped = EXPECTED[name]
    assert (result.report.format, result.report.conversations) == (format, 1)
    assert sorted(result.report.skipped.elements()) == sorted(skipped)


@pytest.mark.parametrize("name", JSON_SAMPLES)
def test_a_file_saved_again_with_sorted_keys_gives_the_same_messages(read, name):
    export = load(name)
    values = export if isinstance(export, tuple) else [export]
    saved = "\ufeff" + "\r\n".join(json.dumps(value, sort_keys=True) for value in values)
    assert read(saved, **PAIR).messages == read(export, **PAIR).messages


@pytest.mark.parametrize("name", JSON_SAMPLES)
@settings(max_examples=80)
@given(data=st.data())
def test_a_value_of_the_wrong_kind_is_read_or_refused_but_never_a_crash(read, name, data):
    export = load(name)
    holder, key = data.draw(st.sampled_from(list(slots(export))))
    holder[key] = data.draw(st.sampled_from([None, True, -1, 1e300, "\ud800", [[]], {"a": []}]))
    with suppress(InvalidInput):
        for message in read(export, **PAIR).messages:
            assert f"{message.id}{message.conversation}{message.name}{message.text}".encode()


def test_without_a_usable_pointer_the_newest_leaf_serves(read):
    export = load("chatgpt.json")
    export[0]["current_node"] = "gone"
    assert read(export).texts[-1] == "A discarded reply."


def test_a_cycle_of_parents_ends(read):
    export = load("chatgpt.json")
    export[0]["mapping"]["root"]["parent"] = "u2"
    assert read(export).ids == ["u1", "a1", "u2"]


def test_chatgpt_markers_go_but_an_entitys_name_stays(read):
    export = load("chatgpt.json")
    export[0]["mapping"]["a1"]["message"]["content"]["parts"] = [
        '\ue203See \ue200entity\ue202["city","Bonn",0]\ue201\ue204【4:0†source】 and 【東京】.'
    ]
    assert read(export).texts[1] == "See Bonn and 【東京】."


def test_claudes_leaf_pointer_wins_and_an_old_export_is_a_list(read):
    export = load("claude.json")
    assert read([export[0] | {"current_leaf_message_uuid": "old"}]).ids == ["u1", "old"]
    for message in export[0]["chat_messages"]:
        del message["parent_message_uuid"]
    assert read(export).ids == ["u1", "old", "a1", "u2"]


def test_open_webuis_legacy_layout_and_flat_list_are_read(read):
    chat = load("open_webui.json")[0]["chat"]
    assert read([chat]).ids == ["u1", "a1", "u2"]
    del chat["history"]
    assert (read([chat]).report.format, read([chat]).ids) == (Format.OPEN_WEBUI, ["u1"])


def test_a_cloned_chat_adds_only_what_was_edited_in_it(read):
    (original,), (clone,) = load("open_webui.json"), load("open_webui.json")
    clone["chat"]["history"]["messages"]["u2"]["content"] = "I hate it."
    result = read([original, clone | {"id": "c2"}])
    assert (result.texts[3:], len(set(result.ids))) == (["I hate it."], 4)


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-03-04T21:05:09.120Z",
        1741122309120,
        "1741122309120",
        "March 4, 2025 9:05pm",
        "March 4, 2025 9:05\u202fPM",
        "2025-3-4@21h05m09s",
        "2025-03-04@21h05m09s120ms",
        "2025-3-4 @21h 05m 09s 120ms",
    ],
)
def test_sillytaverns_dates_are_read_in_every_spelling(read, spelling):
    (time,) = read(({"mes": "hi", "is_user": True, "send_date": spelling},)).times
    assert time.startswith("2025-03-04 21:05")


def test_a_sillytavern_branch_adds_only_its_own_messages(read):
    chat = load("sillytavern.jsonl")
    branch = ({"chat_metadata": {"main_chat": "x"}}, *chat[1:-1], chat[-1] | {"mes": "Hm."})
    assert len(set(read(branch).ids) - set(read(chat).ids)) == 1


def test_in_a_sillytavern_group_only_the_chosen_character_counts(read, refusal):
    group = (*load("sillytavern.jsonl"), {"name": "Rex", "is_user": False, "mes": "Woof."})

    assert "--character-is: 'Nova', 'Rex'" in refusal(group)
    assert read(group, character="NOVA").report.skipped[Skip.OTHER_SPEAKER] == 1
    assert read(group, character="nova", character_is="rex").texts[-1] == "Woof."


def test_a_telegram_account_asks_for_a_chat_and_keeps_their_ids_apart(read, refusal):
    chat = load("telegram.json")
    chats = [chat | {"id": 8, "name": "Work"}, chat]
    account = {"about": "", "contacts": {"list": [{"a": [1]}]}, "chats": {"list": chats}}

    assert "--chat: 'Work' (id '8'), 'Nova' (id '7')" in refusal(account)
    assert read(account, **PAIR).ids == read(chat, **PAIR).ids
    assert read(account, **PAIR).report.skipped[Skip.OTHER_CHAT] == 6
    assert not set(read(account, chat="8", **PAIR).ids) & set(read(chat, **PAIR).ids)


@pytest.mark.parametrize("name", ["42", "user42", "ana roth", "ANA"])
def test_a_speaker_is_named_by_id_or_name_and_the_other_one_follows(read, name):
    result = read(load("telegram.json"), character_is=name, **PAIR)
    assert result.roles == ["assistant", "user", "assistant"]
