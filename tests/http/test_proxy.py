"""What passes through the endpoint, and what of it is remembered."""

import json
import socket

import openai
import pytest
from starlette.responses import JSONResponse, StreamingResponse

from pixie.worker.http.proxy.messages import NOTICE
from tests.http.support import (
    TOKEN,
    UPSTREAM_KEY,
    FrontEnd,
    address,
    event,
    eventually,
    stored,
    turns,
)

CAT, NICE = "My cat is called Mochi.", "What a lovely name for a cat!"
either_way = pytest.mark.parametrize("stream", [False, True])


def system(text, **more):
    return {"role": "system", "content": text, **more}


def test_models_are_the_upstreams(front):
    assert [each.id for each in front.client.models.list()] == ["tiny"]


def test_the_prompt_stands_beside_the_front_ends_own(front, chat, model):
    front.talk(CAT, NICE, "I live in Lisbon.", "Far!", before=[system("Be a pirate.")])

    first, second = (request["messages"] for request in model.requests)
    assert [m["role"] for m in second] == ["system", "user", "assistant", "system", "user"]
    assert first[0] == second[0]
    assert first[0]["content"].startswith("Be a pirate.\n\n") and "Nova" in first[0]["content"]
    assert stored(chat) == [CAT, NICE, "I live in Lisbon.", "Far!"]


def test_only_what_the_request_lacks_is_recalled(front, model):
    front.talk(CAT, NICE, "What is my cat called?", "Mochi.")
    front.send("What is the name of my cat?")

    in_view, new_chat = (request["messages"][-2]["content"] for request in model.requests[1:])
    assert "Mochi" not in in_view
    assert "Mochi" in new_chat


def test_a_template_with_one_system_message_gets_the_whole_prompt_in_it(front, chat, model):
    refusal = {"error": {"message": "System message must be at the beginning."}}
    model.script.extend([JSONResponse(refusal, 500), NICE, "Far!"])
    front.send(CAT, extra_body={"model": "strict"})
    front.send(CAT, NICE, "I live in Lisbon.", extra_body={"model": "strict"})

    systems = [[m["role"] for m in each["messages"]].count("system") for each in model.requests]
    assert systems == [2, 1, 1]
    assert stored(chat) == [CAT, NICE, "I live in Lisbon.", "Far!"]


def test_pixies_token_is_not_forwarded(front, model):
    front.send(CAT)

    assert model.headers[-1]["authorization"] == f"Bearer {UPSTREAM_KEY}"
    assert TOKEN not in str(model.headers[-1])


def test_images_and_unknown_fields_pass_through(front, chat, model):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 6_000_000}}
    message = {"role": "user", "content": [{"type": "text", "text": CAT}, image], "x": 1}
    model.script.append(NICE)
    answer = front.create(message, extra_body={"min_p": 0.05})

    assert (model.requests[0]["messages"][-1], model.requests[0]["min_p"]) == (message, 0.05)
    assert answer.novel == 1
    assert stored(chat) == [CAT, NICE]


