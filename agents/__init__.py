"""Background jobs, as plain functions."""
