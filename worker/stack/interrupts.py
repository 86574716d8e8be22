"""Turning the signals that end a program into an exception, so that it can clean up."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

AGAIN_AFTER_SECONDS = 0.01


@contextmanager
def as_keyboard_interrupt() -> Iterator[None]:
    """Treat SIGTERM and a closed terminal like Ctrl-C, and let no second one cut cleaning short."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        numbers.append(signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    def on_swallowed(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that lands in a finaliser, and no signal would count again."""
        if lost.exc_type is KeyboardInterrupt:
            signal.signal(signal.SIGALRM, interrupt_again)
            signal.setitimer(signal.ITIMER_REAL, AGAIN_AFTER_SECONDS, AGAIN_AFTER_SECONDS)
        else:
            report(lost)

    def interrupt_again(_: int, frame: FrameType | None) -> None:
        if frame is None or frame.f_code is not on_swallowed.__code__:  # which would drop it too
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    before = {number: signal.signal(number, interrupt) for number in numbers}
    report, sys.unraisablehook = sys.unraisablehook, on_swallowed
    try:
        yield
    finally:
        sys.unraisablehook = report
        for number, handler in before.items():
            signal.signal(number, handler)
