import signal
import time

import pytest

from pixie.worker.stack.interrupts import as_keyboard_interrupt


class SignalledWhileFinalised:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)


def test_a_signal_that_lands_in_a_finaliser_still_interrupts():
    with pytest.raises(KeyboardInterrupt), as_keyboard_interrupt():
        SignalledWhileFinalised()
        time.sleep(10)
