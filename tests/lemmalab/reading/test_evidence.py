"""What shows a misprint in spite of words that were not read, and what must not pass for one."""

import pytest

ODD = r"Let $x, y \in \mathbb{R}^d$ be admissible. Then $\langle x, y\rangle \le 1$."
NUMBERS = r"Let $a, b \in \mathbb{R}$ be admissible. Then $a \le b$."
TURNED = r"\langle x, y\rangle \ge \|x\| \|y\|"


def steps(links):
    found = [each for each in links if each.role == "step"]
    assert found
    return found


SLIPS = [
    (r"We have \[ a^2 + b^2 - 2ab = (a-b)^2 \le 0. \]", "it were turned round"),
    (r"We have \[ \frac{6}{2(a+b)} = \frac{2}{a+b} \le 1. \]", "multiplied by"),
    (r"We have \[ |2a - 2b| + 2a = 3|a - b| + a + a. \]", "the $3$ in"),
    (r"We have \[ (a-b)^2 = a^2 + 2ab + b^2. \]", "the sign of"),
]
YOUNG = r"We have \[ 2ab \le 3a^2 + \frac{b^2}{4}. \]"


def on(words):
    return rf"Let $a, b \in \mathbb{{R}}$ be {words}. Then $a \le a + 1$."


@pytest.mark.parametrize(("proof", "edit"), [*SLIPS, (YOUNG, "were $")])
def test_an_unread_hypothesis_blocks_a_step_but_its_edit_is_found(links_of, proof, edit):
    found = steps(links_of(on("admissible"), proof))
    assert not any(each.is_open for each in found)
    assert any(edit in each.edit for each in found)


def test_the_edit_is_named_once_a_search_has_confirmed_it(links_of, outcome):
    found = outcome(*steps(links_of(on("admissible"), SLIPS[3][0])))
    assert found.verdict == "unread"
    assert "It would hold if the sign of" in found.reason


@pytest.mark.parametrize(
    ("before", "statement", "opening"),
    [
        ("We assume throughout that $a$ is admissible.", on("arbitrary"), ""),
        ("Let $a$ be admissible.", "We have $a \\le a + b^2$.", ""),
        ("The number $a$ is a sign.", "We have $a \\le a + b^2$.", ""),
        ("", r"Under Assumption~\ref{absent}, $a \le a + b^2$.", ""),
        ("", r"For $a \in \mathcal{A}$ and real $b$, $a \le a + b^2$.", ""),
        ("", on("arbitrary"), "Suppose first that $a$ is admissible."),
        ("", on("arbitrary"), "We may normalise."),
        ("", on("arbitrary"), "We work on the good event."),
    ],
)
def test_every_kind_of_stated_hypothesis_blocks(links_of, before, statement, opening):
    [link] = steps(links_of(statement, f"{opening} {SLIPS[3][0]}", before))
    assert link.edit
    assert not link.is_open


@pytest.mark.parametrize("proof", [proof for proof, _ in SLIPS[:2]])
def test_no_bound_can_excuse_what_fails_almost_everywhere(links_of, verdict, proof):
    assert "refuted" in map(verdict, steps(links_of(on("sufficiently small"), proof)))


@pytest.mark.parametrize(
    "statement",
    [
        r"Let $a$ be the bandwidth and let $b \in \mathbb{R}$. Then the bias is small.",
        r"Let $K \subset \mathbb{R}$ be closed and convex, and $a, b \in K$. Then $a \le a + 1$.",
        r"Let $a, b \in \mathbb{R}$. Then no estimator beats the oracle.",
    ],
)
def test_a_name_a_convex_set_and_a_conclusion_restrict_nothing(links_of, statement):
    assert steps(links_of(statement, SLIPS[3][0]))[0].is_slip


@pytest.mark.parametrize(
    ("before", "statement", "expected"),
    [
        ("We now compare $a$ with $b$.", r"We have $a \le a + b^2$.", "refuted"),
        ("", on("sufficiently close"), "unread"),
        ("", on("large enough"), "unread"),
    ],
)
def test_a_bound_may_excuse_a_constant_but_a_mention_cannot(
    links_of, verdict, before, statement, expected
):
    assert verdict(steps(links_of(statement, YOUNG, before))[0]) == expected


def test_a_constant_that_is_right_from_some_point_on_is_not_accused(links_of, verdict):
    [link] = links_of(r"We have $k + 3 \le 2k$.", before="We now turn to $k$.")
    assert verdict(link) == "unread"


