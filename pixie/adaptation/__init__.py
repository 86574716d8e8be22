"""How Pixie changes with experience: pure rules."""
