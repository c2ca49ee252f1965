"""Logistic regression that estimates a likelihood ratio."""

import numpy

from ssmt.corpora.filtering.features import Floats

# The L2 penalty draws the weights to their prior values, and leaves the constant nearly free.
_L2, _L2_OF_CONSTANT = 1.0, 0.1
_MOST_NEWTON_STEPS, _SMALLEST_STEP = 30, 0.01


def product(matrix: Floats, other: Floats) -> Floats:
    """As `@`, but without BLAS, whose threads ignore the user's limit and stall on a busy machine."""
    return numpy.asarray(numpy.einsum("ij,...j->i...", matrix, numpy.ascontiguousarray(other.T)))


def fit_log_ratio(real: Floats, clean: Floats, wrong: Floats, prior: Floats, weights: Floats) -> Floats:
    """Improves `weights` by Newton's method. Each real row counts as much as it is `clean`."""
    rows = numpy.vstack([real, wrong])
    columns = numpy.ascontiguousarray(rows.T)
    signs = numpy.where(numpy.arange(len(rows)) < len(real), -1, 1)
    counts = numpy.concatenate([clean, numpy.ones(len(wrong))])
    # The offset takes up the sizes of the two classes, so that the weights give a likelihood ratio.
    offset = numpy.log((len(wrong) + 1) / (clean.sum() + 1))
    penalties = numpy.array([_L2_OF_CONSTANT, *[_L2] * (len(prior) - 1)])

    def loss(weights: Floats) -> float:
        errors = numpy.logaddexp(0, -signs * (product(rows, weights) + offset))
        return float((counts * errors).sum() + (penalties * (weights - prior) ** 2).sum() / 2)

    for _ in range(_MOST_NEWTON_STEPS):
        errors = 0.5 - 0.5 * numpy.tanh(signs * (product(rows, weights) + offset) / 2)
        gradient = penalties * (weights - prior) - product(columns, counts * signs * errors)
        hessian = product(columns * (counts * errors * (1 - errors)), columns.T) + numpy.diag(penalties)
        step, before = numpy.linalg.solve(hessian, gradient), loss(weights)
        while abs(step).max() >= _SMALLEST_STEP and loss(weights - step) > before:
            step /= 2
        weights = weights - step
        if abs(step).max() < _SMALLEST_STEP:
            break
    return weights
