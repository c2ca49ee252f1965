"""`adapt`: its default recipe, the choice of another method, and its report."""
