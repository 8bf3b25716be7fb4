"""A trace says what the function says, or there is none."""

import functools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies
from scipy import special, stats

from lemmalab import check, identity, inequality, loewner, run, spaces, tracing
from lemmalab.declaring.domain import Point

unit = spaces.real(0, 1)
SINGLE, BYTES, ROOT_TWO, SEEN = np.float32(3), np.int8([100]), np.sqrt(2), []


def only_statement(lemma):
    [case] = tracing.cases(lemma)
    [statement] = case.statements
    return statement


def constants(statement):
    return {node.value for node in statement.nodes if node.op == "const"}


def drawn(lemma, rows=20):
    domain = lemma.method.domain
    layout = domain.layout(list(domain.all_sizes())[-1])
    coordinates = layout.from_unit(np.random.default_rng(5).random((rows, len(layout.low))))
    return layout, coordinates


def weighted(x, weight):
    return weight * x


def branching(a, x):
    total = 0.0
    for entry in x:
        total += entry if entry > a[0, 0] else -2 * entry
    return total


EXPRESSIONS = [
    lambda a, x: np.linalg.norm(a @ x) + np.linalg.norm(x, 1) + np.linalg.norm(a, np.inf),
    lambda a, x: np.linalg.det(a) + np.linalg.solve(a + 4 * np.eye(3), x)[1],
    lambda a, x: np.linalg.eigvalsh(a[:2, :2])[0] + np.linalg.norm(a[1:, 1:], "nuc"),
    lambda a, x: np.linalg.slogdet(a)[1] + np.linalg.det(np.stack([a, a.T @ a])).sum(),
    lambda a, x: np.einsum("i,ij,j", x, a, x) + np.trace(np.outer(x, x)) + np.prod(x),
    lambda a, x: np.sort(x) @ np.arange(3) + np.median(a) + np.std(x, ddof=1) + x.cumsum()[1],
    lambda a, x: np.where(x > 0, np.log1p(abs(x)), np.expm1(x)).mean() + np.clip(x, -0.2, 0.3)[0],
    lambda a, x: special.logsumexp(x) + special.entr(x**2).sum() + stats.norm.sf(x[0]),
    lambda a, x: math.atan(x[0]) + math.log(2 + x[1], 3) + np.sinc(x[2]) + np.cbrt(x[0]),
    lambda a, x: a[x.argmax(), 0] + np.subtract.outer(x, a[0])[0, 1] + np.polyval(x, a[1, 1]),
    lambda a, x: np.average(x, weights=a[0] ** 2) + np.linspace(0, 1, 3, endpoint=False) @ x,
    lambda a, x: functools.reduce(max, map(functools.partial(weighted, weight=0.1), x)),
    lambda a, x: (x > 0).sum() + x[0] % 0.3 + np.sign(x[1]) + np.ceil(3 * x[2]),
    branching,
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_floats_and_balls_agree_with_the_function(expression):
    @inequality(a=spaces.matrix(3, 3, -1, 1), x=spaces.vector(3, -1, 1))
    def lemma(a, x):
        return expression(a, x), 1000

    layout, coordinates = drawn(lemma)
    values, batch = layout.batch(coordinates), tracing.batched(lemma, layout)
    expected = [expression(a, x) for a, x in zip(values["a"], values["x"], strict=True)]
    assert batch(values).lhs[:, 0] == pytest.approx(expected, abs=1e-10)
    settled = tracing.settle(lemma, Point(layout, coordinates[0], {}).inputs())
    assert (settled.verdict, settled.lhs) == ("holds", pytest.approx(expected[0]))
    assert next(tracing.cases(lemma)).statements


@pytest.mark.parametrize(
    "expression",
    [
        lambda a: np.linalg.eigvalsh(a[:4, :4]) @ [1, 2, 4, 8],
        lambda a: np.linalg.eigvalsh(a[0, 0] * np.eye(3))[1],
        lambda a: np.linalg.svdvals(a[:3, :5]) @ [1, 2, 4],
        lambda a: np.linalg.det(a) + np.linalg.solve(a, np.ones(7))[2],
        lambda a: special.beta(a[0, 0], a[0, 1]) + 2 * special.betaln(a[1, 0], a[1, 1]),
        lambda a: special.betainc(a[0, 0], a[0, 1], a[0, 2]) + special.binom(5 + a[1, 0], a[1, 1]),
        lambda a: special.gammainc(a[0, 0], a[0, 1]) + 2 * special.gammaincc(a[1, 0], a[1, 1]),
        lambda a: special.chdtr(a[0, 0], a[0, 1]) + 2 * special.chdtrc(a[1, 0], a[1, 1]),
        lambda a: special.ndtri(a[0, 0]) + special.erfinv(a[0, 1]) + special.erfcinv(a[0, 2]),
        lambda a: special.exp1(a[0, 0]) + special.expi(a[0, 1]) + special.kv(a[0, 2], a[0, 3]),
        lambda a: special.i0(a[0, 0]) + special.i1(a[0, 1]) + special.iv(a[0, 2], a[0, 3]),
        lambda a: special.j0(a[0, 0]) + special.j1(a[0, 1]) + special.jv(a[0, 2], a[0, 3]),
    ],
)
def test_what_no_prover_knows_is_still_enclosed_in_balls(expression):
    lemma = inequality(a=spaces.matrix(7, 7, 0, 1))(lambda a: (expression(a), 1000))
    a = np.random.default_rng(1).random((7, 7))
    assert tracing.settle(lemma, {"a": a}).lhs == pytest.approx(expression(a), rel=1e-11)
    with pytest.raises(tracing.Untraceable, match=r"larger than|special function"):
        next(tracing.cases(lemma))


def test_a_ball_round_zero_has_a_square_and_that_has_a_root():
    @inequality(x=unit)
    def lemma(x):
        nothing = np.sin(x) ** 2 + np.cos(x) ** 2 - 1
        return 1 + np.linalg.norm([nothing, nothing**3]), x

    assert tracing.settle(lemma, {"x": 0.7}).texts[1] == "7/10"


def test_a_literal_is_its_decimal_and_arithmetic_on_it_is_exact():
    @inequality(x=spaces.real(0.1, 1 / 3))
    def lemma(x):
        return (0.1 + 0.2) * x + 1 / 7, (1 + 1e-30) * x

    statement = only_statement(lemma)
    assert constants(statement) == {Fraction(3, 10), Fraction(1, 7), 1 + Fraction(1, 10**30)}
    assert statement.variables[0][1:3] == (Fraction(1, 10), Fraction(1, 3))


def test_well_known_floats_are_the_numbers_that_they_round():
    @identity(x=unit)
    def lemma(x):
        return ROOT_TWO**2 * x + np.sin(np.pi) + np.log(np.e), 2 * x + 1

    assert tracing.settle(lemma, {"x": 0.7}).verdict == "holds"


def remembering(x):
    SEEN.append(x)
    return x, len(SEEN)


def catching(x):
    try:
        return math.sqrt(x - 2), 1
    except ValueError:
        return 2, 1


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: (x * SINGLE, 1), "float32"),
        (lambda x: (x * BYTES[0], 1), "int8"),
        (lambda x: (np.exp(x > 0), 3), "truth values"),
        (lambda x: (x, np.random.default_rng().random()), "draws random numbers"),
        (lambda x: (np.float32(x) * x, 1), "float32"),
        (lambda x: (x if isinstance(x, float) else 0, 0), "type of a number"),
        (remembering, "outside itself"),
        (catching, "catches exceptions"),
        (eval("lambda x: (x, 1)"), "source of <lambda> is not available"),
    ],
)
def test_what_cannot_be_exact_is_refused_with_the_reason(function, reason):
    lemma = inequality(x=unit)(function)
    with pytest.raises(tracing.Untraceable, match=reason):
        list(tracing.cases(lemma))
    with pytest.raises(tracing.Untraceable, match=reason):
        tracing.settle(lemma, {"x": 0.5})


