"""Derivatives of smooth terms, with proofs of them and of continuity."""

from collections.abc import Callable
from fractions import Fraction

from lemmalab.kernel.atoms import NONNEGATIVE, NONZERO, POSITIVE
from lemmalab.reporting.coq.regions import Region
from lemmalab.reporting.coq.syntax import ONE, ZERO, Unexportable, function, make, substituted, text
from lemmalab.statements.terms import Term, const

_BINARY = ("add", "sub", "mul")


def derivative(term: Term, x: Term) -> Term:
    """Return it just as the lemmas of the library build it, so that nothing need be simplified."""
    if term == x or x.value not in term.free:
        return ONE if term == x else ZERO
    a, b = term.args[0], term.args[-1]
    if term.op == "mul":
        return make("add", make("mul", derivative(a, x), b), make("mul", a, derivative(b, x)))
    if term.op in _BINARY:
        return make(term.op, derivative(a, x), derivative(b, x))
    return make("mul", _outer(term), derivative(a, x))


def _outer(term: Term) -> Term:
    [a], order = term.args, term.value
    match term.op:
        case "raise" if order:
            return make("mul", const(order), make("raise", a, value=order - 1))
        case "root" if order == 2:
            return make("mul", const(Fraction(1, 2)), make("inv", term))
        case "root":
            return make("mul", term, make("mul", make("inv", a), const(Fraction(1, order))))
    rules = {
        "neg": const(-1),
        "inv": make("neg", make("raise", term, value=2)),
        "exp": term,
        "log": make("inv", a),
        "sin": make("cos", a),
        "cos": make("neg", make("sin", a)),
        "atan": make("inv", make("add", ONE, make("raise", a, value=2))),
    }
    if term.op not in rules:
        raise Unexportable(f"the derivative of {term.op} has no counterpart in Coq yet")
    return rules[term.op]


def _outer_slope(region: Region, term: Term) -> str:
    [a], order = term.args, term.value
    if term.op in ("inv", "root", "log"):
        signs = NONZERO if term.op == "inv" else POSITIVE
        lemmas = {"inv": "slope_inv", "log": "derivable_pt_lim_ln _", "root": f"slope_root {order}"}
        lemma = "slope_sqrt" if order == 2 else lemmas[term.op]
        return f"({lemma} {region.proof(a, signs)})"
    lemmas = {"neg": "slope_neg", "atan": "slope_atan", "raise": f"slope_raise {(order or 0) - 1}"}
    return f"({lemmas.get(term.op, f'derivable_pt_lim_{term.op}')} {text(a, 0)})"


def _built(kind: str, term: Term, x: Term, at: Term, outer: Callable[[Term], str]) -> str:
    if term == x or x.value not in term.free:
        plain = f"(slope_{'var' if term == x else f'const {text(term, 0)}'} {text(at, 0)})"
        return plain if kind == "slope" else f"(slope_steady {plain})"
    parts = " ".join(_built(kind, each, x, at, outer) for each in term.args)
    if term.op in _BINARY:
        return f"({kind}_{term.op} {parts})"
    return f"({kind}_of {function(term)} {parts} {outer(substituted(term, {x: at}))})"


def differentiable(region: Region, term: Term, x: Term) -> str:
    """Prove that `derivative` is the term's derivative in x."""
    return _built("slope", term, x, x, lambda part: _outer_slope(region, part))


def continuous(region: Region, term: Term, x: Term, at: Term) -> str:
    """Prove that the term is continuous in x, at a point where it is defined."""

    def outer(part: Term) -> str:
        if part.op == "root" and part.value == 2:
            return f"(continuity_pt_sqrt _ {region.proof(part.args[0], NONNEGATIVE)})"
        return f"(slope_steady {_outer_slope(region, part)})"

    return _built("steady", term, x, at, outer)
