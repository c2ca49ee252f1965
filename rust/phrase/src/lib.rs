//! Phrase extraction, scoring and tables.
