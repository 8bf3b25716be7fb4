"""What a link is granted: each case is true by its context, and has a twin that is not."""

import pytest

NOISE = (
    r"Let $m, x \in \mathbb{R}^d$. Suppose $g$ is an unbiased estimator of $m$, and"
    r" $\mathbb{E}\|g - m\|^2 \le \sigma^2$. Then it is near."
)
NONE = "Then it is so."


def stands(link):
    return bool(link.readings) and link.fails <= bool(link.supported)


@pytest.mark.parametrize(
    ("before", "statement", "proof", "change"),
    [
        pytest.param(
            r"One knows \begin{equation}\label{e} \Psi(x) \le 3\|x\|. \end{equation}",
            r"Let $u, v \in \mathbb{R}^d$. Then it is so.",
            r"By \eqref{e}, \[ \Psi(u + v) \le 3\|u\| + 3\|v\|. \]",
            (r"3\|v", r"2\|v"),
            id="a cited line at other arguments",
        ),
        pytest.param(
            r"We assume that $\|T(x) - T(y)\| \le \rho\|x - y\|$ for all $x, y \in K$.",
            NONE,
            r"We have \[ \|T(u_k) - T(v_k)\|^2 \le \rho^2\|u_k - v_k\|^2. \]",
            (r"\rho^2", r"\rho"),
            id="a hypothesis on a set",
        ),
        pytest.param(
            "",
            NOISE,
            r"\[ \mathbb{E}\|x - g\|^2 \le \|x - m\|^2 + \sigma^2. \]",
            (r"\sigma^2.", r"\sigma^2/2."),
            id="unbiased noise",
        ),
        pytest.param(
            r"Let $z \in \arg\min_{w} \{ \|y - w\|_2^2 + \|w\|_1 \}$.",
            r"Let $y, z \in \mathbb{R}^d$. Then it is so.",
            r"By optimality, \[ \|y - z\|_2^2 + \|z\|_1 \le \|y - u\|_2^2 + \|u\|_1. \]",
            (r"+ \|u\|_1", r"- \|u\|_1"),
            id="a minimiser",
        ),
        pytest.param(
            "",
            r"Let $x, y \in \mathbb{R}^d$. Then it is so.",
            r"By convexity, \[ f(y) \ge f(x) + \langle \nabla f(x), y - x\rangle. \]",
            ("y - x", "x - y"),
            id="a reason",
        ),
        pytest.param(
            "",
            r"Let $u_{k+1} = u_k/2 + 1$ and $u_0 = 0$. Then $u_k \le 2$ for all $k$.",
            r"By induction, \[ u_{k+1} = u_k/2 + 1 \le 2. \]",
            (r"\le 2.", r"\le 3/2."),
            id="an induction hypothesis",
        ),
        pytest.param(
            "",
            r"Let $u, v \in \mathbb{R}^d$. Then it is so.",
            r"One finds $\langle u, v\rangle = 1$. So \[ \|u + v\|^2 = \|u\|^2 + 2 + \|v\|^2. \]",
            ("+ 2 +", "+ 1 +"),
            id="an earlier equation",
        ),
        pytest.param(
            r"We write $\|x\|_A = \|Ax\|_2$.",
            r"Let $A \in \mathbb{R}^{d \times d}$ and $u \in \mathbb{R}^d$. Then it is so.",
            r"\[ \|u\|_A^2 = u^\top A^\top A u. \]",
            (r"A^\top A u", "A u"),
            id="the paper's own norm",
        ),
        pytest.param(
            r"We assume $\|\nabla f(x) - \nabla f(y)\| \le L\|x - y\|$.",
            r"Let $w \in \mathbb{R}^d$. Then it is so.",
            r"\[ f(w - \nabla f(w)/L) \le f(w) - \|\nabla f(w)\|^2/(2L). \]",
            ("(2L)", "L"),
            id="smoothness by its formula",
        ),
        pytest.param(
            "",
            r"Let $s_1 \ge s_2 \ge \dots \ge s_n > 0$. Then it is so.",
            r"This gives, for $n \ge 1$, \[ \sum_{i=1}^n s_i \le n s_1. \]",
            ("n s_1", "n s_n"),
            id="a sorted sequence",
        ),
        pytest.param(
            "",
            r"Let $B$ be symmetric, and let $m$ be the largest eigenvalue of $B$."
            r" Then the quotient $r := u^\top B u$ is small.",
            r"\[ r \le m\|u\|^2. \]",
            (r"m\|u\|^2", r"m\|u\|^2/2"),
            id="definitions in words and in a conclusion",
        ),
    ],
)
def test_a_step_follows_from_its_context(links_of, before, statement, proof, change):
    true, false = (links_of(statement, e, before)[-1] for e in (proof, proof.replace(*change)))
    assert stands(true)
    assert false.readings
    assert not stands(false)


