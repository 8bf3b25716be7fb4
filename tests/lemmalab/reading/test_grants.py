"""A line is confirmed only under what the paper grants, and accused only of what it claims."""

import pytest

REAL = r"Let $u \in \mathbb{R}$. "
ASSUMED = (
    r"\begin{assumption}\label{s} $h$ is $M$-smooth. \end{assumption}"
    "\n"
    r"\begin{assumption}\label{c} $h$ is convex. \end{assumption}"
    "\n"
)
TANGENT = r"$h(v) \ge h(u) + \langle \nabla h(u), v - u\rangle$"
CITED = r"\begin{lemma}\label{c} If $v \ge 2$ then $\Psi(v) \ge 4v$. \end{lemma}"


@pytest.mark.parametrize(
    ("before", "statement", "proof"),
    [
        ("", REAL + r"(i) If $u \ge 1$ then $u^4 \ge u$. (ii) $u^5 \ge 1$.", ""),
        (r"\section{P} In this section, $u \ge 1$. \section{Q}", REAL + r"Then $u^5 \ge 1$.", ""),
        (r"For instance, let $r = 2s$.", r"Let $r, s > 0$. Then $r \ge s$.", ""),
        (ASSUMED, r"Under Assumption~\ref{s}, " + TANGENT + ".", ""),
        ("", r"Suppose that $c_k \ge 2$ eventually. Then $c_1 \ge 1$.", ""),
        ("", r"Suppose that $c_k \ge 0$ $(k \ge 3)$. Then $2c_1 \ge 0$.", ""),
        (
            "",
            REAL + "Then it is so.",
            r"If $u \ge 0$ then $u^5 \ge 0$. For all real $u$, $u^3 \ge 0$.",
        ),
        (CITED, r"Let $u > 0$. Then it is so.", r"By Lemma~\ref{c}, \[ \Psi(u) \ge 3u. \]"),
    ],
)
def test_what_is_perhaps_in_force_is_named_and_confirms_nothing(
    links_of, outcome, before, statement, proof
):
    found = outcome(links_of(statement, proof, before)[-1])
    assert found.verdict == "unread"
    assert found.reason.startswith("It would hold given")


@pytest.mark.parametrize(
    ("before", "proof", "premise"),
    [
        (CITED, r"By Lemma~\ref{c}, \[ \Psi(u) \ge 3u. \]", "conditions were not all checked"),
        (ASSUMED, rf"By Assumption~\ref{{c}}, {TANGENT}.", "said of $h$"),
        (ASSUMED.replace("$h$", "$f$"), "By convexity, " + TANGENT.replace("h(", "f("), "of $f$"),
        (r"Let $w \le 5$. \section{Q}", r"We know $w \le u$. So \[ 2w \le u + w. \]", r"w \le u"),
    ],
)
def test_what_a_step_calls_on_is_granted(links_of, outcome, before, proof, premise):
    found = outcome(links_of(r"Let $u \ge 3$. Then it is so.", proof, before)[-1])
    assert found.verdict == "holds"
    assert any(premise in each for each in found.assumed)


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("", r"Let $y_{k+1} = 3y_k$ for $k \ge 2$. Then $y_2 = 3y_1$."),
        ("", r"Let $g(u) = 2u$ for $u > 1$. Then $g(0) = 0$."),
        (r"We write $\mathbb{N} = \{0, 1, \dots\}$.", r"For $k \in \mathbb{N}$, $2^k \ge 2$."),
        ("", r"There is a constant $K < 2$ such that $3u \le Ku$ for all $u > 0$."),
        ("Information is counted in bits.", r"For $u > 0$, $\log(1 + u) \le u$."),
        ("Logarithms are to base 10.", r"For $u \ge 3$, $\log u \ge 1$."),
        (
            r"We write $\lambda_{\min}$ for the least nonzero eigenvalue.",
            r"Let $B$ be symmetric. Then $\lambda_{\min}(B)\|u\|^2 \le u^\top B u$.",
        ),
    ],
)
def test_a_meaning_or_a_range_that_the_paper_gives_is_kept(links_of, verdict, before, statement):
    assert verdict(links_of(statement, before=before)[-1]) != "holds"


