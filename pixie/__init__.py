"""Pixie, the background mind of an AI character."""
