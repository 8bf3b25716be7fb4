from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from theory.multitask import (
    kkt,
    lemma3_1,
    lemma4_1,
    model,
    remark_eigenvalue,
    remark_lasso,
    thm3_1,
    thm4_1,
    thm4_2,
)
from theory.multitask.instances import (
    DESIGNS,
    INCOHERENT_DESIGNS,
    Instance,
    certify,
    named_setting,
    on_event,
)


def draw(design, opposition, *, s=3, size=40.0, background=0.0, push=0.0, **options):
    rng = np.random.default_rng(0)
    rows, pushes = rng.uniform(0.5, 1, (3, 4)), push * rng.uniform(-1, 1, (6, 4))
    return on_event(design, s, 0.3, size, rows, pushes, opposition, background, **options)


@pytest.mark.parametrize("design", DESIGNS)
def test_noise_reaches_the_edge_of_the_event_and_no_further(design):
    case = draw(design, 3, background=1, push=1)
    assert model.row_norms(model.scores(case.setting.X, case.noise)).max() == pytest.approx(0.15)
    assert model.support_size(case.truth) == case.setting.s == DESIGNS[design][1]
    case = draw(design, 3, background=1, push=1, grouped=False)
    assert np.abs(model.scores(case.setting.X, case.noise)).max() == pytest.approx(0.15)


@pytest.mark.parametrize("design", DESIGNS)
def test_only_designs_that_meet_the_coherence_condition_serve_section_4(design):
    setting = named_setting(design, 2, 3)
    assert setting.kappa > 0
    assert (setting.alpha > 1) == (design in INCOHERENT_DESIGNS)


def test_constants_of_a_simplex():
    setting = named_setting("simplex 31x32", 3, 2)
    assert setting.alpha == pytest.approx(31 / 14)
    assert setting.phi_max == pytest.approx(32 / 31)
    assert setting.kappa**2 == pytest.approx(24**2 / (31 * 30))
    assert setting.kappa_2s**2 == pytest.approx(16**2 / (31 * 28))
    with pytest.raises(ValueError, match="squared length n"):
        certify(2 * setting.X, 1)


@pytest.mark.parametrize(("opposition", "shrinkage"), [(4, 3), (0.5, 2.5), (0, 2), (-4, 1)])
def test_each_row_shrinks_by_the_penalty_and_the_opposing_noise(opposition, shrinkage):
    case = draw("orthogonal 8x6", opposition)
    assert case.level == pytest.approx(0.3)
    np.testing.assert_allclose(model.row_sizes(case.difference)[:3], 0.3 * shrinkage)


def test_ratios_at_the_tight_instance():
    case = draw("orthogonal 8x6", 4)
    for sides, ratio in [
        (thm3_1.sides("prediction", case), 9 / 64),
        (thm3_1.sides("mixed_norm", case), 3 / 32),
        (thm3_1.sides("euclidean", case), 3 / (8 * np.sqrt(10))),
    ]:
        assert sides.lhs / sides.rhs == pytest.approx(ratio)
        assert not sides.trivial


def test_the_sparsity_bound_on_a_wide_design():
    wide = thm3_1.sides("sparsity", draw("simplex 127x128", 4))
    assert (wide.lhs, wide.rhs, wide.trivial) == (1, pytest.approx(64 * 128 * 127 / 124**2), False)


def test_opposing_noise_on_a_simplex_gives_the_largest_row_error():
    case = thm4_1.opposed_simplex(63, 8)
    assert np.abs(model.scores(case.setting.X, case.noise)).max() == pytest.approx(case.penalty / 2)
    expected = [-3 / (1 - 7 / 63)] * 8 + [0] * 56
    np.testing.assert_allclose(case.difference[:, 0] / case.level, expected)


def test_an_estimate_that_solves_another_problem_is_no_evidence():
    case = draw("orthogonal 8x6", 4)
    assert not case.sides(1, 2).trivial
    wrong = replace(case)
    vars(wrong)["estimate"] = replace(case, penalty=0.99 * case.penalty).estimate
    assert wrong.sides(1, 2).trivial


def test_a_zero_estimate_or_an_uncertified_kappa_is_trivial():
    assert draw("orthogonal 8x6", 4, size=2).sides(1, 2).trivial
    assert thm3_1.sides("euclidean", draw("simplex 15x16", 4)).trivial


def test_an_inexact_solution_is_carried_as_error():
    exact = draw("orthogonal 8x6", 4)
    assert exact.sides(1, 2).error < 1e-9
    inexact = replace(exact)
    lengths = model.row_norms(exact.estimate)[:, None]
    # Each row moves outwards by 1e-6 T penalty, so its score is off by 1e-6 of the penalty.
    vars(inexact)["estimate"] = exact.estimate * (1 + 1.2e-6 / np.maximum(lengths, 1))
    assert inexact.sides(1, 7).error == pytest.approx(7e-4, rel=1e-4)


def test_floors_for_rows_and_means():
    case = draw("simplex 31x32", 1)
    assert thm4_1.threshold(case) == pytest.approx(0.3 * 12.6)
    raised = model.row_sizes(thm4_1.with_rows_above(case, 7).truth)
    np.testing.assert_allclose(raised - model.row_sizes(case.truth), [7] * 3 + [0] * 29)
    moved = thm4_2.with_means_above(replace(case, truth=-case.truth), 7).truth
    expected = [*(-case.truth[:2].mean(axis=1) - 7), 0]
    np.testing.assert_allclose(moved[:3].mean(axis=1), expected, atol=1e-12)


