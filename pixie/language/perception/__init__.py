"""Perception: small heads on the encoder's vectors that label an utterance."""

from pixie.language.perception.perceiver import Perceiver, load_perceiver

__all__ = ["Perceiver", "load_perceiver"]
