"""A host that uses Pixie as a library.

pixie up --detach
python examples/python_host.py
"""

from pixie import Pixie

TALK = [
    ("monday", "My sister Lena has moved to Porto."),
    ("friday", "Where does my sister live now?"),
]


def write_reply(system_prompt: str, message: str) -> str:
    """Call your language model here. This stand-in shows what it would be given."""
    print(f"--- system\n{system_prompt}\n--- user\n{message}\n")
    return "Tell me more."


with Pixie() as pixie:
    chat = pixie.pair("ana", "nova")
    for conversation, message in TALK:
        turn = chat.listen(message, conversation=conversation)
        chat.replied(turn.id, write_reply(turn.prompt, message))
    print("Recalled:", chat.recall("Who has moved?", k=1)[0].text)
