"""An unread line that looks misprinted is pointed at, and one that uses a hypothesis is not."""

import pytest

ODD = r"Let $p, q > 0$ be admissible. Then $p \le 1$."
PLAIN = r"Let $p, q > 0$. Then $p \le 1$."
SLIP = r"We have \[ (p-q)^2 = p^2 + 2pq + q^2. \]"


@pytest.mark.parametrize(
    ("proof", "words"),
    [
        (r"\[ (p+q)^3 = p^3 + pq + q. \]", "the same symbols"),
        (r"\[ (p+q)^3 = p^3 + w = (q+p)^3. \]", "adds up without its right side"),
        (r"\[ 1 \le \Psi(p) \le \Psi(q) \ge \Psi(2) \le 5. \]", "points against its chain"),
    ],
)
def test_a_line_that_no_edit_mends_may_still_look_misprinted(links_of, outcome, proof, words):
    found = [outcome(each) for each in links_of(ODD, proof) if each.role == "step"]
    assert [each.verdict for each in found if words in each.reason] == ["unread"]


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ (p+q)^3 = p^3 + 1. \]",
        r"\[ (p+q)^3 = p^3 + w = p. \]",
        r"\[ (p+q)^3 \le p^3 + pq + q. \]",
        r"\[ p + q = q + p. \]",
    ],
)
def test_a_line_that_loses_a_symbol_or_is_a_bound_does_not(links_of, outcome, proof):
    assert not any("misprinted" in outcome(each).reason for each in links_of(ODD, proof))


def test_an_edit_is_named_beside_a_premise_that_is_only_perhaps_in_force(links_of, outcome):
    before = r"For instance, let $q = p$."
    found = outcome(links_of(r"Let $p, q > 0$. Then $(p+q)^2 = p^2 + 2pq + p^2$.", "", before)[-1])
    assert found.verdict == "unread"
    assert "It would hold given" in found.reason
    assert "It would hold if" in found.reason


def test_two_limits_are_not_refuted_by_what_stands_inside_them(links_of, verdict):
    proof = r"Let $a = p + 2q$ and $b = p - 2q$. Then "
    proof += r"\[ \lim_{q \to 0} \frac{a}{p + 3} = \lim_{q \to 0} \frac{b}{p + 3}. \]"
    assert verdict(links_of(PLAIN, proof)[-1]) == "unread"


def test_a_value_at_which_a_claim_was_settled_confirms_no_later_line(links_of, verdict):
    statement = r"Let $p, q \ge 0$. Then $p \le 1$."
    assert verdict(links_of(statement, "The start follows for $q = 0$. " + SLIP)[-1]) != "holds"
    assert verdict(links_of(statement, "Suppose that $q = 0$. " + SLIP)[-1]) == "holds"


@pytest.mark.parametrize(
    ("before", "statement", "change"),
    [
        ("", r"Let $p, q > 0$, where we first compute $q$. Then $p \le 1$.", ("compute", "tie")),
        (
            r"This always works given $q$ in hand.",
            r"We have $p \le q$.",
            ("This always works given", "We always work with"),
        ),
        (
            r"Throughout this section, we study the role of $q$.",
            r"We have $p \le q$.",
            ("study", "pin down"),
        ),
        (
            "",
            r"Let $p > 0$, with curvature parameter $q$. Then $p \le 1$.",
            ("curvature parameter", "sign parameter"),
        ),
        ("", r"Let $p > 0$, with decay rate $q$. Then $p \le 1$.", ("decay", "the same decay")),
        (
            "",
            r"Let $p, q > 0$. The number $q$ is a fine potential. Moreover, $p \le 1$.",
            ("Moreover,", "Then"),
        ),
    ],
    ids=["narration", "always", "an outline", "a name", "a shared name", "a first conclusion"],
)
def test_words_that_are_no_hypothesis_hide_no_misprint(links_of, before, statement, change):
    parts = statement, SLIP, before
    assert links_of(*parts)[-1].is_accused
    assert not links_of(*(each.replace(*change) for each in parts))[-1].is_accused


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        (r"e^{-pq} e^{p^2} = e^{p^2 - pq}", ("- pq", "+ pq")),
        (r"\frac{\Gamma(p+q) \Gamma(p)}{\Gamma(p+1)} = \frac{\Gamma(p+q)}{p}", ("{p}", "{q}")),
    ],
)
def test_an_identity_whose_sides_overflow_is_decided(links_of, quick_verdict, claim, change):
    for formula, expected in ((claim, "holds"), (claim.replace(*change), "refuted")):
        assert quick_verdict(links_of(f"Let $p, q > 0$. Then ${formula}$.")[0]) == expected


def test_a_slip_in_the_algebra_shows_through_a_definition_that_is_only_half_read(links_of, outcome):
    statement = r"Let $p = \sup_{w \in W} \Psi(w)$ and $q = \int \Psi \, d\mu$. Then $p \le 1$."
    assert "It would hold if" in outcome(links_of(statement, SLIP)[-1]).reason
    assert outcome(links_of(statement, SLIP.replace("+ 2", "- 2"))[-1]).verdict == "holds"


def test_a_sign_that_is_guessed_does_not_confirm_itself(links_of, verdict):
    assert verdict(links_of(PLAIN, r"We have \[ \eta \ge 0. \]")[-1]) == "unread"
    assert verdict(links_of(PLAIN, r"We have \[ p + \eta \ge p. \]")[-1]) == "holds"


def test_a_bound_is_granted_beside_words_that_are_not_understood(links_of, verdict):
    statement = r"Let $p, q > 0$ be admissible. Then $(p+q)^3 \ge p^3$."
    assert verdict(links_of(statement)[0]) == "holds"
    assert verdict(links_of(statement.replace(r"\ge p^3", r"\ge 2p^3"))[0]) == "unread"
