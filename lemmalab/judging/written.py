"""A check whose statement, and the steps of whose proof, are written in LaTeX."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any

import numpy as np

from lemmalab.declaring import bounds, spaces
from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.claims import Check, Options, Outcome, Plan, check
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.stated import formula_of, searched
from lemmalab.evaluating.typeset import latex
from lemmalab.judging.inequalities import Search
from lemmalab.judging.stated import stated
from lemmalab.statements import terms
from lemmalab.statements.statement import Functions, Numbers, Relation, Statement
from lemmalab.statements.terms import Term
from lemmalab.tracing import Use

THEN = " Then "
_FOR_ALL = re.compile(
    r"\$(?P<left>.+) \\le (?![^{]*\})(?P<right>.+)\$"
    r" for all \$(?P<indices>\w(, \w)*) \\le (?P<end>.+)\$"
)
_ONE_INSTANCE = 3e-5
"""An effort so small that a long proof is not mistaken for the first of many slow calls."""

Formulas = tuple[tuple[str, bounds.Expression], ...]


def from_latex(
    text: str,
    *,
    name: str,
    steps: Sequence[str | Check] = (),
    example: Mapping[str, Any] | None = None,
    as_written: bool = False,
    **options: Any,
) -> Check:
    r"""Claim one relation in a paper's words: "Let $x > 0$. Then $\log x \le x - 1$."

    The text is read when the check first runs. `\bound{name}` stands for that bound of the claim,
    whose symbols the text must declare or define. The other options are those of `@check`.

    steps: what a proof goes through. None is taken on trust. Each is one of
        a relation, such as "$a \le b$" or "$a_j \le b_j$ for all $j \le n$";
        a definition for the later steps, such as "Let $a = \|x\|_2$.";
        another check from LaTeX, whose symbols take the meanings that they have here.
    example: values that meet the hypotheses, by their symbols. It takes the place of the search,
        where random draws would never meet them, and shows that a proof is not vacuous.
    as_written: nothing replaces its bounds, as with `Claim.as_written`. This is for a text that
        assumes less than the claim, and so may fail for another bound that is true.
    """
    if not isinstance(text, str) or THEN not in (text := " ".join(text.split())):
        raise ValueError(f'write the statement as "Let ... Then $...$.", got {text!r}')
    if isinstance(steps, str) or not all(
        isinstance(step, str) or isinstance(getattr(step, "method", None), Written)
        for step in steps
    ):
        raise TypeError(f"steps must list texts, and checks from LaTeX; got {steps!r}")
    if "requires" in options or "strict" in options:
        raise TypeError("a statement in LaTeX says its preconditions and its strictness itself")
    declared = Check(_placed(name, text), Written(text, tuple(steps), Options()))
    declared = check(name=name if options.get("claim") else None, **options)(declared)
    for bound in bounds.BOUND_IN_TEXT.findall(text):
        if bound not in declared.claim.bounds:
            raise ValueError(f"{declared.claim.id} has no bound {bound!r}")
    written = Written(text, tuple(steps), declared.options, example, as_written)
    return replace(declared, method=written)


def _in_latex(**values: Any) -> None:
    raise TypeError("a check from LaTeX has no function of its own; see its `as_read`")


def _placed(name: str, text: str) -> FunctionType:
    """A check's name, description and place are those of its function."""
    author = sys._getframe(2)
    code = _in_latex.__code__.replace(
        co_filename=author.f_code.co_filename, co_firstlineno=author.f_lineno
    )
    function = FunctionType(code, author.f_globals, name.replace("-", "_"))
    function.__doc__ = text
    return function


@dataclass(frozen=True, eq=False)
class Written:
    """The method of such a check, which hands all work to the check that its text is read as."""

    text: str
    steps: tuple[str | Check, ...]
    options: Options
    example: Mapping[str, Any] | None = None
    as_written: bool = False

    @property
    def kind(self) -> str:
        try:
            return _read(self, self.formulas(replaceable=False)).method.kind
        except ValueError:  # its run says why
            return "inequality"

    def formulas(self, *, replaceable: bool) -> Formulas:
        claim, names = self.options.claim, dict.fromkeys(bounds.BOUND_IN_TEXT.findall(self.text))
        if not claim:
            return ()
        replaceable = replaceable and not self.as_written
        return tuple(
            (n, bounds.in_force((claim.id, n), claim.bounds[n]) if replaceable else claim.bounds[n])
            for n in names
        )

    def read(self, check: Check, *, replaceable: bool = True) -> Check:
        own = _read(self, self.formulas(replaceable=replaceable))
        name = check.id.removeprefix(f"{check.claim.id}/")
        return replace(own, options=replace(own.options, claim=check.claim, name=name))

    def _function(self) -> Callable[..., Any]:
        """Read the steps and the bounds' symbols too, which a plan does not need."""
        _through(self)
        return _noting(self, self.formulas(replaceable=True))

    def work(self, check: Check, context: Context, task: Task) -> Any:
        own = self.read(check)
        try:
            function = self._function()
        except ValueError as error:
            return _unreadable(error)
        return own.method.work(replace(own, function=function), context, task)

    def plan(self, check: Check, context: Context) -> Plan:
        try:
            own = self.read(check)
            if not isinstance(own.method, Search):  # only a search's task gives an outcome
                self._function()
        except ValueError as error:
            return _unreadable(error)
        outcome = yield from own.method.plan(own, context)
        return replace(outcome, reading=latex(own.statement) if own.statement else "")


