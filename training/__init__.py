"""Training of the perception heads. Nothing here is installed."""
