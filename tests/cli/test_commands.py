import json

import pytest

from pixie.worker.cli.demo import CONVERSATION
from tests.library import command
from tests.servers import isolated_settings

PAIR = ("--user", "ana-of-the-commands", "--character", "nova")


@pytest.fixture(scope="module")
def ask(stack):
    command(stack, "import", CONVERSATION, *PAIR, "--wait")
    return lambda *arguments: json.loads(command(stack, *arguments, *PAIR, "--json").stdout)


def test_after_an_import_all_ten_profiles_are_there(ask):
    profiles = ask("profile")
    assert list(profiles) == ["user", "character"]
    for facets in profiles.values():
        assert list(facets) == ["core", "adaptive", "communication", "emotion", "relationship"]
        assert all(one["text"] and one["written_by"] == "rules" for one in facets.values())
    assert "nurse" in profiles["user"]["core"]["text"]
    assert "maps" in profiles["character"]["core"]["text"]
    assert "nurse" not in profiles["character"]["core"]["text"]


def test_memories_and_recall_cite_the_same_messages(ask):
    memories = ask("memories")
    (japanese,) = [memory for memory in memories if "Japanese" in memory["text"]]
    assert {memory["state"] for memory in memories} == {"short_term", "active", "cold"}
    assert (japanese["state"], japanese["observer"], japanese["count"]) == ("cold", "user", 1)
    (hit,) = ask("recall", "Which language is she learning?", "-k", 1)
    assert hit["message_ids"] == japanese["message_ids"]


def test_the_habit_is_resolved_against_and_the_log_tells_of_it(ask):
    (opening,) = [each for each in ask("resolutions") if each["dimension"] == "opening"]
    assert (opening["force"], opening["active"]) == ("monotony", True)
    assert "That sounds like" in opening["reason"]
    assert opening["id"] in ask("log", "reflect")[0]["content"]["resolutions"]


def test_what_people_wrote_is_printed_as_text(stack):
    command(stack, "seed", "[bold]Dry[/bold] \x1b[2J wit", *PAIR)
    shown = command(stack, "seed", *PAIR).stdout
    assert "[bold]Dry[/bold]" in shown
    assert "\x1b" not in shown


def test_an_unknown_pair_or_a_missing_stack_is_explained(stack, tmp_path):
    unknown = command(stack, "profile", "-u", "nobody", "-c", "nova", check=False)
    stopped = command(isolated_settings(home=tmp_path), "memories", *PAIR, check=False)
    assert (unknown.returncode, stopped.returncode) == (1, 1)
    assert "pixie pairs" in unknown.stderr
    assert "pixie up" in stopped.stderr
    assert "Traceback" not in unknown.stderr + stopped.stderr


def test_the_demo_tells_what_stayed_faded_and_returned(tmp_path):
    report = command(isolated_settings(home=tmp_path), "demo").stdout
    stayed, faded, returned = (
        report.partition(heading)[2].partition("\n\n")[0]
        for heading in ("What stayed", "What faded", "What came back")
    )
    assert "Biscuit" in stayed
    assert "Nova: My great passion" in stayed
    assert "went cold" in faded
    assert "I played the cello" in returned
    assert "began with “That sounds like”" in report
    assert "answer as Nova" in report
