"""Tables and queries: the only SQL and the only Redis keys."""