def test_only_the_lines_that_are_needed_are_named_as_premises(links_of, outcome):
    proof = r"We know $a \le b$ and $a \le c^2 + 5$. Also $b \le c$. So \[ a + b \le 2c. \]"
    link = links_of(r"Let $a, b, c \in \mathbb{R}$. Then it is so.", proof)[-1]
    assert (found := outcome(link)).verdict == "holds"
    assert sorted(each.partition(" (")[0] for each in found.assumed) == [r"$a \le b$", r"$b \le c$"]


@pytest.mark.parametrize(
    "statement",
    [
        r"For real $t$, $t^2 \ge 4$ only if $t \ge 2$.",
        r"For real $t$, $t^2 \ge 4$ exactly when $t \ge 2$.",
        r"Let $t \in \mathbb{R}$. We do not assume that $t \ge 0$. Then $t^3 \ge 0$.",
        r"Let $t \in \mathbb{R}$ (for example, $t = 3$). Then $t^3 \ge 0$.",
        r"Let $t \in \mathbb{R}$. Then \[ t^5 \ge 0, \qquad t \ge 0. \]",
        r"Let $t \in \mathbb{R}$. If $t \ge 2$ then $t^3 \ge 0$. If $t \le 5$ then $t^3 \ge 0$.",
        r"Let $b_1, \dots, b_n$ be reals with $b_i > 0$ for some $i$. Then $\sum_{i=1}^n b_i > 0$.",
        r"Let $b_t \ge 0$ for $t = 1, \dots, T$, where $b_t$ is real. Then $b_{T+1} \ge 0$.",
        r"Let $b_1, \dots, b_n$ be reals, fix $j$ and let $b_j > 0$. Then $\sum_{i=1}^n b_i > 0$.",
        r"Let $B$ be positive definite, but not symmetric. Then $B = B^\top$.",
        r"Suppose \[ b_k \ge 0, \qquad k = 3, \dots, n. \] Then $\sum_{k=1}^n b_k \ge 0$.",
        r"Let $b_k \ge 0$ whenever $k > m$. Then $\sum_{k=1}^n b_k \ge 0$.",
        r"Suppose that $g(t) \le t$ for all $t \ge 2$. Then $g(u) \le u$ for all $u > 0$.",
        r"Suppose that $U = V$ in distribution. Then $\mathbb{E}[UV] = \mathbb{E}[U^2]$.",
        r"Let $\|\cdot\|$ be the sup norm. Then $\langle u, v\rangle \le \|u\|\|v\|$.",
    ],
)
def test_what_is_not_granted_confirms_nothing(links_of, statement):
    assert not all(map(stands, links_of(statement)))


@pytest.mark.parametrize(
    "proof",
    [
        r"We find \[ a + b = 2a + b. \] So \[ (a + b)^2 \le b^2 - a^2. \]",
        r"We find \[ Av + u = 2Av + u. \] So \[ \|u + Av\|^2 \le \|u\|^2. \]",
        r"We find \[ u + v = 2u. \] So \[ 3\|u - v\|^2 \le \langle u, u - v\rangle. \]",
        r"We find \[ \|u\| \le t \] because $\|u\| - t \le 0$.",
    ],
    ids=["a forced zero", "a zero term", "both sides vanish", "a circle"],
)
def test_premises_that_empty_a_step_do_not_confirm_it(links_of, quick_verdict, proof):
    statement = r"Let $u, v \in \mathbb{R}^d$, $a, b \in \mathbb{R}$ and $t > 0$. Then it is so."
    link = links_of(statement, proof, r"Let $A \in \mathbb{R}^{d \times d}$.")[-1]
    assert quick_verdict(link) != "holds"


def test_an_earlier_identity_is_not_solved_for_one_of_its_terms(links_of):
    statement = r"Let $u, v \in \mathbb{R}^d$, $A \in \mathbb{R}^{d \times d}$, $t > 0$. Then so."
    proof = r"\[ \sqrt{t}(Av/\sqrt{t} + u) = Av + \sqrt{t} u. \] So \[ \|u + Av\| \le t\|u\|. \]"
    link = links_of(statement, proof)[-1]
    assert link.supported[0].goal == link.readings[0].goal


def test_a_step_is_unread_if_its_premises_make_it_too_long_to_compare(links_of, outcome):
    def found(count):
        value = " + ".join(rf"\sqrt{{b^2 + {k}}}" for k in range(2, count))
        proof = rf"We find \[ 2a = {value}. \] So \[ a^3 + 5a + b^2 \ge a^2 + 2a. \]"
        return outcome(links_of(r"Let $a, b \in \mathbb{R}$. Then $a + b \le 9$.", proof)[-1])

    assert found(4).verdict == "holds"
    assert (long := found(24)).verdict == "unread"
    assert "too long" in long.reason
