"""The demo: a conversation through a real stack, and a report of what came of it."""
