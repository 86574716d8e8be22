"""The local stack: real servers and workers under one supervisor, all within one home."""
