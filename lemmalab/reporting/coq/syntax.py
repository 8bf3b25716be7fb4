"""Terms as Coq writes them. A user's text gets into a file only through `identifiers` and `remark`.

Beside the operations of statements there are "raise" (to a whole power), "root" (of an order),
"power" (any other), and "inv", the reciprocal that proofs use.

The folder library/ holds definitions and lemmas, in the order of its files' names. An exported
file copies the paragraphs that define a name which it uses, and no others.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from lemmalab.statements.terms import Term, const

MAX_TERM = 200_000
ZERO, ONE = const(0), const(1)
POLYNOMIAL = ("const", "add", "sub", "neg", "mul", "raise")
FUNCTIONS = {
    **{name: name for name in ("exp", "sin", "cos", "tan", "asin", "acos", "atan", "inv")},
    **{name: name for name in ("sinh", "cosh", "tanh", "floor", "power")},
    **{"log": "ln", "abs": "Rabs", "max": "Rmax", "min": "Rmin", "where": "choose", "pi": "PI"},
    **{"add": "Rplus", "sub": "Rminus", "mul": "Rmult", "div": "Rdiv", "neg": "Ropp"},
}
_INFIX = {"add": ("+", 50), "sub": ("-", 50), "mul": ("*", 40), "div": ("/", 40)}
_KEYWORDS = (
    "as at by cofix else end exists exists2 fix for forall fun if IF in is let match mod of "
    "return then using where with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter "
    "Prop Set SProp Theorem Type Variable R nat sqrt INR True False"
)
_DEFINED = re.compile(r"\b(?:Definition|Lemma|Fixpoint|Inductive|Notation|Ltac) (\w+)")
_PROOFS = re.compile(
    r"\b(Lemma|Ltac|inv|slope|steady|rise|entrywise|reduced|row_added|solvable|headed)\b"
)


class Unexportable(Exception):
    """The message says why a proof cannot be written in Coq."""


def make(op: str, *args: Term, value: int | None = None) -> Term:
    return Term(op, args, value)


def raised(base: Term, exponent: Fraction | int) -> Term:
    """Write a rational power with a root, a quotient and a whole power."""
    top, bottom = exponent.numerator, exponent.denominator
    base = base if bottom == 1 else make("root", base, value=bottom)
    base = base if top >= 0 else make("div", ONE, base)
    return base if abs(top) == 1 else make("raise", base, value=abs(top))


def is_polynomial(term: Term) -> bool:
    """Say whether `ring` or `field` can see through the outermost operation."""
    is_ratio = term.op == "div" and term.args[1].op == "const" and term.args[1].value
    return term.op in POLYNOMIAL or bool(is_ratio)


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    @cache
    def visit(part: Term) -> Term:
        return values.get(part) or Term(part.op, tuple(map(visit, part.args)), part.value)

    return visit(term)


def function(term: Term) -> str:
    """Return the Coq function that makes the term from its arguments."""
    if term.op == "raise":
        return f"(fun x => x ^ {term.value})"
    if term.op == "root":
        return "sqrt" if term.value == 2 else f"(root {term.value})"
    if term.op not in FUNCTIONS:
        raise Unexportable(f"Coq's libraries have no function {term.op}")
    return FUNCTIONS[term.op]


def text(term: Term, level: int = 100) -> str:
    """Write a term, in parentheses if it binds less tightly than Coq's `level`."""
    written, own = spelt(term, text)
    return written if own <= level else f"({written})"


def spelt(term: Term, text: Callable[[Term, int], str]) -> tuple[str, int]:
    """Write one operation, with its arguments by `text`, and give its level."""
    op, args = term.op, term.args
    if op == "var":
        return term.value, 0
    if op == "const":
        return str(term.value), 50 if term.value < 0 else 40 * (term.value.denominator > 1)
    if op in _INFIX:
        symbol, level = _INFIX[op]
        result = f"{text(args[0], level)} {symbol} {text(args[1], level - 1)}", level
    elif op == "neg":
        # Coq reads "- 3" as a numeral, and not as an operation.
        result = f"- ({args[0].value})" if args[0].op == "const" else f"- {text(args[0], 30)}", 50
    elif op == "raise":
        result = f"{text(args[0], 10)} ^ {term.value}", 30
    else:
        words = [function(term).strip("()"), *(text(each, 0) for each in args)]
        result = " ".join(words), 10 * bool(args)
    if len(result[0]) > MAX_TERM:
        raise Unexportable(f"a formula has more than {MAX_TERM:,} characters when written out")
    return result


def identifiers(names: Iterable[str]) -> list[str]:
    """Return a different plain identifier for each name, and none that hides one of Coq's."""
    taken = {*_KEYWORDS.split(), *FUNCTIONS.values()}
    taken.update(name for each in _library() if each.is_definition for name in each.names)
    found = []
    for name in names:
        word = "_".join(re.findall("[A-Za-z0-9]+", name))[:40]
        word = word if word[:1].isalpha() else f"v{word}"
        while word in taken:
            word += "'"
        taken.add(word)
        found.append(word)
    return found


def remark(words: str) -> str:
    """Make text safe within a comment: it can open or close neither a comment nor a string."""
    return re.sub(r"[^A-Za-z0-9 ,.:;=<>/_+()\[\]{}\\^|'-]", "?", words)


class _Paragraph(NamedTuple):
    """is_definition: a theorem's statement may use it, so the reader must see it."""

    text: str
    names: Sequence[str]
    words: set[str]
    is_definition: bool


@cache
def _library() -> list[_Paragraph]:
    parts = sorted(files(__package__).joinpath("library").iterdir(), key=lambda each: each.name)
    texts = [each.strip() for part in parts for each in part.read_text("utf-8").split("\n\n")]
    return [
        _Paragraph(f"{each}\n\n", _DEFINED.findall(each), words(each), not _PROOFS.search(each))
        for each in texts
    ]


def preamble(body: str) -> tuple[str, str]:
    """Return the definitions and the lemmas of the library that `body` needs, with the imports."""
    used, kept = words(body), list[_Paragraph]()
    for paragraph in reversed(_library()):
        if used.intersection(paragraph.names):
            kept.insert(0, paragraph)
            used |= paragraph.words
    imports = "Require Import Reals Lra Lia.\n"
    imports += "From Interval Require Import Tactic.\n" * ("interval" in used)
    definitions = "".join(each.text for each in kept if each.is_definition)
    lemmas = "".join(each.text for each in kept if not each.is_definition)
    imports += "Unset Lia Cache. Unset Nia Cache. Unset Nra Cache.\n"
    return f"{imports}Open Scope R_scope.\n\n{definitions}", lemmas


def words(source: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_][\w']*", re.sub(r"\(\*.*?\*\)", "", source, flags=re.S)))
