//! Word alignment by EM, and symmetrisation.
