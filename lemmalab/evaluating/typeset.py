"""A term or a statement as LaTeX, with every bracket that its meaning needs."""

import re
from fractions import Fraction

from lemmalab.statements.statement import (
    Constant,
    Functions,
    Hypothesis,
    Law,
    Minimises,
    Norms,
    Numbers,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import Shape, Term

SUM, PRODUCT, POWER, ATOM = range(4)
"""How tightly a formula holds together, from the loosest."""

_RELATIONS = {"<=": r"\le", "<": "<", "==": "=", "!=": r"\ne", "<<": r"\preceq"}
_BINDERS = {"sum": r"\sum", "product": r"\prod", "maximum": r"\max", "minimum": r"\min"}
_ENCLOSED = {
    "abs": r"\left|@\right|",
    "floor": r"\left\lfloor @\right\rfloor",
    "ceil": r"\left\lceil @\right\rceil",
    "sqrt": r"\sqrt{@}",
    "frobenius": r"\left\|@\right\|_{F}",
    "operator": r"\left\|@\right\|_{\mathrm{op}}",
    "nuclear": r"\left\|@\right\|_{*}",
    "mean": r"\mathbb{E}\left[@\right]",
    "identity": r"I_{@}",
    "min": r"\min\left\{@, @\right\}",
    "max": r"\max\left\{@, @\right\}",
    "binomial": r"\binom{@}{@}",
    "log1p": r"\log\left(1 + @\right)",
    "expm1": r"\left(\exp\left(@\right) - 1\right)",
    "where": r"\left(\text{if } @ > 0 \text{ then } @ \text{ else } @\right)",
    "pi": r"\pi",
    "infinity": r"\infty",
}
_NAMED = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "det": r"\det"},
    **{"gamma": r"\Gamma", "lgamma": r"\log\Gamma", "digamma": r"\psi"},
    **{"eigmax": r"\lambda_{\max}", "eigmin": r"\lambda_{\min}", "trace": r"\operatorname{tr}"},
}
_SUFFIXES = {"transpose": r"^{\top}", "inverse": "^{-1}", "root": "^{1/2}", "factorial": "!"}


def latex(subject: Term | Hypothesis | Statement) -> str:
    """A statement reads: its goal, for all its variables in their domains, given its hypotheses."""
    if isinstance(subject, Term):
        return _formula(subject)[0]
    if isinstance(subject, Minimises):
        objective = _name(subject.function)
        if subject.weights:
            objective = rf"\sum_{{k}} {_held(subject.weights, ATOM)}_{{k}} \, {objective}_{{k}}"
        return rf"{latex(subject.point)} \in \operatorname{{argmin}} {objective}"
    if not isinstance(subject, Statement):
        return f"{latex(subject.left)} {_RELATIONS[subject.op]} {latex(subject.right)}"
    unnamed = [each for each in subject.variables if isinstance(each.domain, Constant)]
    clauses = {
        "for some": [f"{_name(each.name)} > 0" for each in unnamed],
        "and all" if unnamed else "for all": [
            _declared(each) for each in subject.variables if each not in unnamed
        ],
        "with": [latex(each) for each in subject.hypotheses],
    }
    said = [rf"\text{{{lead} }} " + r",\; ".join(each) for lead, each in clauses.items() if each]
    return r" \quad ".join([latex(subject.goal), *said])


def _name(name: str) -> str:
    """A name from Python, such as `step_size`, would be set as a product with a subscript."""
    if re.fullmatch(r"[A-Za-z]{2}\w*", name):
        return r"\textit{" + name.replace("_", " ") + "}"
    return name


def _held(term: Term, level: int) -> str:
    text, own = _formula(term)
    return text if own >= level else rf"\left({text}\right)"