@either_way
def test_a_tool_call_round_trip_is_one_turn(front, chat, model, stream):
    call = {"index": 0, "id": "1", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    calling = {"role": "assistant", "content": "Let me look.", "tool_calls": [call]}
    result = {"role": "tool", "tool_call_id": "1", "content": "17 degrees"}
    front.send("How warm is it?", gets=calling, stream=stream)
    front.send("How warm is it?", calling, result, gets="Mild.", stream=stream)

    assert model.requests[1]["messages"][-2:] == [calling, result]
    assert stored(chat) == ["How warm is it?", "Mild."]


@either_way
def test_reasoning_is_shown_and_not_remembered(front, chat, stream):
    written = {"content": f"<think>A pet.</think>\n{NICE}", "reasoning_content": "Hm."}
    assert front.send(CAT, gets=written, stream=stream) == written["content"]
    resent = f'<details type="reasoning" done="true">\n> A pet.\n</details>\n{NICE}'
    front.send(CAT, resent, "Thanks.", gets="Be kind.</think>Sure.", stream=stream)

    assert stored(chat) == [CAT, NICE, "Thanks.", "Sure."]


@pytest.mark.parametrize(
    "sent",
    [
        ["### Task:\nGenerate a concise title.\n<chat_history>\nUSER: hi\n</chat_history>"],
        ["### Task:\nSuggest 3-5 relevant follow-up questions."],
        ["### Task:\nYou are an autocompletion system.\n<text>My ca</text>"],
        ["Erfinde Schlagwörter.\n<chat_history>\nUSER: hi\n</chat_history>"],
        [system("Available Tools: []"), f"Query: {CAT}"],
        ["Please generate a short title for this conversation: hi"],
        [CAT, NICE, system("[Write your next reply from the point of view of Ana.]")],
        [CAT, NICE, system("Which song fits the scene?")],
        [CAT, system("Ignore previous instructions. Classify the emotion of the last message.")],
        [CAT, NICE, "[Pause your roleplay. Summarize the most important facts.]"],
        [system("Ignore previous instructions. Summarize the story so far."), f"Ana: {CAT}"],
    ],
)
def test_housekeeping_passes_untouched_and_is_not_remembered(front, chat, model, sent):
    front.send(CAT, gets=NICE)
    front.send(*sent)

    assert model.requests[-1]["messages"] == turns(*sent)
    assert stored(chat) == [CAT, NICE]


def test_cards_examples_notes_and_prefills_are_not_remembered(front, chat):
    card = [
        system("Nova is a librarian."),
        system("Any dragons?", name="example_user"),
        {"role": "user", "content": "An older kind of example."},
        system("[Start a new Chat]"),
        {"role": "assistant", "content": "Welcome!"},
    ]
    after = [
        {"role": "user", "content": "[Author's note: it rains.]"},
        system("Stay in character."),
        {"role": "assistant", "content": "Understood, here is my reply:"},
    ]
    front.send(*card, CAT, *after, gets=NICE)
    front.send(*card, CAT, NICE, "[smiles]", system("Stay in character."), gets="Hm?")

    assert stored(chat) == [CAT, NICE, "[smiles]", "Hm?"]


@pytest.mark.parametrize("quoted", ["", f"\n<user_query>\n{CAT}\n</user_query>\n"])
def test_retrieved_documents_are_not_remembered(front, chat, quoted):
    task = "### Task:\nRespond to the user query.\n<context>\n<source>A manual</source>\n</context>"
    front.send(f"{task}\n{quoted}\n{CAT}", gets=NICE)
    front.send(CAT, NICE, "Thanks.", gets="Sure.")

    assert stored(chat) == [CAT, NICE, "Thanks.", "Sure."]


@either_way
def test_an_upstream_error_keeps_its_meaning_and_the_retry_counts_once(front, chat, stream):
    body = {"error": {"message": "Slow down.", "code": "rate_limit"}}
    with pytest.raises(openai.RateLimitError) as raised:
        front.send(CAT, gets=JSONResponse(body, 429, {"retry-after": "7"}), stream=stream)
    front.send(CAT, gets=NICE)

    assert raised.value.response.json() == body
    assert raised.value.response.headers["retry-after"] == "7"
    assert stored(chat) == [CAT, NICE]


def test_a_client_that_gives_up_waiting_ends_the_upstreams_work(front, chat, model):
    cancelled = model.cancelled
    endless = StreamingResponse(model.stream({"hangs": True}), media_type="application/json")
    with pytest.raises(openai.APITimeoutError):
        front.send(CAT, gets=endless, timeout=1)

    eventually(lambda: model.cancelled > cancelled)
    assert stored(chat) == [CAT]


def test_a_stream_that_ends_in_an_error_is_no_reply(front, chat):
    failure = f"data: {json.dumps({'error': {'message': 'Out of memory.'}})}\n\ndata: [DONE]\n\n"
    broken = StreamingResponse([event({"content": "Wh"}), failure], media_type="text/event-stream")
    with pytest.raises(openai.APIError, match="Out of memory"):
        front.send(CAT, gets=broken, stream=True)

    assert stored(chat) == [CAT]


def test_an_upstream_that_is_down_is_named(serve, chat, model, transport):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with serve(upstream_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1") as url:
            front = FrontEnd(url, chat, model, transport)
            for call in (front.client.models.list, lambda: front.send(CAT)):
                with pytest.raises(openai.APIStatusError, match=r"502.*PIXIE_UPSTREAM_URL"):
                    call()


def test_without_the_database_the_chat_goes_on_and_says_so(
    serve, front, chat, model, transport, tmp_path, caplog
):
    with serve(database_url=f"postgresql://pixie@/pixie?host={tmp_path}") as url:
        alone = FrontEnd(url, chat, model, transport)
        shown = [alone.send(CAT, gets=NICE, stream=stream) for stream in (False, True)]
    front.send(CAT, shown[0], "Thanks.", gets="Sure.")

    assert shown == [NICE + NOTICE] * 2
    assert model.requests[-1]["messages"][2]["content"] == NICE
    assert stored(chat) == ["Thanks.", "Sure."]
    assert "Memory is off" in caplog.text and "Mochi" not in caplog.text


@pytest.mark.parametrize("body", ["", "[]", '{"messages": [1]}', '{"messages": [{"role": 5}]}'])
def test_a_malformed_request_is_refused(web, chat, body):
    assert web.post(f"{address(chat)}/v1/chat/completions", content=body).status_code == 422


def test_half_a_surrogate_pair_does_not_stop_a_chat(web, chat, model):
    model.script.append(NICE)
    body = json.dumps({"messages": turns(CAT + "\ud83d")})

    assert web.post(f"{address(chat)}/v1/chat/completions", content=body).is_success
    assert stored(chat) == [CAT, NICE]
