//! Beam search and n-best lists.
