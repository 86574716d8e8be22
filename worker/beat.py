"""Beat's scheduler. It keeps no state, as all due times are in PostgreSQL."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """After the clock has been set back, Celery's own would wait until it has caught up again."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        now = self.app.now()
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > now:
                entry.last_run_at = now
                self.populate_heap()
        return super().tick(*args, **kwargs)
