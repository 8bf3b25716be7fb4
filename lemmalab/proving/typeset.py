"""The identities on which a short algebraic proof rests, as LaTeX."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lemmalab.kernel.algebra import Branch
from lemmalab.kernel.polynomials import Meter, Polynomial, number
from lemmalab.kernel.statement import parse

MAX_DISPLAYS, MAX_LENGTH = 5, 320
_GREEK = {
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "kappa", "lambda"),
    *("mu", "nu", "xi", "rho", "sigma", "tau", "phi", "psi", "omega"),
}


def identities(certificate: Any) -> list[str]:
    """Return one display for each identity, or none if they are too many, too long or damaged."""
    displays: dict[str, None] = {}
    try:
        for proof in (proof for case in certificate["cases"] for proof in case["proofs"]):
            if proof["checker"] != "algebra":
                return []
            for display in _Writer(Branch(parse(proof["statement"]), Meter())).of(proof["steps"]):
                displays[display] = None
                if len(displays) > MAX_DISPLAYS or len(display) > MAX_LENGTH:
                    return []
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return []
    return list(displays) if any(r"\ell^\top" not in each for each in displays) else []


def _word(name: str) -> str:
    """Write a variable of the lemma. Only letters, digits and commas of its name get through."""
    if pair := re.fullmatch(r"<(.+?\]|[^,\[]+),(.+)>", name):
        left, right = map(_word, pair.groups())
        return rf"\langle {left}, {right} \rangle"
    base, _, index = name.partition("[")
    base, index = re.sub("[^A-Za-z0-9]+", " ", base).strip() or "v", re.sub("[^0-9,]", "", index)
    if base in _GREEK:
        base = f"\\{base}"
    elif len(base) > 1:
        base = rf"\mathrm{{{base}}}".replace(" ", r"\_")
    return f"{base}_{{{index}}}" if index else base


def _joined(terms: Sequence[tuple[Any, str]]) -> str:
    """Write a sum of rational multiples."""
    parts = []
    for value, text in terms:
        size = abs(value)
        written = str(size.p) if size.q == 1 else rf"\tfrac{{{size.p}}}{{{size.q}}}"
        product = text if size == 1 and text else rf"{written}\, {text}" if text else written
        parts.append(f"{'-' if value < 0 else '+'} {product}")
    return " ".join(parts).removeprefix("+ ") or "0"


class _Writer:
    def __init__(self, branch: Branch) -> None:
        self.branch, self.ring = branch, branch.ring

    def of(self, steps: Sequence[Any], is_factored: bool = False) -> Iterator[str]:
        """Of the sums, only one that ends a case shows why. The others carry signs along."""
        for place, (rule, *arguments) in enumerate(steps, start=1):
            if rule in ("goal", "split", "whole"):
                yield from self.of(arguments[-1], is_factored)
            elif rule == "squares":
                raise ValueError("a Gram matrix is no identity to read")
            elif rule == "cholesky":
                is_factored = True
                yield self._factorised(*arguments)
            elif rule == "sum" and place == len(steps):
                yield from self._sum(arguments[0], arguments[1], is_factored)

    def _factorised(self, place: int, indices: Sequence[int]) -> str:
        rows, values = self.branch.statement.semidefinite[place], self.branch.values
        lines = (" & ".join(self.polynomial(values[rows[i][j]]) for j in indices) for i in indices)
        return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix} = \ell\, \ell^\top"

    def _sum(self, texts: Sequence[str], terms: Sequence[str], is_factored: bool) -> Iterator[str]:
        if len(terms) > MAX_LENGTH // 5:
            raise ValueError("the sum is too long")
        factors = [self.ring.read(text) for text in texts]
        total, written, is_plain = self.ring.constant(0), [], True
        for text, *words in map(str.split, terms):
            places = [*map(int, words)]
            total += number(text) * self.ring.product(*(factors[place] for place in places))
            powers = [(factors[place], places.count(place)) for place in dict.fromkeys(places)]
            written.append((number(text), r"\, ".join(self._power(*each) for each in powers)))
            is_plain &= all(len(factor) == 1 for factor, _ in powers)
        if not is_plain:
            yield f"{self.polynomial(total)} = {_joined(written)}"
        elif is_factored and all(value > 0 for value, _ in written):
            yield rf"{self.polynomial(total)} \ge 0"

    def _power(self, base: Polynomial, power: int) -> str:
        text = self.polynomial(base)
        is_bare = len(base) == 1 and base.leading_coefficient() == 1
        is_bare = is_bare and (power == 1 or base.total_degree() == 1)
        return (text if is_bare else f"({text})") + f"^{{{power}}}" * (power > 1)

    def polynomial(self, polynomial: Polynomial) -> str:
        if len(polynomial) > MAX_LENGTH // 5:
            raise ValueError("the polynomial is too long")
        terms = []
        for powers, value in reversed(list(polynomial.terms())):
            used = [(name, k) for name, k in zip(self.ring.places, powers, strict=True) if k]
            factors = [self._variable(name) + f"^{{{k}}}" * (k > 1) for name, k in reversed(used)]
            terms.append((value, r"\, ".join(factors)))
        text = _joined(sorted(terms, key=lambda term: term[0] < 0))
        if len(text) > MAX_LENGTH:
            raise ValueError("the polynomial is too long")
        return text

    def _variable(self, name: str) -> str:
        if name.startswith("l"):
            _, row, column = name.split("_")
            return rf"\ell_{{{int(row) + 1}{int(column) + 1}}}"
        if name not in self.branch.translation.atoms:
            return _word(self.branch.statement.variables[int(name[1:])].name)
        kind, args, order = self.branch.translation.atoms[name]
        inside = ", ".join(map(self.polynomial, args))
        forms = {
            "abs": f"|{inside}|",
            "inverse": rf"\left(\frac{{1}}{{{inside}}}\right)",
            "root": r"\sqrt" + f"[{order}]" * (order != 2) + f"{{{inside}}}",
            "pi": r"\pi",
        }
        return forms.get(kind, rf"\operatorname{{{kind}}}({inside})")
