"""How much later the first token comes through Pixie than straight from the upstream.

python benchmarks/proxy.py [--turns 200] [--history 100]

It starts a temporary stack with workers, and an upstream that answers at once.
"""

import argparse
import json
import random
import statistics
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from pixie.home import Home
from pixie.settings import Settings
from pixie.worker.stack import temporary_stack

WARM_UP = 5
WHO = ["My sister", "Our neighbour", "My boss", "An old friend", "My father", "The new colleague"]
DID = ["talked about", "complained about", "asked me about", "has given up on", "is planning"]
WHAT = ["the garden", "a trip to Porto", "the cello", "night shifts", "the old car", "a marathon"]
WHEN = ["yesterday", "on Monday", "last week", "this morning", "at dinner", "again today"]
chance = random.Random(0)


def sentences(count: int) -> str:
    parts = (WHO, DID, WHAT, WHEN)
    return " ".join(" ".join(map(chance.choice, parts)) + "." for _ in range(count))


class Upstream(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        choices = [{"delta": {"content": sentences(4)}}, {"delta": {}, "finish_reason": "stop"}]
        events = [*(json.dumps({"choices": [choice]}) for choice in choices), "[DONE]"]
        body = "".join(f"data: {event}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def first_token(web: httpx.Client, base: str, messages: list[dict[str, str]]) -> tuple[float, str]:
    """Return the milliseconds until the first token, and the reply."""
    body = {"model": "any", "stream": True, "messages": messages}
    began = time.perf_counter()
    with web.stream("POST", f"{base}/chat/completions", json=body) as answer:
        lines = answer.raise_for_status().iter_lines()
        first = next(lines)
        took = time.perf_counter() - began
        list(lines)
    if answer.headers.get("x-pixie-memory", "on") != "on":
        raise SystemExit("Pixie did not remember, so there is nothing to measure.")
    return took * 1000, json.loads(first[5:])["choices"][0]["delta"]["content"]


def measure(settings: Settings, turns: int, history: int) -> dict[str, list[float]]:
    pixie = f"http://127.0.0.1:{settings.port}/pairs/ana/nova/v1"
    headers = {"authorization": f"Bearer {Home(settings).token}"}
    added: dict[str, list[float]] = {"new message": [], "regeneration": [], "edit": []}
    said: list[dict[str, str]] = []
    with httpx.Client(headers=headers, timeout=120, trust_env=False) as web:
        for turn in range(WARM_UP + turns):
            kind = {7: "regeneration", 9: "edit"}.get(turn % 10, "new message")
            del said[len(said) - {"regeneration": 1, "edit": 2}.get(kind, 0) :]
            if kind != "regeneration":
                said.append({"role": "user", "content": sentences(2)})
            messages = [{"role": "system", "content": sentences(40)}, *said[-history:]]
            direct, _ = first_token(web, str(settings.upstream_url), messages)
            through, reply = first_token(web, pixie, messages)
            said.append({"role": "assistant", "content": reply})
            if turn >= WARM_UP:
                added[kind].append(through - direct)
            time.sleep(0.2)  # Even a quick user reads before answering.
    return added


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=200, help="at least 20")
    parser.add_argument("--history", type=int, default=100, help="messages in a request")
    options = parser.parse_args()
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as upstream:
        threading.Thread(target=upstream.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{upstream.server_port}/v1"
        with temporary_stack(Settings(upstream_url=url), web=True) as settings:
            added = measure(settings, options.turns, options.history)
    for kind, times in added.items():
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{kind:>12}: median {median:.1f} ms, 95th percentile {high:.1f} ms ({len(times)})")


if __name__ == "__main__":
    main()
