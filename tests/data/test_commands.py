from pixie.store import pairs
from tests.data.story import HISTORY, exported, node
from tests.library import command, write_history


def options(chat):
    return "--user", chat.key.user, "--character", chat.key.character


def exists(chat):
    with chat.path.services.database.connect() as db:
        return pairs.version(db, chat.key) is not None


def test_an_import_stores_all_or_nothing_and_only_what_is_new(servers, pixie, tmp_path):
    chat, file = pixie.pair("importer", "nova"), tmp_path / "history.jsonl"
    lines = write_history(file, HISTORY).read_text().splitlines(keepends=True)

    file.write_text("".join([*lines[:3], "{broken\n", *lines[3:]]))
    assert "line 4" in command(servers, "import", file, *options(chat), check=False).stderr
    assert not exists(chat)

    file.write_text("".join(lines[:5]))
    assert "5 new, 0 already" in command(servers, "import", file, *options(chat)).stdout
    file.write_text("".join(lines))
    assert "3 new, 5 already" in command(servers, "import", file, *options(chat)).stdout


def test_a_pair_is_exported_erased_and_restored(servers, told, tmp_path):
    file, profiles = tmp_path / "export.jsonl", told.views.profiles()
    file.write_text(command(servers, "export", *options(told)).stdout)

    refused = command(servers, "forget", *options(told), check=False)
    assert refused.returncode and "--yes" in refused.stderr and exists(told)
    command(servers, "forget", *options(told), "--yes")
    assert not exists(told)

    assert "Restored 10 messages" in command(servers, "import", file, *options(told)).stdout
    assert told.views.profiles() == profiles


def test_forgetting_a_memory_says_which_messages_went_too(servers, told):
    done = command(servers, "forget", *options(told), "--memory", node(told, "nurse").id, "--yes")

    assert "2 messages: m0, m5" in done.stdout
    assert "nurse" not in exported(told)
