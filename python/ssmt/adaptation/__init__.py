"""Adapting a translator to monolingual text."""

from ssmt.adaptation.methods import METHODS, adapt

__all__ = ["METHODS", "adapt"]
