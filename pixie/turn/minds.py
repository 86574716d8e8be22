"""The pairs that this process has lately served."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from pixie.store import pairs
from pixie.store.pairs import PairKey
from pixie.turn.mind import Mind, Slot
from pixie.turn.services import Services

_BYTES_A_SLOT = 50_000


class Minds:
    """Past the memory budget, the pairs that have been quiet longest are dropped."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._budget = services.settings.cache_megabytes * 2**20
        self._lock = Lock()
        self._slots: OrderedDict[PairKey, tuple[Slot, int]] = OrderedDict()
        self._used = 0

    @contextmanager
    def open(self, key: PairKey) -> Iterator[Mind | None]:
        """Hold a pair's mind as it is now; None if nothing is stored for the pair."""
        slot = self._slot(key)
        with slot.lock:
            with self._services.database.connect() as db:
                version = pairs.version(db, key)
            if slot.mind:
                slot.mind.settle()
            if slot.mind is None or slot.mind.version != version:
                slot.refresh(self._services, key)
                self._weigh(key, slot)
            yield slot.mind
            if slot.mind and len(slot.mind.said) % 64 == 0:
                self._weigh(key, slot)

    def _slot(self, key: PairKey) -> Slot:
        with self._lock:
            if key not in self._slots:
                self._slots[key] = Slot(), 0
            self._slots.move_to_end(key)
            return self._slots[key][0]

    def _weigh(self, key: PairKey, slot: Slot) -> None:
        size = _BYTES_A_SLOT + (slot.mind.nbytes if slot.mind else 0)
        with self._lock:
            self._used += size - self._slots.pop(key, (slot, 0))[1]
            self._slots[key] = slot, size
            while self._used > self._budget and len(self._slots) > 1:
                self._used -= self._slots.popitem(last=False)[1][1]
