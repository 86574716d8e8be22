"""The processes: Celery, the command line, HTTP and the local stack."""
