"""Moses systems, in and out."""
