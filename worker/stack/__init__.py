"""The local stack: real servers and workers under one supervisor, all within one home."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["down", "processes", "temporary_stack", "up"]

if TYPE_CHECKING:
    from pixie.worker.stack.lifecycle import temporary_stack, up
    from pixie.worker.stack.supervisor import down, processes
else:
    # Every service starts through `launch`, which should not have to load all of this first.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        module = "supervisor" if name in ("down", "processes") else "lifecycle"
        return getattr(import_module(f"{__name__}.{module}"), name)
