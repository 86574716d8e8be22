"""Self-regulation: pure rules for planning replies and changing habits."""
