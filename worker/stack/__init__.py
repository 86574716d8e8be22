"""The local stack: real servers and workers under one supervisor, all within one home."""

from pixie.worker.stack.lifecycle import down, processes, temporary_stack, up

__all__ = ["down", "processes", "temporary_stack", "up"]
