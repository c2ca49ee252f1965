"""Training loops that learn from unlabelled text, for researchers to call and recombine."""

from ssmt.semisupervised.yarowsky import Round, mt_yarowsky

__all__ = ["Round", "mt_yarowsky"]