@pytest.mark.parametrize(("sizes", "margin"), [([8, 3], 0.75), ([5, 1], 0.8), ([9, 6], 1.5)])
def test_selection_margin(sizes, margin):
    wanted = np.array([True, False])
    assert thm4_1.selection_margin(np.array(sizes, float), wanted, 4) == pytest.approx(margin)


def test_a_planted_array_meets_the_optimality_conditions():
    rng = np.random.default_rng(0)
    X, y, coef = kkt.plant(rng.uniform(-0.3, 0.3, (2, 3, 3)), rng.uniform(0.8, 1, (3, 2)), 2, 0.7)
    assert model.support_size(coef) == 2
    assert model.optimality_residual(model.scores(X, y - model.predict(X, coef)), coef, 0.7) < 1e-12


def test_a_worked_planted_instance():
    # Row 0 is active, with direction (0.6, 0.8). Row 1 is shortened to length 1; row 2 is not.
    rows = np.array([[0.3, 0.4], [1.2, -0.9], [0.1, 0.2]])
    X, y, coef = kkt.plant(np.stack([0.2 * np.eye(3)] * 2), rows, 1, 0.7)
    np.testing.assert_allclose(X, [np.diag([0.6, 1.2, 3.6])] * 2)
    np.testing.assert_allclose(coef, [[0.3, 0.4], [0, 0], [0, 0]])
    scores = model.scores(X, y - model.predict(X, coef))
    np.testing.assert_allclose(scores, 0.7 * np.array([[0.6, 0.8], [0.8, -0.6], [0.1, 0.2]]))


def test_background_noise_fills_its_share_of_the_event_and_spares_the_steered_scores():
    case = draw("orthogonal 16x16", 0, background=0.4)
    lengths = model.row_norms(model.scores(case.setting.X, case.noise))
    assert lengths[:6].max() < 1e-15
    assert lengths[6:].max() == pytest.approx(0.4 * 0.15)


def test_a_short_truth_is_opposed_as_strongly_as_a_long_one():
    case = draw("orthogonal 8x6", 0.5, size=0.01)
    lengths = model.row_norms(model.scores(case.setting.X, case.noise))
    np.testing.assert_allclose(lengths[:3], 0.5 * 0.15)


def test_short_rows_are_lengthened_too():
    case = draw("orthogonal 8x6", 1, size=0.01)
    raised = model.row_sizes(thm4_1.with_rows_above(case, 7).truth)
    np.testing.assert_allclose(raised[:3], 7 + model.row_sizes(case.truth)[:3])


def test_columns_that_are_slightly_too_long_are_not_certified():
    with pytest.raises(ValueError, match="squared length n"):
        certify(1.000001 * named_setting("orthogonal 8x6", 1, 1).X, 1)


@pytest.mark.parametrize(("size", "margin"), [(0.8, 0.25), (0.05, 4), (0.0, 1e9)])
def test_selection_margin_when_every_row_is_wanted(size, margin):
    result = thm4_1.selection_margin(np.array([size]), np.array([True]), 0.2)
    assert result == pytest.approx(margin)


def test_a_competitor_lies_between_the_estimate_and_the_truth_but_for_its_shift():
    case, shift = draw("simplex 31x32", 1), np.array([1.0, -2, 3, 0.5])
    offset = lemma3_1.competitor(case, 0.25, shift) - (0.75 * case.estimate + 0.25 * case.truth)
    assert offset[:4] == pytest.approx(np.outer(0.25 * 0.3 * shift, np.ones(4)))
    assert offset[4:] == pytest.approx(0)


def test_a_bound_is_read_at_the_instances_own_penalty(monkeypatch):
    case = draw("simplex 31x32", 1)
    monkeypatch.setattr(lemma3_1, "on_event", lambda: case)
    assert lemma3_1.fitted_scores().rhs == pytest.approx(3 * 0.3 / 2)


@pytest.mark.parametrize(("lhs", "broken"), [(2, False), (2 + 1e-7, False), (2 + 3e-7, True)])
def test_a_bound_is_broken_only_beyond_the_solvers_error(lhs, broken, monkeypatch):
    monkeypatch.setattr(Instance, "inexactness", 1e-7)
    assert draw("simplex 31x32", 1).breaks(lhs, 2) == broken


def test_an_inexact_solution_decides_no_trial(monkeypatch):
    monkeypatch.setattr(Instance, "inexactness", 0.5)
    with pytest.raises(ArithmeticError, match="50% of the bound"):
        draw("simplex 31x32", 1).breaks(1, 2)


def test_six_columns_have_unit_length_and_the_given_correlations():
    correlations = np.arange(30).reshape(2, 15) / 100
    for gram, own in zip(lemma4_1.six_columns(correlations), correlations, strict=True):
        assert gram == pytest.approx(np.eye(6) + squareform(own))


def test_the_remark_on_the_lasso_needs_more_rows_than_columns():
    remark_lasso.require_few_columns(n=5, M=4)
    with pytest.raises(ValueError, match="M must be below n"):
        remark_lasso.require_few_columns(n=4, M=4)


def test_isometry_constants_of_equal_correlations():
    gram = lemma4_1.six_columns(np.full((1, 15), 0.1))
    assert remark_eigenvalue.isometry_constants(gram, 2) == pytest.approx((0.1, 0.1 * 8**0.5))