def _unreadable(error: ValueError) -> Outcome:
    return Outcome("error", f"Its LaTeX cannot be checked: {error}")


def _setting(text: str, formulas: Formulas) -> str:
    return bounds.filled(text, dict(formulas), "({})").rpartition(THEN)[0]


@lru_cache(maxsize=1024)
def _statement(text: str, formulas: Formulas = ()) -> Statement:
    from lemmalab.reading.paper import read_statement  # it builds a parser

    return read_statement(bounds.filled(text, dict(formulas), "({})"))


def _meaning(setting: str, formula: str) -> Term:
    return _statement(f"{setting}{THEN}$0 = {formula}$.").goal.right


@lru_cache(maxsize=256)
def _read(written: Written, formulas: Formulas) -> Check:
    statement, options = _statement(written.text, formulas), written.options
    own = stated(statement)
    steps = partial(_through, written) if written.steps else None
    requires, strict = own.options.requires, own.options.strict
    own = replace(own, options=replace(options, requires=requires, strict=strict, steps=steps))
    if written.example is not None:
        method = Search(own.method.kind, _only(written.example, statement))
        own = replace(own, method=method, options=replace(own.options, effort=_ONE_INSTANCE))
    return own


def _only(example: Mapping[str, Any], statement: Statement) -> Domain:
    # A statement in numbers alone may be proved over its spaces, which must then be all of it.
    if statement.is_random or searched(statement).is_whole:
        raise ValueError("only a statement about every size takes an example")
    chosen = {}
    for each in statement.variables:
        if each.name not in example:
            raise ValueError(f"the example has no value of ${each.name}$")
        value = np.array(example[each.name], float)
        if list(value.shape) != [example.get(n.value, n.value) for n in each.shape]:
            raise ValueError(f"the example's ${each.name}$ has the wrong shape")
        if not _is_within(value, each.domain):
            raise ValueError(f"the example's ${each.name}$ is outside its range")
        chosen[each.name] = spaces.choice(value if each.shape else example[each.name])
    return Domain(chosen)


def _is_within(value: Any, domain: object) -> bool:
    """An open end is among the preconditions already."""
    if not isinstance(domain, Numbers):
        return False
    is_above = not domain.low or np.all(value >= domain.low.value)
    is_below = not domain.high or np.all(value <= domain.high.value)
    return bool(is_above and is_below and not (domain.whole and np.any(value % 1)))


def _noting(written: Written, formulas: Formulas) -> Callable[..., Any]:
    """Return a function that says at which values it takes each bound, as `Claim.bound` does."""
    function, claim = _read(written, formulas).function, written.options.claim
    if not (claim and (formula := formula_of(function))) or written.as_written:
        return function
    setting = _setting(written.text, formulas)
    noted = {
        (claim.id, name): {
            symbol.name: _meaning(setting, bounds.typeset(symbol))
            for symbol in sorted(new.free_symbols | claim.bounds[name].free_symbols, key=str)
        }
        for name, new in formulas
    }
    return replace(formula, noted=noted).sides


@cache
def _through(written: Written) -> list[Relation | Use]:
    return [*_steps(written)]


def _steps(written: Written) -> Iterator[Relation | Use]:
    formulas = written.formulas(replaceable=False)
    setting = _setting(written.text, formulas)
    statement = _statement(written.text, formulas)
    for step in written.steps:
        if isinstance(step, Check):
            lemma = step.method.read(step, replaceable=False)  # type: ignore[attr-defined]
            yield Use(lemma, _values(lemma.statement, setting, statement))
        elif (step := " ".join(step.split())).startswith("Let "):
            setting += f" {step}"
        elif every := _FOR_ALL.fullmatch(step):
            axes = [(index, every["end"]) for index in every["indices"].split(", ")]
            left, right = (_array(setting, every[side], axes) for side in ("left", "right"))
            yield Relation(left, "<=", right)
        else:
            yield _statement(f"{setting}{THEN}{step}.", formulas).goal


def _values(lemma: Statement, setting: str, statement: Statement) -> dict[str, Term]:
    """What the lemma's variables mean in the setting. Its sizes follow from them."""
    settled = {each.name for each in statement.variables}
    settled |= {name for each in lemma.variables for size in each.shape for name in size.free}
    values = {}
    for each in lemma.variables:
        if each.name in settled or isinstance(each.domain, Functions):
            continue
        defined = re.search(rf"\$({re.escape(each.name)}(?:_j|_\{{(j,k)\}})?) =", setting)
        if not defined:
            raise ValueError(f"${each.name}$, which a cited check needs, is not defined")
        indices = "" if defined[1] == each.name else "jk" if defined[2] else "j"
        axes = [*zip(indices, map(latex, each.shape), strict=False)]
        values[each.name] = _array(setting, defined[1], axes)
    return values


def _array(setting: str, member: str, axes: Sequence[tuple[str, str]]) -> Term:
    """Read a formula for all values of its indices: inside sums, which become the axes."""

    def stacked(total: Term, count: int) -> Term:
        if not count:
            return total
        index, low, high, body = total.args
        return terms.over("stack", index, low, high, stacked(body, count - 1))

    sums = "".join(rf"\sum_{{{index} = 1}}^{{{end}}} " for index, end in axes)
    return stacked(_meaning(setting, f"{sums}({member})"), len(axes))
