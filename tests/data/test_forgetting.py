from tests.library import work_off


def texts(chat):
    return [memory.text for memory in chat.views.memories()]


def test_a_swiped_reply_can_be_replaced(chat):
    turn = chat.listen("My sister Mirela is a beekeeper in Tartu.")
    reply = chat.replied(turn.id, "I once kept a hive of zanzibar bees myself.", id="r")
    work_off(chat)

    assert chat.data.forget_messages([reply.id, "unknown"]).message_ids == ("r",)

    chat.replied(turn.id, "How lovely.", id="r")
    assert not any("zanzibar" in text for text in texts(chat))
    assert not any("zanzibar" in hit.text for hit in chat.recall("zanzibar bees"))
    assert any("Mirela" in text for text in texts(chat))


def test_a_fact_that_was_also_said_elsewhere_lives_on_in_those_words(chat):
    chat.listen("I work as a nurse at the hospital in Tartu, honestly.", id="first")
    chat.listen("I work as a nurse at the hospital in Tartu.", id="again")
    work_off(chat)
    assert ["first", "again"] in [memory.message_ids for memory in chat.views.memories()]

    chat.data.forget_messages(["first"])

    (node,) = [memory for memory in chat.views.memories() if memory.state == "active"]
    assert (node.message_ids, node.count) == (["again"], 1)
    assert node.text == "I work as a nurse at the hospital in Tartu."
