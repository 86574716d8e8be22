"""Memory: pure rules for what is kept, linked, forgotten and recalled."""