@pytest.mark.parametrize(
    "cast",
    [
        lambda x: float(np.float32(x)),
        lambda x: np.float32(x),
        lambda x: np.array([x, 1]).astype("float32").astype(float)[0],
        lambda x: np.asarray([x], dtype=np.float16)[0].item(),
        lambda x: round(x, 7),
        lambda x: np.array([x]).round(8)[0],
    ],
)
@pytest.mark.parametrize(("room", "verdict"), [(0, "refuted"), (1e-3, "holds")])
def test_rounding_that_a_lemma_asks_for_is_not_dismissed(cast, room, verdict):
    lemma = inequality(x=spaces.real(1, 2))(lambda x: (x - room, cast(x)))
    assert run(check(effort=0.1)(lemma), profile="quick").verdict == verdict


@pytest.mark.parametrize("x", [-2.5, -1.5, -0.3, 0.5, 1.5, 2.75, 25.0])
def test_a_tie_is_rounded_to_the_even_digit(x):
    lemma = inequality(x=spaces.real(-30, 30))(
        lambda x: (round(x, 0) + np.round(x, -1), round(x, 1))
    )
    settled = tracing.settle(lemma, {"x": x})
    assert (settled.lhs, settled.rhs) == lemma(x)


def test_an_endless_loop_is_given_up():
    @inequality(x=unit)
    def lemma(x):
        while x < 5:
            x = x / 2
        return x, 1

    with pytest.raises(tracing.Untraceable, match="branches more than"):
        list(tracing.cases(lemma))


