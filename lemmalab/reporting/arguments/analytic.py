"""A proof of kernel/boxes in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from lemmalab.kernel.boxes.reading import read_terms
from lemmalab.kernel.boxes.terms import Terms
from lemmalab.kernel.statement import Statement
from lemmalab.reporting.arguments.outline import Detail, formula, joined, length, letters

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
_BY_PARTS = "as the ranges of its parts show."
_ROUTINE = ("assume", "have", "same", "boxes")
_EVIDENT = [["boxes", "n", []]]


def told(
    statement: Statement, certificate: Any, names: Sequence[str], detail: Detail
) -> Iterator[str]:
    floors = sum(node.op == "floor" for node in statement.nodes) * bool(certificate.get("floors"))
    writer = _Writer([*names, *(f"r_{{{k + 1}}}" for k in range(floors))], certificate["terms"])
    if floors:
        yield r"Write each $\lfloor a \rfloor$ as $a - r_k$, with $0 \le r_k < 1$."
    for place, proof in enumerate(certificate["proofs"], start=1):
        subject, which = next(writer.symbols), "the right side less the left"
        if len(certificate["proofs"]) > 1:
            which = f"the larger side less the smaller in inequality {place}"
        yield f"Let ${subject}$ be {which}."
        yield from writer.of(proof, subject, False, detail)


class _Writer:
    def __init__(self, names: Sequence[str], records: Any) -> None:
        self.names, self.table = names, Terms(len(names))
        self.given, self.symbols = read_terms(self.table, records), letters("hgF", names)

    def of(
        self, steps: Sequence[Any], subject: str, strict: bool, detail: Detail, label: str = ""
    ) -> Iterator[str]:
        """Tell why the quantity with the symbol `subject` is positive, or else not negative."""

        def text(g: int) -> str:
            return self.text(self.given[g], detail.width)

        sign = "> 0" if strict else r"\ge 0"
        for place, step in enumerate(steps):
            match step:
                case ["have", g, is_strict, inner] if not _is_evident(inner):
                    fact = text(g) + (" > 0" if is_strict else r" \ge 0")
                    if length(text(g)) <= 2 and all(rule in _ROUTINE for rule, *_ in inner):
                        continue
                    if deeper := detail.deeper():
                        name = next(self.symbols)
                        yield f"We first show that {formula(f'{name} = {fact}', '.')}"
                        yield from self.of(inner, name, is_strict, deeper)
                        yield f"Now return to ${subject}$."
                    else:
                        yield f"One shows that {formula(fact, '.')}"
                case ["known", name, *_, h]:
                    yield f"{_KNOWN[name]} " + formula(text(h) + r" \ge 0", ".")
                case ["same", g]:
                    is_number = self.table.nodes[self.given[g]].op == "const" or text(g) == "0"
                    if not is_number and _is_evident(steps[place + 1 :]):
                        yield f"Then {formula(f'{subject} = {text(g)} {sign}', ',')} {_BY_PARTS}"
                        return
                    yield f"Then {formula(f'{subject} = {text(g)}', '.')}"
                    if is_number:
                        return
                case ["equal", x, g, *_]:
                    yield f"Here {formula(f'{self.names[x]} = {text(g)}', '.')}"
                case ["invert", x]:
                    yield f"Replace ${self.names[x]}$ by its reciprocal."
                case ["log" | "square" as rule, a, b, *_]:
                    shape = r"\log\left({}\right)" if rule == "log" else r"\left({}\right)^{{2}}"
                    name, sides = next(self.symbols), (shape.format(text(each)) for each in (a, b))
                    difference = formula(f"{name} = {' - '.join(sides)}", ".")
                    yield f"So ${subject}$ has the sign of {difference}"
                    subject = name
                case ["zero"]:
                    yield f"Then ${subject} = 0$."
                case ["boxes", tree, _]:
                    yield _boxes(tree.split(), f"${subject} {sign}$")
                case ["cases", g, above, below]:
                    tests = [(f"{text(g)} > 0", above), (rf"{text(g)} \le 0", below)]
                    yield from self._cases(tests, subject, strict, detail, label)
                case ["whole", x, k, below, above]:
                    name = self.names[x]
                    tests = [(rf"{name} \le {k}", below), (rf"{name} \ge {k + 1}", above)]
                    yield from self._cases(tests, subject, strict, detail, label)
                case ["mean", x, g, direction, moves, _, start, slope]:
                    name, place_text = self.names[x], formula(f"{self.names[x]} = {text(g)}")
                    if deeper := detail.deeper():
                        yield f"Start from {place_text}."
                        yield from self.of(start, subject, strict and not moves, deeper)
                        held = f"({subject})" if "partial" in subject else subject
                        derivative = "-" * (direction < 0) + rf"\partial_{{{name}}} {held}"
                        yield f"Next let ${name}$ {'rise' if direction > 0 else 'fall'} from there."
                        yield from self.of(slope, derivative, strict and moves, deeper)
                        yield f"So ${subject} {sign}$, by the mean value theorem."
                    else:
                        way = "rises" if direction > 0 else "falls"
                        yield f"We have ${subject} {sign}$ at {place_text}."
                        yield f"It does not decrease as ${name}$ {way} from there."

    def _cases(
        self,
        tests: Sequence[tuple[str, Any]],
        subject: str,
        strict: bool,
        detail: Detail,
        label: str,
    ) -> Iterator[str]:
        if not (deeper := detail.deeper()):
            yield f"The cases {' and '.join(formula(e) for e, _ in tests)} are settled separately."
            return
        for number, (test, steps) in enumerate(tests, start=1):
            yield f"Case {label}{number}: {formula(test, '.')}"
            yield from self.of(steps, subject, strict, deeper, f"{label}{number}.")

    def text(self, place: int, width: int) -> str:
        op, args, _ = self.table.nodes[place]
        terms = [
            self._product(each, width) for each in (args[: width + 1] if op == "add" else [place])
        ]
        return joined(sorted(terms, key=lambda term: term[0]), width)

    def _product(self, place: int, width: int) -> tuple[bool, str]:
        op, args, _ = self.table.nodes[place]
        scale = Fraction(1)
        above, below = list[tuple[int, Fraction]](), list[tuple[int, Fraction]]()
        for part in args if op == "mul" else [place]:
            kind, inner, value = self.table.nodes[part]
            if kind == "const" and value is not None:
                scale *= value
            elif kind == "pow" and value is not None:
                (above if value > 0 else below).append((inner[0], abs(value)))
            else:
                above.append((part, Fraction(1)))

        above.sort(key=lambda factor: self.table.nodes[factor[0]].op not in ("var", "pi"))

        def side(whole: int, factors: Sequence[tuple[int, Fraction]], is_alone: bool) -> str:
            if is_alone and whole == 1 and [k for _, k in factors] == [1]:
                return self.text(factors[0][0], width)
            texts = [self._factor(base, power, max(2, width // 2)) for base, power in factors]
            return r"\, ".join([str(whole)] * (whole != 1 or not texts) + texts)

        is_quotient = bool(below) or scale.denominator > 1
        top = side(abs(scale.numerator), above, is_quotient)
        if not is_quotient:
            return scale < 0, top
        return scale < 0, rf"\frac{{{top}}}{{{side(scale.denominator, below, True)}}}"

    def _factor(self, place: int, power: Fraction, width: int) -> str:
        op, args, value = self.table.nodes[place]
        if power == Fraction(1, 2):
            return rf"\sqrt{{{self.text(place, width)}}}"
        if op in ("var", "pi"):
            base = self.names[place] if op == "var" else r"\pi"
            base = f"({base})" if "^" in base and power != 1 else base
        elif op in _FUNCTIONS:
            inside = f"{value}, " * (op == "zeta") + self.text(args[0], width)
            base = rf"{_FUNCTIONS[op]}\left({inside}\right)"
        else:
            base = rf"\left({self.text(place, width)}\right)"
        return base + f"^{{{power}}}" * (power != 1)


def _is_evident(steps: Sequence[Any]) -> bool:
    return list(steps) == _EVIDENT


def _boxes(tree: Sequence[str], claim: str) -> str:
    leaves = [each for each in tree if ":" not in each]
    if set(leaves) == {"e"}:
        return "No point meets the hypotheses of this case."
    if leaves == ["n"]:
        return f"So {claim}, {_BY_PARTS}"
    count = f"{len(leaves)} boxes that cover the range" if leaves[1:] else "the whole range"
    means = "interval arithmetic" + " and the mean value theorem" * ("m" in leaves)
    return f"On {count}, {means} give{'s' * ('m' not in leaves)} {claim}."
