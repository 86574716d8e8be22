"""Celery's settings, for workers and for hosts alike."""

from celery import Celery
from kombu import Queue

from pixie.home import Home
from pixie.settings import Settings
from pixie.store.jobs import Lane

SWEEP = "pixie.sweep"
PING = "pixie.ping"
TURN_TASKS = ("listen", "replied", "spoke", "recall")
SWEEP_SECONDS = 3
LONGEST_TASK_SECONDS = 2 * 3600  # a model on a CPU can take half an hour for one answer
VISIBILITY_SECONDS = 2 * LONGEST_TASK_SECONDS
_SOCKETS = {"socket_timeout": 10, "socket_connect_timeout": 5}


def celery_app(settings: Settings) -> Celery:
    """Return an app that can send to this installation's workers."""
    url = Home(settings).broker_url
    keepalive = not url.startswith("redis+socket")
    app = Celery("pixie", set_as_current=False)
    app.conf.update(
        broker_url=url,
        visibility_timeout=VISIBILITY_SECONDS,
        broker_transport_options={
            "visibility_timeout": VISIBILITY_SECONDS,
            "socket_keepalive": keepalive,
            "health_check_interval": 10,
            **_SOCKETS,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        result_backend=url,
        result_backend_transport_options={"visibility_timeout": VISIBILITY_SECONDS},
        result_expires=60,  # a turn's result is private, and nobody waits longer for one
        redis_socket_timeout=_SOCKETS["socket_timeout"],
        redis_socket_connect_timeout=_SOCKETS["socket_connect_timeout"],
        redis_socket_keepalive=keepalive,
        accept_content=["json"],
        task_queues=[Queue(lane.value, routing_key=lane.value) for lane in Lane],
        task_default_queue=Lane.CPU.value,
        task_routes={f"pixie.{name}": {"queue": Lane.TURN.value} for name in TURN_TASKS},
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        task_soft_time_limit=LONGEST_TASK_SECONDS - 60,
        task_time_limit=LONGEST_TASK_SECONDS,
        worker_prefetch_multiplier=1,
        worker_send_task_events=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        timezone="UTC",
        beat_scheduler="pixie.worker.beat:Scheduler",
        beat_max_loop_interval=SWEEP_SECONDS,
        beat_schedule={
            "sweep": {"task": SWEEP, "schedule": SWEEP_SECONDS, "options": {"expires": 30}}
        },
    )
    return app
