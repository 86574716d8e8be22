from tests.library import import_file, work_off, write_history

CHESS = [
    (700, "user", "I play chess in a club every Thursday evening."),
    (700, "assistant", "How nice."),
    (700, "user", "My brother Jonas lives in Hamburg and works as a nurse."),
]
AGAIN = [
    (1, "user", "I signed up for a chess tournament in March."),
    (1, "user", "I bought a new chess board for the tournament."),
    (1, "user", "I practise chess openings every morning now."),
    (1, "user", "I won my first chess game against my neighbour yesterday."),
    (1, "user", "My chess rating is 1400."),
]


def states(chat, word):
    return {each.state for each in chat.views.memories() if word in each.text}


def test_a_faded_memory_returns_with_its_subject_and_others_stay_cold(chat, tmp_path):
    import_file(chat, write_history(tmp_path / "talk.jsonl", CHESS + AGAIN))
    assert not work_off(chat).count

    assert states(chat, "club") == {"active"}
    assert states(chat, "Hamburg") == {"cold"}
