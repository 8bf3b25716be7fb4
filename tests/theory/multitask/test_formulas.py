"""Each formula at arguments that make it simple to work out separately."""

from math import e, exp, log, sqrt

import pytest

from theory.multitask import (
    cor4_1,
    lemma3_1,
    lemma4_1,
    lemma_a1,
    lemma_a2,
    remark_design,
    remark_dimension,
    remark_lasso,
    thm3_1,
    thm4_1,
    thm5_1,
    thm5_2,
)


@pytest.mark.parametrize(
    ("formula", "arguments", "value"),
    [
        (lemma3_1.dimension_factor, (e**5, 9, 12), 21),
        (lemma3_1.gaussian_penalty, (84, e**5, 9, 0.7, 12), 0.7 / 3),
        (lemma3_1.confidence_exponent, (e**5, 36, 12), 9),
        (lemma3_1.confidence_exponent, (e**3, 900, 12), 24),
        (lemma3_1.failure_bound, (10, 4, 12), 0.01),
        (lemma3_1.log_row_failure, (5, 2, 0.7, 2.1), -22.5),
        (lemma4_1.largest_coherence, (3, 5), 1 / 105),
        (thm5_1.log_factor, (e**4, 1.5), 32),
        (thm5_1.heavy_penalty, (40, e**4, 5, 0.7, 1.5), 0.56),
        (thm5_1.heavy_failure_bound, (e**4, 3, 1.5), 21 * e / 32),
        (lemma_a1.normal_point, (3, 12), sqrt(12 - log(125))),
        (remark_dimension.packing_bound, (3, log(108)), 0.4),
        (remark_dimension.attainable_coherence, (75, 3), 0.4),
        (remark_dimension.bound_with_many_tasks, (50, 3, 0.8), 6),
        (remark_design.group_eigenvalue, (11, 0.3), 4),
        (remark_design.spectral_threshold, (7, 5, 4, 9), 109),
    ],
)
def test_formula(formula, arguments, value):
    assert formula(*arguments) == pytest.approx(value)


@pytest.mark.parametrize(
    ("module", "name", "values", "value"),
    [
        (lemma3_1, "support", {"P": 0.9, "phi": 1.5, "lamda": 0.3, "T": 5}, 12),
        (thm3_1, "prediction", {"s": 3, "u": 0.3, "kappa": 0.8}, 27),
        (thm3_1, "mixed_norm", {"s": 3, "u": 0.3, "kappa": 0.8}, 45),
        (thm3_1, "sparsity", {"s": 3, "phi": 1.5, "kappa": 0.8}, 450),
        (thm3_1, "euclidean", {"s": 40, "u": 0.3, "kappa": 0.8}, 75),
        (lemma4_1, "kappa_squared", {"alpha": 5}, 0.8),
        (thm4_1, "sup_norm", {"alpha": 5, "u": 7}, 29),
        (cor4_1, "norm_constant", {"alpha": 5, "p": 3}, (40 * 29**2 / 49) ** (1 / 3)),
        (cor4_1, "norm_error", {"c_1": 5, "s": 27, "u": 0.3, "p": 3}, 4.5),
        (thm5_2, "failure", {"M": e**4, "T": e**5, "c": 3, "delta": 1.5}, 21 * e / 243),
        (lemma_a1, "exponent", {"T": 9, "x": 6}, 0.5),
        (lemma_a1, "exponent", {"T": 9, "x": 24}, 3),
        (lemma_a2, "constant", {"M": e**3}, 5 * e),
        (remark_lasso, "lasso", {"s": 3, "T": 5, "lamda": 0.12, "kappa": 0.8}, 27),
    ],
)
def test_displayed_bound(module, name, values, value):
    assert module.CLAIM.bound(name, **values) == pytest.approx(value)


def test_the_lasso_remark_keeps_to_fewer_columns_than_rows():
    with pytest.raises(ValueError, match="M must be below n"):
        remark_lasso.factor_of_tasks(4, None, n=64, M=256)


@pytest.mark.parametrize(("rescaled", "penalty", "ratio"), [(False, 0.28, 9), (True, 0.28 / 3, 1)])
def test_the_two_lasso_penalties(rescaled, penalty, ratio):
    M = exp(4) / 9
    assert remark_lasso.lasso_penalty(25, M, 9, 0.7, 3, rescaled=rescaled) == pytest.approx(penalty)
    found = remark_lasso.bound_ratio(25, M, 9, 12, 3, rescaled=rescaled)
    assert found == pytest.approx(ratio * 9 / (1 + 4 * log(M)))


def test_the_bound_diverges_above_gamma_1_and_falls_below():
    least = remark_dimension.any_growth(4, None, gamma=1.5, s=3)
    assert least == pytest.approx(12 * (2**0.25 * e**2 - 1) ** 2)
    attained = remark_dimension.slower_growth(10**8, None, gamma=0.5, s=3, A=12)
    assert attained == pytest.approx(64 * 3 * 13e-8 * 0.96 / 0.78**2)
    with pytest.raises(ValueError, match="too small to certify"):
        remark_dimension.slower_growth(100, None, gamma=0.9)


def test_kappa_is_at_most_one_however_few_the_columns():
    assert remark_dimension.least_bound(400, 0.5, 3) == pytest.approx(64 * 3 / 400)
