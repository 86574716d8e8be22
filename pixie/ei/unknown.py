"""Reporting a label that is in no vocabulary."""

import logging

SHOWN = 32

log = logging.getLogger(__name__)


def report_unknown(field: str, value: str) -> None:
    """Log one line. The value may come from a user, so it is cut short and escaped."""
    log.error("Unknown %s %r; a neutral value stands in for it.", field, value[:SHOWN])
