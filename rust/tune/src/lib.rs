//! Tuning of log-linear weights towards BLEU.
