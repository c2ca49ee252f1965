//! Tokenising, casing and detokenising.
