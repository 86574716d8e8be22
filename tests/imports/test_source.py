import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.errors import InvalidInput
from pixie.imports import ImportOptions, Report, is_pixie_export, json_stream, read_export, source

LINE = '{"role": "user", "content": "Grüße"}\n'


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def part(text):
    return json.dumps([{"uuid": text, "chat_messages": [{"sender": "human", "text": text}]}])


def test_an_archives_parts_are_read_in_order_and_its_attachments_are_not(read):
    files = {"x/conversations-001.json": part("b"), "x/conversations-000.json": part("a")}
    files |= {"x/conversations-002.json": "[]", "x/upload.jsonl": LINE, "x/a.png": b"\xff"}
    assert read(zipped(files)).texts == ["a", "b"]


def test_any_other_archive_is_searched_by_content(read):
    result = read(zipped({"a.jsonl": LINE, "__MACOSX/._a.jsonl": b"\xff", "README.txt": "Hello"}))
    assert result.texts == ["Grüße"]
    assert any("README.txt" in note for note in result.report.notes)


def test_an_unpacked_folder_is_read_like_its_archive(tmp_path):
    (tmp_path / "conversations.json").write_text(part("a"))
    assert [m.text for m in read_export(tmp_path, ImportOptions(), Report())] == ["a"]


def test_an_archive_past_the_limit_is_refused_but_its_media_is_not_counted(
    read, refusal, monkeypatch
):
    monkeypatch.setattr(source, "MAX_UNPACKED", 1000)
    assert "limit" in refusal(zipped({"a.jsonl": LINE * 100}))
    assert read(zipped({"a.jsonl": LINE, "film.mp4": "x" * 2000})).texts == ["Grüße"]


def test_a_download_that_broke_off_is_called_damaged(refusal):
    assert "damaged" in refusal(zipped({"a.jsonl": LINE})[:-30])


@pytest.mark.parametrize("start", ['{"role": "', LINE + '{"role": "', '[{"mapping": "'])
def test_a_giant_record_is_refused(refusal, monkeypatch, start):
    for module in source, json_stream:
        monkeypatch.setattr(module, "MAX_RECORD", 1000)
    assert "1,000 characters" in refusal(start + "x" * 1_000_000 + '"}')


@pytest.mark.parametrize("start", ["[", LINE])
def test_a_record_of_countless_tiny_values_is_refused(refusal, monkeypatch, start):
    monkeypatch.setattr(json_stream, "MAX_VALUES", 1000)
    assert "1,000 values" in refusal(start + '{"a": [' + "{}," * 600)


def test_endless_blank_lines_are_refused(refusal):
    assert "blank lines" in refusal(LINE + "\n" * 200_000)


@pytest.mark.parametrize("opening", ["[", '{"a":', '[{"mapping":'])
def test_absurd_nesting_is_refused(refusal, opening):
    assert "nested too deeply" in refusal(opening * 200_000)


@pytest.mark.parametrize("content", ["", "\n", "[]", "{}", "Dear diary", '{"a": 1}', "[1, 2]"])
def test_a_file_without_a_chat_is_answered_with_the_known_formats(refusal, content):
    assert "WhatsApp" in refusal(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"gone\.json"):
        list(read_export(tmp_path / "gone.json", ImportOptions(), Report()))


@pytest.mark.parametrize("pack", [bytes, lambda content: zipped({"a.jsonl": content})])
def test_another_encoding_is_named_with_its_line(refusal, pack):
    late = (LINE * 9000).encode() + LINE.encode("cp1252") + LINE.encode()
    assert "line 9001: this is not UTF-8" in refusal(pack(late))
    assert "line 1: this is not UTF-8" in refusal(pack(LINE.encode("utf-16")))


@pytest.mark.parametrize("frame", ["\ufeff%s\r\n", "[%s]"])
def test_unstorable_characters_are_removed_and_their_neighbours_kept(read, frame):
    line = '{"role": "user", "name": "A\\u0000", "content": "a\\ud83d\\u00e4\\ude00\0b"}'
    (message,) = read(frame % line).messages
    assert (message.name, message.text) == ("A", "aäb")


def test_a_fault_in_spread_out_json_is_named_by_its_line(refusal):
    assert "line 4:" in refusal('[\n{"role": "user", "content": "a"},\n{"role":\nuser}]')
    assert "ends early" in refusal('[\n{"role": "user", "content": "a"}')


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


@given(st.lists(VALUES), st.integers(1, 9), st.sampled_from([None, 1]))
def test_the_stream_agrees_with_the_parser_wherever_a_chunk_ends(values, chunk, indent):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "_CHUNK", chunk)
        stream = json_stream.JsonStream(io.StringIO(json.dumps(values, indent=indent)))
        assert [value for _, value in stream.values()] == values


def test_a_backup_is_told_by_its_key_and_not_by_its_words(tmp_path):
    def is_backup(text):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        return is_pixie_export(tmp_path / "file")

    assert is_backup('\ufeff{"user": "ana", "pixie_export": 1}\n{}')
    assert not is_backup('{"role": "user", "content": "pixie_export"}')
    assert not is_backup("{broken")
    assert not is_pixie_export(tmp_path)