@pytest.mark.parametrize(
    ("statement", "proof"),
    [
        (ODD, rf"By admissibility, \[ {TURNED}. \] Hence $x = y$."),
        (ODD, rf"By admissibility, \[ {TURNED}. \] So the two are parallel."),
        (ODD, rf"Suppose the map is onto. Then \[ {TURNED} + 1. \] We go on. That is absurd."),
        (ODD, rf"For the reverse bound, align them. We go on. Then \[ {TURNED}. \]"),
        (ODD, r"By admissibility, \[ \|x + y\|^2 \le \|x\|^2 + \|y\|^2. \]"),
        (ODD, r"By admissibility, \[ \|x\|^2 + \|y\|^2 \le \|x\|^2. \]"),
        (ODD, r"By admissibility, \[ \|x - y\|^2 \le 0. \]"),
        (ODD, r"By admissibility, \[ 50 \sqrt{d} \|x\| \le d \|x\|. \]"),
        (NUMBERS, r"By admissibility, \[ |a - b| \le b - a. \]"),
        (NUMBERS, r"By admissibility, \[ |a| + |b| \le |a + b|. \]"),
        (NUMBERS, r"By admissibility, \[ \max(a, 100) \le a. \]"),
        (NUMBERS, r"Being admissible, $a - b = 0$, so $a^2 + b^2 \le 2ab$."),
        (NUMBERS, r"It is tempting to write \[ (a+b)^2 = a^2 + ab + b^2 \ge 0. \]"),
        (r"Let $t \in [0, 1]$ be admissible. Then $t \le 1$.", r"Now \[ \log(1+t) \ge t. \]"),
        (NUMBERS, r"By admissibility, \[ 2a \le a. \]"),
        (NUMBERS, r"By admissibility, \[ |a - b| + a = b \le 1. \]"),
        (NUMBERS, r"By admissibility, \[ b = a + b - b = 2a. \] Hence $a = 0$."),
        (NUMBERS, r"By admissibility, \[ a/3 = 0.333 a \le 1. \]"),
        (r"Let $A$ and $B$ be bodies. Then $|A| \ge 0$.", r"We have \[ |A + B| \ge |A| + |B|. \]"),
    ],
)
def test_a_line_that_unread_words_can_make_true_is_not_accused(links_of, statement, proof):
    found = steps(links_of(statement, proof))
    assert not any(each.is_accused for each in found)


@pytest.mark.parametrize(
    "claim",
    [
        r"$\|x\|_1 \le \|x\|_2$",
        rf"${TURNED}$",
        r"$\|x - y\|^2 = \|x\|^2 + 2\langle x, y\rangle + \|y\|^2$",
    ],
)
def test_an_unread_hypothesis_blocks_the_refutation_of_its_statement(links_of, claim):
    [link] = links_of(rf"Let $x, y \in \mathbb{{R}}^d$ be admissible. Then {claim}.")
    assert not link.is_open


def test_a_definition_beside_a_bound_is_not_accused(links_of, verdict):
    found = links_of(r"For $m \ge 1$, \[ 0 \le H_{m+1}, \qquad H_m = \sum_{j=1}^m \frac1j. \]")
    assert "refuted" not in map(verdict, found)


def test_the_index_of_a_definition_is_no_slip_of_the_line_that_uses_it(links_of, verdict):
    found = links_of(
        r"Let $u$ be admissible. Then $u \ge 0$.",
        r"We have \[ a_{l+1} + 1 = a_l + \frac{u^2}{u g_l} + 1 + 0 g_k. \]",
        before=r"Let $c = \frac{1}{u g_k}$. We set \[ a_{k+1} = a_k + c u^2. \]",
    )
    assert verdict(steps(found)[0]) != "refuted"


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("We next control the term $x^2 + y$.", "refuted"),
        ("The gap $x - y$ is large in practice.", "refuted"),
        ("Then $x - y \\ge z$ in practice.", "refuted"),
        ("Here $x$ is a probability, and $y$ is a small rate.", "unread"),
        ("We assume that $x - y$ is large.", "unread"),
    ],
)
def test_a_remark_does_not_constrain_what_is_claimed_for_all(links_of, verdict, before, expected):
    [link] = links_of(r"For all $x, y$, we have $4xy \le x^2 + y^2$.", before=before)
    assert verdict(link) == expected


@pytest.mark.parametrize(
    ("before", "is_free"),
    [
        ("The residuals obey $x^2 + z^2 \\le z + w$.", True),
        ("The residuals obey $x y \\le 0$.", False),
        ("The residuals obey $x_i y_i \\le 0$.", False),
        ("The residuals obey $x y \\le -\\tau^2$.", False),
        ("The residuals obey $x y \\le -z^2$.", False),
    ],
)
def test_a_remark_blocks_unless_it_is_about_other_symbols(links_of, before, is_free):
    [link] = links_of(r"We have $(x+y)^2 \le x^2 + y^2$.", before=before)
    assert bool(link.obstacle) != is_free


def test_a_class_of_smooth_functions_is_read(links_of):
    [link] = links_of(
        r"For any $f \in \mathcal{C}^2(\mathbb{R}^n)$ with $L$-Lipschitz gradient, and any"
        r" $x \in \mathbb{R}^n \setminus \{0\}$, we have $f(x - \nabla f(x)/L) \le f(x)$.",
        before="Maps with an $L$-Lipschitz slope are known as $L$-smooth.",
    )
    assert link.readings
    assert not link.obstacle
