"""The synchronous path from a message to its prompt."""