@pytest.mark.parametrize(("top", "is_traced"), [(3_037_000_499, True), (3_037_000_600, False)])
def test_integers_that_may_overflow_anywhere_have_no_statement(top, is_traced):
    lemma = inequality(n=spaces.integer(top - 10**6, top))(lambda n: (0, np.array([n, 1]) ** 2))
    if is_traced:
        assert only_statement(lemma).goals
    else:
        with pytest.raises(tracing.Untraceable, match="overflow"):
            only_statement(lemma)


@pytest.mark.parametrize(
    ("function", "n"),
    [
        (lambda n: (2 ** (n - 1), np.prod(np.arange(1, n + 1))), 21),
        (lambda n: ((1 + 1 / n) ** n, math.e), 999_999_000),
        (lambda n: (n / (1 + n**2) * stats.norm.pdf(n), 1 - stats.norm.cdf(n)), 9),
    ],
)
def test_a_violation_that_only_machine_numbers_show_is_not_confirmed(function, n):
    candidates = range(n, n + 999) if n > 100 else [n]
    n = next(k for k in candidates if function(k)[0] > function(k)[1])
    lemma = inequality(n=spaces.integer(1, 10**9))(function)
    assert tracing.settle(lemma, {"n": n}).verdict == "holds"


def test_the_smallest_violation_is_confirmed_where_the_preconditions_hold():
    @check(requires={"ordered": lambda x, y: x <= y})
    @inequality(x=unit, y=unit)
    def lemma(x, y):
        return np.array([0, np.exp(x) + 1e-40]), np.array([1, np.exp(y)])

    settled = tracing.settle(lemma, {"x": 0.3, "y": 0.3})
    assert (settled.verdict, settled.entry, settled.excess) == ("violated", 1, pytest.approx(1e-40))
    assert tracing.settle(lemma, {"x": 0.4, "y": 0.3}).verdict == "excluded"


@pytest.mark.parametrize(
    ("space", "function"),
    [
        (spaces.sphere(4), lambda x: (abs(x @ x - 1), 0)),
        (spaces.simplex(4), lambda x: (abs(x.sum() - 1), 0)),
        (spaces.ball(3, 0.3), lambda x: (x @ x, 0.09)),
        (spaces.covariance(3, 0, 1), lambda x: (0, min(np.linalg.det(x), 3 - np.trace(x)))),
        (spaces.real(np.pi / 2, np.pi), lambda x: (max(np.cos(x), -np.sin(x)), 0)),
    ],
)
def test_an_instance_that_rounding_took_out_of_its_space_refutes_nothing(space, function):
    lemma = inequality(x=space)(function)
    layout, coordinates = drawn(lemma)
    for k, row in enumerate(coordinates):
        row[0] = (layout.low if k % 2 else layout.high)[0]
        assert tracing.settle(lemma, Point(layout, row, {}).inputs()).verdict == "holds"


def test_the_loewner_order_is_refuted_exactly_and_stated_with_a_direction():
    @inequality(a=spaces.covariance(3, 0, 2))
    def lemma(a):
        return loewner(a @ a, a)

    assert tracing.settle(lemma, {"a": np.diag([0.5, 1.5, 1])}).verdict == "violated"
    statement = only_statement(lemma)
    assert (len(statement.variables), len(statement.semidefinite)) == (6 + 3, 2)


def test_every_branch_size_choice_and_count_gets_a_statement():
    @inequality(
        x=spaces.vector(spaces.dimension(1, 2), 0, 1), n=spaces.integer(1, 3), c=spaces.choice(1, 2)
    )
    def lemma(x, n, c):
        return (c if x[0] < 1e-13 else sum(x[0] for _ in range(n))), 5

    cases = list(tracing.cases(lemma))
    assert {tuple(case.fixed.values()) for case in cases} == {
        (size, c, n) for size in (1, 2) for c in (1, 2) for n in (1, 2, 3)
    }
    assert {len(case.statements) for case in cases} == {2}


def test_a_dependent_range_becomes_an_assumption():
    @inequality(a=spaces.real(1, 2), x=spaces.real(0, "a"))
    def lemma(a, x):
        return x, a

    statement = only_statement(lemma)
    assert statement.assumptions == ((1, "<=", 0),)
    assert statement.variables[1][1:3] == (0, 2)


def test_a_strategy_has_no_statement_but_its_instances_are_settled():
    lemma = inequality(x=strategies.lists(strategies.floats(0, 1)))(lambda x: (sum(x), 0.3))
    with pytest.raises(tracing.Untraceable, match="strategy"):
        list(tracing.cases(lemma))
    assert tracing.settle(lemma, {"x": [0.1, 0.2]}).verdict == "holds"
