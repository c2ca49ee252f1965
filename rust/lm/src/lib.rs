//! Kneser-Ney language models.
