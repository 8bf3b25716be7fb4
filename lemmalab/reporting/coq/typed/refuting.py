"""Proves that a typed statement is false, by putting in the values of a counterexample.

At fixed sizes every sum is written out, so each claim becomes one about numbers.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.reporting.coq import counterexamples, matrices
from lemmalab.reporting.coq.script import Sign
from lemmalab.reporting.coq.statement import RELATIONS, conjunction
from lemmalab.reporting.coq.syntax import ZERO, Unexportable, make, raised
from lemmalab.reporting.coq.typed import atoms, forms, trees
from lemmalab.reporting.coq.typed.context import Sheet
from lemmalab.reporting.coq.typed.meaning import Meaning
from lemmalab.reporting.coq.typed.plain import Prover, needed
from lemmalab.reporting.coq.typed.stating import Stated
from lemmalab.reporting.coq.typed.trees import at, binding, nat, put, slack
from lemmalab.statements import records
from lemmalab.statements.terms import Term, const, var, walk

_ARRAYS = ("operator", "nuclear", "eigmax", "det", "inverse", "nat")


def refutation(sheet: Sheet, stored: Mapping[str, Any]) -> str:
    """Return the theorem that the first of the statements which fails at the point is false."""
    table, errors = records.parse_terms(stored["terms"]), []
    for each in stored["statements"]:
        stated = Stated.of(sheet, Scope.of(records.parse(each), (), Meter()), is_guarded=True)
        values = {d.name: _value(stored["values"][k], table) for k, d in stated.variables.items()}
        try:
            return _refuted(Prover(sheet), stated, values)
        except Unexportable as error:
            errors.append(error)
    raise errors[0]


def _value(places: Any, table: Mapping[int, Term]) -> Term:
    if isinstance(places, int):
        return Meaning()(table[places])
    *entries, last = (_value(each, table) for each in places)
    return reduce(
        lambda rest, entry: make("headed", entry, rest), entries[::-1], binding("j", last)
    )


def _refuted(here: Prover, stated: Stated, values: Mapping[str, Term]) -> str:
    given = [here.text(each.argument(values)) for each in stated.variables.values()]
    for each in stated.variables.values():
        if each.low:
            pairs = pairwise(put(side, values) for side in each.chain)
            given.append(conjunction([needed(here.ordered(*pair), "a size") for pair in pairs]))
        given += [_true(here, put(claim, values)) for claim in each.claims]
    given += [_true(here, put(claim, values)) for claim in stated.given.values()]
    last = reduce(lambda proof, _: f"(proj2 {proof})", stated.goals[1:], "H")
    absurd = _absurd(here, put(stated.goals[-1][1], values), last)
    return (
        f"Theorem statement_is_false : ~ (\n{stated.written()}).\nProof.\n"
        f"  intro S. pose proof (S {' '.join(given)}) as H.\n  exact {absurd}.\nQed.\n"
    )


def _places(here: Prover, claim: Term) -> list[Term]:
    low, high = (int(here.gap(nat(ZERO), end) or 0) for end in claim.args[:2])
    return [nat(const(k)) for k in range(low, high + 1)]


def _sign(here: Prover, relation: Term, wanted: frozenset[int]) -> Sign:
    """Show the sign of a relation's slack, which has no variable."""
    _, tree, equation = here.normal(slack(relation))
    if lacking := [each.op for each in walk(tree) if each.op in _ARRAYS]:
        raise Unexportable(f"its {lacking[-1]} cannot be worked out in Coq")
    signs, claim, tactics = counterexamples.signed(tree, wanted)
    lemma = here.sheet.named("Lemma", f" : {claim}.\nProof.\n{tactics}Qed.")
    return Sign(signs, lemma).moved(equation)


def _true(here: Prover, claim: Term) -> str:
    claim = trees.opened(claim)
    match claim.op, claim.args:
        case "implies", (_, conclusion):
            return f"(fun _ => {_true(here, conclusion)})"
        case "each", (_, _, holds) if places := _places(here, claim):
            first, *others = (_true(here, at(holds, place)) for place in places)
            step = f"(each_next {here.text(holds)} {{}} {{}})"
            return reduce(step.format, others, f"(each_one {here.text(holds)} {first})")
        case "all", _:
            return _semidefinite(here, claim)
        case "<=" | "<", (end, Term("eigmin", (size, matrix))):
            return _spectrum(here, claim, end, size, matrix, 1)
        case "<=" | "<", (Term("eigmax", (size, matrix)), end):
            return _spectrum(here, claim, end, size, matrix, -1)
        case op, _ if op in RELATIONS:
            _, word, signs = RELATIONS[op]
            return here.evident(claim, 0) or f"(to_{word} {_sign(here, claim, signs).of(signs)})"
    return needed(here.evident(claim), "a hypothesis at the point")


