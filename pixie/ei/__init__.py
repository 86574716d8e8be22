"""Emotional intelligence: pure rules over perceived labels."""