def _formula(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "const":
        return _number(term.value)
    if op == "var":
        return _name(term.value), POWER if "^" in term.value or "'" in term.value else ATOM
    if op == "log1p":
        return _ENCLOSED[op].replace("@", _held(args[0], PRODUCT)), POWER
    if op in _ENCLOSED:
        pieces = zip(_ENCLOSED[op].split("@"), [*map(latex, args), ""], strict=True)
        return "".join(piece + inner for piece, inner in pieces), POWER if op == "sqrt" else ATOM
    if op in _SUFFIXES:
        return _held(args[0], ATOM) + _SUFFIXES[op], POWER
    if op in (*_BINDERS, "stack", "integral"):
        return _bound(term)
    match op, args:
        case "add", (left, right):
            return f"{_before(left)} + {_after(right, SUM)}", SUM
        case "sub", (left, right):
            return f"{_before(left)} - {_after(right, PRODUCT)}", SUM
        case "neg", (inner,):
            return f"-{_held(inner, PRODUCT)}", SUM
        case "mul", (left, right):
            left, right = (right, left) if right.op == "const" != left.op else (left, right)
            first, second = _held(left, PRODUCT), _held(right, PRODUCT)
            sign = r"\odot" if left.shape and right.shape else r"\,"
            is_numeric = second[0].isdigit() or second.startswith(r"\frac")
            return " ".join([first, r"\cdot" if is_numeric else sign, second]), PRODUCT
        case "div", (top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", POWER
        case "pow", (base, exponent):
            return f"{_held(base, ATOM)}^{{{latex(exponent)}}}", POWER
        case "entry", (array, index):
            is_bare = array.op == "var" and "_" not in array.value
            name = latex(array) if is_bare else rf"\left({latex(array)}\right)"
            return f"{name}_{{{latex(index)}}}", POWER if is_bare and "^" in name else ATOM
        case "dot", (left, right) if not term.shape:
            return rf"\left\langle {latex(left)}, {latex(right)}\right\rangle", ATOM
        case "dot", (left, right) if len(left.shape) == 1:
            return rf"{_held(right, ATOM)}^{{\top}} {_held(left, POWER)}", PRODUCT
        case "dot", (left, right):
            return f"{_held(left, PRODUCT)} {_held(right, POWER)}", PRODUCT
        case "outer", (left, right):
            return rf"{_held(left, PRODUCT)} {_held(right, ATOM)}^{{\top}}", PRODUCT
        case "norm", (vector, *order):
            kind = latex(order[0]) if order else r"\infty"
            return rf"\left\|{latex(vector)}\right\|_{{{kind}}}", ATOM
        case "chance", (left, right):
            event = f"{latex(left)} {_RELATIONS[term.value]} {latex(right)}"
            return rf"\mathbb{{P}}\left({event}\right)", ATOM
    if op == "call" and term.value.startswith(r"\|\cdot\|"):
        return term.value.replace(r"\cdot", f" {latex(args[0])}", 1), ATOM
    if op in ("call", "gradient"):
        head = r"\nabla " * (op == "gradient") + _name(term.value)
        head, args = head + "".join(f"_{{{latex(k)}}}" for k in args[1:]), args[:1]
    else:
        head = _NAMED.get(op) or rf"\operatorname{{{getattr(term.value, '__name__', op)}}}"
    return rf"{head}\left({', '.join(map(latex, args))}\right)", POWER


def _before(term: Term) -> str:
    """What follows an indexed sum must not seem to be inside it."""
    return _held(term, PRODUCT) if term.op in _BINDERS else latex(term)


def _after(term: Term, level: int) -> str:
    text, own = _formula(term)
    level = PRODUCT if text.startswith("-") or term.op in _BINDERS else level
    return text if own >= level else rf"\left({text}\right)"


def _number(value: Fraction) -> tuple[str, int]:
    if value < 0:
        return f"-{_number(-value)[0]}", SUM
    if value.denominator == 1:
        return str(value), ATOM
    return rf"\frac{{{value.numerator}}}{{{value.denominator}}}", POWER


def _bound(term: Term) -> tuple[str, int]:
    index, low, high = map(latex, term.args[:3])
    if term.op == "stack":
        return rf"\left({latex(term.args[3])}\right)_{{{index} = 1}}^{{{high}}}", POWER
    body = _held(term.args[3], PRODUCT)
    if term.op == "integral":
        return rf"\int_{{{low}}}^{{{high}}} {body} \, d{index}", PRODUCT
    if term.op in ("sum", "product"):
        return f"{_BINDERS[term.op]}_{{{index} = {low}}}^{{{high}}} {body}", SUM
    return rf"{_BINDERS[term.op]}_{{{low} \le {index} \le {high}}} {body}", SUM


def _power(shape: Shape) -> str:
    return "^{" + r" \times ".join(map(latex, shape)) + "}" if shape else ""


def _interval(domain: Numbers | Symmetric) -> str:
    low = r"(-\infty" if domain.low is None else "[("[domain.open_low] + latex(domain.low)
    high = r"\infty)" if domain.high is None else latex(domain.high) + "])"[domain.open_high]
    return f"{low}, {high}"


def _declared(variable: Variable) -> str:
    name, domain, power = _name(variable.name), variable.domain, _power(variable.shape)
    if isinstance(domain, Law):
        law = rf"\text{{{domain.name.replace('_', ' ')}}}"
        given = f"({', '.join(map(latex, domain.parameters))})" if domain.parameters else ""
        return rf"{name} \sim {law}{given}{power}"
    if isinstance(domain, Functions):
        if domain.count:
            name = rf"{name}_{{1}}, \dots, {name}_{{{latex(domain.count)}}}"
        return rf"{name} \colon \mathbb{{R}}{power} \to \mathbb{{R}}{_class(domain)}"
    assert isinstance(domain, Numbers | Symmetric)
    is_bounded = domain.low is not None or domain.high is not None
    if isinstance(domain, Symmetric):
        spectrum = rf" \text{{ with eigenvalues in }} {_interval(domain)}" * is_bounded
        return rf"\text{{symmetric }} {name} \in \mathbb{{R}}{power}{spectrum}"
    numbers = r"\mathbb{Z}" if domain.whole else r"\mathbb{R}"
    if is_bounded and domain.whole:
        numbers = rf"{numbers} \cap {_interval(domain)}"
        numbers = rf"\left({numbers}\right)" if power else numbers
    elif is_bounded:
        numbers = _interval(domain)
    return rf"{name} \in {numbers}{power}"


def _class(functions: Functions) -> str:
    if isinstance(functions, Norms):
        return rf"\ \text{{a {'monotone ' * functions.monotone}norm}}"
    words = {
        "strongly convex": functions.modulus,
        "smooth": functions.smoothness,
        "Lipschitz": functions.lipschitz,
    }
    return r"\ \text{differentiable}" * functions.differentiable + "".join(
        r"\ \text{convex}"
        if word == "strongly convex" and (each.op, each.value) == ("const", 0)
        else rf"\ {_held(each, POWER)}\text{{-{word}}}"
        for word, each in words.items()
        if each is not None
    )