def lemma(statement, proof=""):
    return rf"\begin{{lemma}} {statement} \end{{lemma}}" + (
        proof and rf"\begin{{proof}} {proof} \end{{proof}}"
    )


@pytest.mark.parametrize(
    "source",
    [
        lemma(REAL + r"Then $u^4 \le 1$.") + r" In the preceding lemma, $u$ lies in $[-1, 1]$.",
        lemma(r"For $u > 0$, $u^2 \ge u$.") + " That statement is wrong, as we shall see.",
        lemma(r"There is a constant $b$ such that $u^4 - u \ge b$ for all real $u$."),
        lemma(r"Let $r > 0$ and $B$ be positive definite. Then $\lambda_{\min}(B + r) \ge r$."),
        lemma(r"Let $ds, dt \in \mathbb{R}$. Then $4\,ds\,dt \le 2ds^2 + 2dt^2$."),
        lemma(r"For $u > 3$, $\log^2 u \le \log u$, where $\log^2 = \log\log$."),
        lemma(
            r"Let $u, v \in \mathbb{R}$. Then it is so.",
            r"Set $w = u + v$. We redefine $w$ as the difference. So \[ w^2 = u^2 - 2uv + v^2. \]",
        ),
        lemma(
            r"Let $u \ge 0$. Then it is so.",
            r"We distinguish $u \le 1$ from $u > 1$. First, \[ u^3 \le u \le 1. \]",
        ),
        r"Subscripts are read modulo $m$."
        + lemma(r"For real $b_1, \dots, b_m$, $\sum_{j=1}^m b_{j+1} = \sum_{j=1}^m b_j$."),
        lemma(r"We have $\cos 60 = 1/2$, all angles being in degrees."),
        lemma(r"[A flawed bound] For $u > 0$, $u^2 \ge u$."),
        lemma(r"We have $\min_{m \ge 0} (3m - 1)^2 = 1$."),
        lemma(r"For $u \ge 0$, $2e{-4}\,u \le u$."),
        r"Let $y_{k+1} = y_k + v_k$. \section{Q} Here we step backwards instead."
        + lemma(r"We have $y_{k+1}^2 = y_k^2 - 2y_kv_k + v_k^2$."),
    ],
)
def test_what_the_words_around_a_line_excuse_is_not_accused(outline_of, verdict, source):
    found = [link for each in outline_of(source).results for link in each.links]
    assert not {"refuted", "doubted"}.intersection(map(verdict, found))


@pytest.mark.parametrize(
    ("statement", "assumed"),
    [
        (r"For all $u \in [0,1)$, $u \log u < 0$, where $0 \log 0 = 0$.", ["$0 < u$"]),
        (r"For all $u \in (0,1)$, $u \log u < 0$, where $0 \log 0 = 0$.", []),
        (REAL + r"Then $\sqrt{u}^2 = |u|$.", [r"$0 \le u$"]),
        (r"Let $u \ge 0$ be real. Then $\sqrt{u}^2 = |u|$.", []),
    ],
)
def test_values_that_a_statement_includes_are_not_left_out_in_silence(
    links_of, outcome, statement, assumed
):
    assert outcome(links_of(statement)[0]).assumed == assumed


def test_a_reason_in_brackets_is_a_claim_and_no_hypothesis(links_of):
    proof = r"We have \[ u \le u + v^2 \] (for large $v$, $u + v^2 = 7 u v$)."
    first, reason = (
        each for each in links_of(REAL + "Then it is so.", proof) if each.role == "step"
    )
    assert not first.readings[0].hypotheses
    assert reason.fails