def _spectrum(here: Prover, claim: Term, end: Term, size: Term, matrix: Term, side: int) -> str:
    """Bound the quadratic form. A strict bound needs one that is a little better."""
    v = var("y1_0")
    for margin in [0] if claim.op == "<=" else [Fraction(side, 16**k) for k in range(1, 20)]:
        better = end + margin if margin else end
        pair = (better * make("dot", size, v, v), make("form", size, matrix, v, v))[::side]
        with suppress(Unexportable):
            bound = _semidefinite(here, trees.for_all("vector", [v.value], make("<=", *pair)))
            given = f"{here.text(size, matrix, better)} {atoms.is_size(here, size)} {bound}"
            proof = f"({'eigmin_ge' if side > 0 else 'eigmax_le'} {given})"
            if not margin:
                return proof
            parts = (_true(here, make("<", *(end, better)[::side])), proof)[::side]
            return f"({'Rlt_le_trans' if side > 0 else 'Rle_lt_trans'} _ _ _ {' '.join(parts)})"
    raise Unexportable("a matrix's eigenvalues could not be bounded in Coq")


def _quadratic(here: Prover, claim: Term) -> tuple[list[Term], list[list[Fraction]]]:
    """Return the entries of the vector, and the matrix of the slack as a form in them."""
    inside, _, vector = here.inside(claim)
    form = inside.normal(slack(at(claim.args[0], vector))).form
    unknowns = {atom for monomial in form for atom, _ in monomial}
    if any(trees.spine(each)[0] != vector for each in unknowns):
        raise Unexportable("a semidefinite matrix has an irrational entry")
    count = max((int(each.args[1].args[0].value) for each in unknowns), default=0)
    entries = [at(vector, nat(const(k + 1))) for k in range(count)]

    def value(a: Term, b: Term) -> Fraction:
        monomial = frozenset({(a, 2)} if a == b else {(a, 1), (b, 1)})
        return form.get(monomial, Fraction(0)) / (1 if a == b else 2)

    return entries, [[value(a, b) for b in entries] for a in entries]


def _semidefinite(here: Prover, claim: Term) -> str:
    (inside, name, vector), (entries, rows) = here.inside(claim), _quadratic(here, claim)
    total = forms.added(
        weight * raised(forms.added(c * entries[k] for k, c in row.items()), 2)
        for weight, row in matrices.exact_squares(rows)
    )
    squares = make("<=", ZERO, total)
    known = squares, needed(inside.evident(squares, 0), "a sum of squares")
    return f"(fun {name} => {needed(inside.carried(known, at(claim.args[0], vector)), 'a form')})"


def _absurd(here: Prover, claim: Term, proof: str) -> str:
    """Prove False from the conclusion, at an entry or along a direction where it fails."""
    for each, shown in _instances(here, claim, proof):
        found = _sign(here, each, frozenset({-1, 0, 1}) - RELATIONS[each.op][2])
        if not (both := here.of_slack(each, shown).both(found)).signs:
            return f"(never {both.proof} eq_refl)"
    raise Unexportable("its sides could not be told apart")


def _instances(here: Prover, claim: Term, proof: str) -> Iterator[tuple[Term, str]]:
    if claim.op == "each":
        for place in _places(here, claim):
            found = atoms.instance(here, claim, proof, [place])
            yield from _instances(here, *found) if found else ()
    elif claim.op == "all":
        direction = _worst(_quadratic(here, claim)[1])
        yield at(claim.args[0], direction), f"({proof} {here.text(direction)})"
    else:
        yield claim, proof


def _worst(rows: Sequence[Sequence[Fraction]]) -> Term:
    """The eigenvector of the least eigenvalue, in floats."""
    vector = np.linalg.eigh(np.array(rows or [[Fraction(0)]], dtype=float))[1][:, 0]
    entries = dict(enumerate(const(Fraction(each).limit_denominator(10**9)) for each in vector))
    return _value([*entries], entries)
