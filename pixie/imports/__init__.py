"""Readers for chat exports."""
