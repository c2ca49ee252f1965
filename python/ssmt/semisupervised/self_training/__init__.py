"""The self-training loop of MT-Yarowsky, and its steps: label, score, select and update."""
