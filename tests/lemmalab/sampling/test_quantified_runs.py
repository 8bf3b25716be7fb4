"""`expectation` and `big_o` behind the command line."""

import pytest

SAMPLED = """
import sympy
from lemmalab import Claim, big_o, expectation

n = sympy.Symbol("n", positive=True)
MEAN = Claim(
    id="mine/mean",
    title="The error of a mean",
    statement=r"$E |x| \\le \\bound{error}$",
    bounds={"error": 1 / sympy.sqrt(n)},
)

def sides(n, rng, size):
    return abs(rng.normal(0, n**-0.5, size)), MEAN.bound("error", n=n)

exact = check(claim=MEAN, name="exact", effort=0.03)(expectation(n=spaces.integer(1, 50))(sides))
order = check(claim=MEAN, name="order")(big_o(n=spaces.log_integer(1, 10**6))(sides))

@check(claim=MEAN, role="control")
@big_o(n=spaces.log_integer(1, 10**6))
def faster(n, rng, size):
    error, bound = sides(n, rng, size)
    return error, bound**2
"""


def verdicts(checks):
    return {id.split("/")[-1]: check["verdict"] for id, check in checks.items()}


def test_workers_and_a_resumed_run_give_the_same_numbers(lemmalab, claims, stored):
    claims(SAMPLED)
    assert lemmalab("verify mine.py --jobs 1 --out one").status == 0
    first = stored("one")
    assert verdicts(first) == {"exact": "holds", "order": "holds", "faster": "doubted"}
    lemmalab("verify mine.py --jobs 2 --out two")
    lemmalab("verify mine.py --jobs 1 --out one --resume")
    assert stored("two") == stored("one") == first


@pytest.mark.parametrize(
    ("formula", "order"), [("original/2", "holds"), ("original/sqrt(log(n+1))", "doubted")]
)
def test_another_bound_reaches_both_kinds(lemmalab, claims, stored, formula, order):
    claims(SAMPLED)
    lemmalab(f"verify mine.py --jobs 1 --bound error={formula}")
    assert verdicts(stored()) == {"exact": "refuted", "order": order, "faster": "doubted"}
