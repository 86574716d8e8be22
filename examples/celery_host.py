"""A host that reaches Pixie's workers through the broker, and so loads no model itself.

pixie up --detach
python examples/celery_host.py
"""

from typing import Any

from pixie.settings import Settings
from pixie.worker.config import celery_app

app = celery_app(Settings.load())


def call(task: str, *arguments: object, **options: object) -> Any:
    """The tasks take the pair and then the arguments of `Chat`'s methods, and return JSON."""
    return app.send_task(f"pixie.{task}", ["ben", "nova", *arguments], options).get(timeout=120)


turn = call("listen", "I have started to learn the cello.")
print(turn["prompt"])  # Give this to your language model as a system message.
call("replied", turn["id"], "How do your fingers feel?")
print("Recalled:", call("recall", "Which instrument does Ben play?", k=1)[0]["text"])
