"""A proof of kernel/boxes in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from lemmalab.kernel.boxes.reading import read_terms
from lemmalab.kernel.boxes.terms import Terms
from lemmalab.kernel.statement import Statement
from lemmalab.reporting.arguments.outline import Step, Words, formula, joined

_FUNCTIONS = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "cos")},
    **{"atan": r"\arctan", "asin": r"\arcsin", "erfc": r"\operatorname{erfc}"},
    **{"lgamma": r"\log\Gamma", "digamma": r"\psi", "zeta": r"\zeta"},
}
_KNOWN = {
    "log": r"Since $\log u \ge 1 - 1/u$,",
    "log1p": r"By Taylor's series of $\log(1 + u)$,",
    "lgamma": "By Stirling's series,",
    "digamma": r"By the asymptotic series of $\psi$,",
    "erfc": "By the asymptotic series of the error function,",
}
_EVIDENT = [["boxes", "n", []]]


def outline(statement: Statement, certificate: Any, names: Sequence[str]) -> list[Step]:
    floors = sum(node.op == "floor" for node in statement.nodes) * bool(certificate.get("floors"))
    writer = _Writer([*names, *(f"r_{{{k + 1}}}" for k in range(floors))], certificate["terms"])
    steps = [Step(r"Write each $\lfloor a \rfloor$ as $a - r_k$, with $0 \le r_k < 1$.")] * bool(
        floors
    )
    for place, proof in enumerate(certificate["proofs"]):
        subject = "The right side less the left"
        if len(certificate["proofs"]) > 1:
            subject = f"In inequality {place + 1}, the larger side less the smaller"
        steps += writer.of(proof, subject, False)
    return steps


class _Writer:
    def __init__(self, names: Sequence[str], records: Any) -> None:
        self.names, self.table = names, Terms(len(names))
        self.given = read_terms(self.table, records)

    def said(self, before: str, g: int, after: str = "", stop: str = ".") -> Words:
        return lambda width: f"{before} {formula(self.text(self.given[g], width) + after, stop)}"

    def of(self, steps: Sequence[Any], subject: str, strict: bool) -> Iterator[Step]:
        """Tell why a quantity, which a sentence may begin with as `subject`, has its sign."""
        sign = "positive" if strict else "not negative"
        for step in steps:
            match step:
                case ["have", g, is_strict, inner] if not _is_evident(inner):
                    fact = " > 0" if is_strict else r" \ge 0"
                    reasons = list(self.of(inner, "This", is_strict))
                    yield Step(
                        self.said("We have", g, fact), self.said("We first show", g, fact), reasons
                    )
                case ["known", name, *_, h]:
                    yield Step(self.said(_KNOWN[name], h, r" \ge 0"))
                case ["same", g]:
                    yield Step(self.said(f"{subject} equals", g))
                    subject = "This"
                    if (
                        self.table.nodes[self.given[g]].op == "const"
                        or self.text(self.given[g], 1) == "0"
                    ):
                        return
                case ["equal", x, g, *_]:
                    yield Step(self.said(f"Here ${self.names[x]}$ is", g))
                case ["invert", x]:
                    yield Step(f"Replace ${self.names[x]}$ by its reciprocal.")
                case ["log" | "square" as rule, *_]:
                    kind = "logarithms" if rule == "log" else "squares"
                    yield Step(f"Put terms on both sides, and compare their {kind}.")
                    subject = "The difference"
                case ["zero"]:
                    yield Step(f"{subject} is zero.")
                case ["boxes", tree, _]:
                    yield Step(_boxes(tree.split(), subject, sign))
                case ["cases", g, above, below]:
                    for test, inner in ((" > 0", above), (r" \le 0", below)):
                        yield self._case(self.said("Let", g, test), inner, subject, strict)
                case ["whole", x, k, below, above]:
                    for test, inner in ((rf"\le {k}", below), (rf"\ge {k + 1}", above)):
                        yield self._case(f"Let ${self.names[x]} {test}$.", inner, subject, strict)
                case ["mean", x, g, direction, moves, _, start, slope]:
                    yield self._mean(
                        x, g, direction, start, slope, strict and moves, strict and not moves
                    )

    def _case(self, opening: Words, steps: Any, subject: str, strict: bool) -> Step:
        def brief(width: int) -> str:
            return (
                f"{opening if isinstance(opening, str) else opening(width)} Then the claim holds."
            )

        subject = "The expression" if subject == "This" else subject
        return Step(brief, opening, list(self.of(steps, subject, strict)))

    def _mean(
        self, x: int, g: int, direction: int, start: Any, slope: Any, rises: bool, is_above: bool
    ) -> Step:
        name, way = self.names[x], "rises" if direction > 0 else "falls"
        derivative = f"{'Its' if direction > 0 else 'Minus its'} derivative in ${name}$"
        reasons = [*self.of(start, "There it", is_above), *self.of(slope, derivative, rises)]
        return Step(
            self.said(f"By its derivative, it does not decrease as ${name}$ {way} from", g),
            self.said(f"Let ${name}$ {way[:-1]} from", g),
            reasons,
            "The mean value theorem gives the claim.",
        )

    def text(self, place: int, width: int) -> str:
        op, args, _ = self.table.nodes[place]
        terms = [
            self._product(each, width) for each in (args[: width + 1] if op == "add" else [place])
        ]
        return joined(sorted(terms, key=lambda term: term[0]), width)

    def _product(self, place: int, width: int) -> tuple[bool, str]:
        op, args, _ = self.table.nodes[place]
        scale, above, below = (
            Fraction(1),
            list[tuple[int, Fraction]](),
            list[tuple[int, Fraction]](),
        )
        for part in args if op == "mul" else [place]:
            kind, inner, value = self.table.nodes[part]
            if kind == "const" and value is not None:
                scale *= value
            elif kind == "pow" and value is not None:
                (above if value > 0 else below).append((inner[0], abs(value)))
            else:
                above.append((part, Fraction(1)))

        def side(whole: int, factors: Sequence[tuple[int, Fraction]], is_alone: bool) -> str:
            if is_alone and whole == 1 and [k for _, k in factors] == [1]:
                return self.text(factors[0][0], width)
            texts = [self._factor(base, power, max(2, width // 2)) for base, power in factors]
            return r"\, ".join([str(whole)] * (whole != 1 or not texts) + texts)

        is_quotient = bool(below) or scale.denominator > 1
        top = side(abs(scale.numerator), above, is_quotient)
        return (
            scale < 0,
            rf"\frac{{{top}}}{{{side(scale.denominator, below, True)}}}" if is_quotient else top,
        )

    def _factor(self, place: int, power: Fraction, width: int) -> str:
        op, args, value = self.table.nodes[place]
        if power == Fraction(1, 2):
            return rf"\sqrt{{{self.text(place, width)}}}"
        if op in ("var", "pi"):
            base = self.names[place] if op == "var" else r"\pi"
            base = f"({base})" if "^" in base and power != 1 else base
        elif op in _FUNCTIONS:
            base = f"{_FUNCTIONS[op]}({f'{value}, ' * (op == 'zeta')}{self.text(args[0], width)})"
        else:
            base = rf"\left({self.text(place, width)}\right)"
        return base + f"^{{{power}}}" * (power != 1)


def _is_evident(steps: Sequence[Any]) -> bool:
    return list(steps) == _EVIDENT


def _boxes(tree: Sequence[str], subject: str, sign: str) -> str:
    leaves = [each for each in tree if ":" not in each]
    if set(leaves) == {"e"}:
        return "No point meets the hypotheses of this case."
    if leaves == ["n"]:
        return f"{subject} is {sign}, by the bounds on its parts."
    count = f"{len(leaves)} boxes that cover the range" if leaves[1:] else "the whole range"
    means = "interval arithmetic" + " and the mean value theorem" * ("m" in leaves)
    return f"{subject} is {sign}, by {means} on {count}."
