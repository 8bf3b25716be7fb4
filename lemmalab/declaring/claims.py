"""Claims, checks, and the options that `@check` sets."""

import inspect
import math
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

import numpy as np

from lemmalab.declaring.bounds import BOUND_IN_TEXT, Expression, evaluate, expressions
from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.figures import Figure
from lemmalab.statements.statement import Statement

MAX_EFFORT = 1000

Role = Literal["printed", "reconstructed", "step", "repair", "sharper", "control"]
Verdict = Literal["holds", "refuted", "doubted", "inconclusive", "unread", "skipped", "error"]
Finding = Literal[
    "false", "missing-assumption", "vacuous", "misleading", "step", "typo", "literal", "loose"
]
Covers = Literal["whole", "case"]
_CHOICES = {
    "role": get_args(Role),
    "covers": (*get_args(Covers), None),
    "finding": (*get_args(Finding), None),
    "expected": (*get_args(Verdict), None),
}


def _require_strings(name: str, texts: object) -> None:
    if not (isinstance(texts, tuple | list) and all(isinstance(text, str) for text in texts)):
        raise TypeError(f'{name} must be a tuple of strings, like ("...",), got {texts!r}')


@dataclass(frozen=True, kw_only=True)
class Claim:
    r"""A statement of a paper. Its texts may hold LaTeX between dollar signs.

    statement: `\bound{name}` in its mathematics stands for that bound's formula.
    uses: the ids of the claims that its proof uses; `"id#part"` names one part of a claim.
    part_uses: for a part of this claim, what its proof alone uses besides.
    unchecked: what it says that no check covers.
    assumed: the steps of its proof that are taken on trust. With any, it is never `proved`.
    main: it is one of the results that the paper is about.
    bounds: SymPy expressions by name, which checks evaluate with `bound`.
    lower_bounds: the names of those bounds that claim more when they are larger.
    sharper: for a bound that can be improved, the best form that is known to pass.
    repaired: for a bound that is false, a corrected form, from which `--strengthen` starts.
    regimes: for a bound, the range of its variables in which its checks speak for it, in words.
    """

    id: str
    title: str
    statement: str
    assumptions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    part_uses: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    unchecked: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    main: bool = False
    bounds: Mapping[str, Expression] = field(default_factory=dict, hash=False)
    lower_bounds: tuple[str, ...] = ()
    sharper: Mapping[str, Expression] = field(default_factory=dict, hash=False)
    repaired: Mapping[str, Expression] = field(default_factory=dict, hash=False)
    regimes: Mapping[str, str] = field(default_factory=dict, hash=False)
    module: str = field(init=False, compare=False, repr=False)
    path: Path = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name in ("id", "title", "statement"):
            if not isinstance(text := getattr(self, name), str):
                raise TypeError(f"{name} must be a string, got {text!r}")
        for name in ("assumptions", "uses", "unchecked", "assumed", "lower_bounds"):
            _require_strings(name, getattr(self, name))
        for name in ("part_uses", "regimes"):
            if not isinstance(given := getattr(self, name), Mapping):
                raise TypeError(f"{name} must be a dictionary, got {given!r}")
        for part, uses in self.part_uses.items():
            _require_strings(f"part_uses[{part!r}]", uses)
        for name in ("bounds", "sharper", "repaired"):
            object.__setattr__(self, name, expressions(name, getattr(self, name)))
        named = (*self.lower_bounds, *self.sharper, *self.repaired, *self.regimes)
        for name in (*named, *BOUND_IN_TEXT.findall(self.statement)):
            self._formula(name)
        author = sys._getframe(2)  # past the generated __init__
        object.__setattr__(self, "module", author.f_globals.get("__name__", ""))
        object.__setattr__(self, "path", Path(author.f_code.co_filename))

    @property
    def is_reference(self) -> bool:
        """Whether it only names a claim that a LaTeX source states."""
        return self.title == self.id and not self.statement

    def bound(self, name: str, /, **values: Any) -> Any:
        """Evaluate a bound, or what `--bound` or `--strengthen` has put in its place.

        Values are numbers or arrays; fractions and `flint.arb` balls give an exact result. Pass
        every variable of the claim that applies, since another formula may need it. Do not cache
        the result from one check to the next.
        """
        return evaluate((self.id, name), self._formula(name), values)

    def as_written(self, name: str, /, **values: Any) -> Any:
        """Evaluate a bound as declared, whatever `--bound` or `--strengthen` puts in its place.

        This is for a step of a proof or a remark on the formula. Those may fail for another bound
        that is true, and would then be false witnesses against it.
        """
        return evaluate((self.id, name), self._formula(name), values, False)

    def sharper_bound(self, name: str, /, **values: Any) -> Any:
        """Evaluate the sharper form of a bound, which nothing replaces."""
        if name not in self.sharper:
            raise ValueError(f"{self.id} has no sharper form of a bound {name!r}")
        return evaluate((self.id, name), self.sharper[name], values, False)

    def _formula(self, name: str) -> Expression:
        if name not in self.bounds:
            known = ", ".join(self.bounds) or "none"
            raise ValueError(f"{self.id} has no bound {name!r}; it has {known}")
        return self.bounds[name]


@dataclass(frozen=True)
class Outcome:
    """A computed verdict, why it was reached, and the numbers behind it, all fit for JSON.

    proof: `method`, `scope`, `complete` and `certificate`, once the checker has accepted them.
    bounds: for each bound that the check evaluated, as `"claim id#name"`, a sample of the points.
    reading, assumed: of a link in LaTeX, what was checked, and the premises that it took.
    """

    verdict: Verdict
    reason: str
    evidence: dict[str, Any] = field(default_factory=dict)
    proof: dict[str, Any] | None = None
    bounds: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    reading: str = ""
    assumed: list[str] = field(default_factory=list)


class Skipped(Exception):
    """Raise this inside a check that cannot run here. The message says why, and what to do."""


Plan = Generator[list[Task], list[Any], Outcome]
"""Yields batches of tasks, is sent their results in order, and returns the outcome."""


class Method(Protocol):
    """How one kind of check reaches its verdict."""

    @property
    def kind(self) -> str: ...

    def plan(self, check: "Check", context: Context) -> Plan:
        """Decide what to compute next. This is cheap, and runs where the results are gathered."""

    def work(self, check: "Check", context: Context, task: Task) -> Any:
        """Compute one task. This may run in any process."""


@dataclass(frozen=True)
class Options:
    """What `@check` sets; see there."""

    claim: Claim | None = None
    name: str | None = None
    role: Role = "printed"
    part: str | None = None
    covers: Covers | None = None
    finding: Finding | None = None
    summary: str = ""
    repair: str = ""
    argument: str = ""
    assumed: tuple[str, ...] = ()
    expected: Verdict | None = None
    requires: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    steps: Callable[..., Any] | None = None
    strict: bool = False
    tolerance: float | None = None
    effort: float = 1.0
    costly: bool = False
    figures: Callable[[np.random.Generator], Sequence[Figure]] | None = None


@dataclass(frozen=True, eq=False)
class _Fields:
    function: Callable[..., Any]
    method: Method
    options: Options = field(default_factory=Options)
    statement: Statement | None = None

    def __post_init__(self) -> None:
        if not inspect.isfunction(getattr(self.function, "__func__", self.function)):
            raise TypeError("a check is declared on a plain function, with @check on top")


class Check(_Fields):
    """A function, the method that judges it, and its options. Calling it calls the function.

    `statement` is set where the function was made from one, whose domain may then be wider than
    the spaces that are searched.

    pytest marks only what has a name and takes an attribute, which a frozen class itself does not.
    """

    @property
    def __name__(self) -> str:
        return self.function.__name__

    @property
    def pytestmark(self) -> list[Any]:
        return getattr(self.function, "pytestmark", [])

    @pytestmark.setter
    def pytestmark(self, marks: list[Any]) -> None:
        vars(self.function)["pytestmark"] = marks

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @property
    def as_read(self) -> "Check":
        """Itself, or for a check from `from_latex` the one that its text is read as."""
        read = getattr(self.method, "read", None)
        return read(self) if read else self

    @property
    def domain(self) -> Domain:
        """Its variables, if it is of a kind that has spaces."""
        return self.method.domain  # type: ignore[attr-defined]

    @property
    def location(self) -> tuple[Path, int]:
        code = inspect.unwrap(self.function).__code__
        return Path(code.co_filename), code.co_firstlineno

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def claim(self) -> Claim:
        """The claim given to `@check`, or else one made from the function itself."""
        name = self.function.__name__
        return self.options.claim or Claim(
            id=f"{self.location[0].stem}/{name}",
            title=name.replace("_", " "),
            statement=self.description,
            assumptions=tuple(self.options.requires),
        )

    @property
    def id(self) -> str:
        own = self.function.__name__.replace("_", "-") if self.options.claim else self.method.kind
        return f"{self.claim.id}/{self.options.name or own}"

    @property
    def expected(self) -> Verdict:
        return self.options.expected or ("refuted" if self.options.role == "control" else "holds")

    def expected_beside(self, verdict: Verdict) -> Verdict:
        """A control that names no verdict is rejected by a doubt as well as by a refutation."""
        is_open = self.options.role == "control" and self.options.expected is None
        return verdict if is_open and verdict == "doubted" else self.expected


def check(
    *,
    claim: Claim | str | None = None,
    name: str | None = None,
    role: Role = "printed",
    part: str | None = None,
    covers: Covers | None = None,
    finding: Finding | None = None,
    summary: str = "",
    repair: str = "",
    argument: str = "",
    assumed: tuple[str, ...] = (),
    expected: Verdict | None = None,
    requires: Mapping[str, Callable[..., Any]] | None = None,
    steps: Callable[..., Any] | None = None,
    strict: bool = False,
    tolerance: float | None = None,
    effort: float = 1.0,
    costly: bool = False,
    figures: Callable[[np.random.Generator], Sequence[Figure]] | None = None,
) -> Callable[[Check], Check]:
    """Set the options of the check declared beneath.

    claim: the statement that is checked; by default the function is a claim of its own. An id
        such as "paper/lem:young" names a claim of a LaTeX source that is verified with it.
    name: the last part of the check's id.
    role, finding: what the check is for, and what it shows about the paper.
    part: the part of the statement that it is about, such as "lower bound".
    covers: "case" if it is a special case, so that a proof of it never proves the part; "whole"
        if it is all of that part. Of a typed statement that proves the part, and of a function it
        is taken on trust. By default a part is proved when all its checks are.
    summary, repair: the finding and its repair, in a sentence each.
    argument: a written proof of what it checks, for the report. No machine checks this text.
    assumed: the steps in words that lead from this check to the statement, a sentence each.
    expected: the verdict on record. It plays no part in computing the verdict.
    requires: named preconditions of a check that has spaces, each a predicate that takes any
        of the variables by name.
    steps: takes any of the variables by name, and lists what a proof goes through: pairs
        `(lhs, rhs)`, and pairs of another check and a dictionary of values for its variables.
    strict: an inequality claims `lhs < rhs`, so that equal sides refute it.
    tolerance: relative to the sides, or a rate's band (default 0.05). By default an inequality has
        none where exact arithmetic decides, and 1e-9 elsewhere.
    effort: multiplies the number of instances that a search evaluates.
    costly: skip the check in the quick profile.
    figures: computes figures for the report from a random generator.
    """
    given = dict(locals())  # the arguments, which are the fields of `Options`
    for option, allowed in _CHOICES.items():
        if given[option] not in allowed:
            raise ValueError(f"{option} must be one of {allowed}, got {given[option]!r}")
    for option in ("name", "part", "summary", "repair", "argument"):
        if not isinstance(given[option], str | None):
            raise TypeError(f"{option} must be a string, got {given[option]!r}")
    _require_strings("assumed", assumed)
    if isinstance(claim, str):
        claim = Claim(id=claim, title=claim, statement="")
    if claim is not None and not isinstance(claim, Claim):
        raise TypeError(f"claim must be a Claim or its id, got {claim!r}")
    if not (steps is None or callable(steps)):
        raise TypeError(f"steps must be a function that returns pairs of sides, got {steps!r}")
    if not isinstance(strict, bool):
        raise TypeError(f"strict must be True or False, got {strict!r}")
    if role == "control" and finding:
        raise ValueError("a control is false on purpose, so it cannot carry a finding")
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 <= tolerance < math.inf):
        raise ValueError(f"tolerance must be a finite number, not negative; got {tolerance!r}")
    if not (isinstance(effort, Real) and 0 < effort <= MAX_EFFORT):
        raise ValueError(f"effort must be positive and at most {MAX_EFFORT}, got {effort!r}")
    requires = requires or {}
    if not isinstance(requires, Mapping) or not all(
        isinstance(label, str) and callable(predicate) for label, predicate in requires.items()
    ):
        raise TypeError('requires must map names to predicates: {"positive": lambda x: x > 0}')
    given.update(claim=claim, requires=requires, assumed=tuple(assumed))
    options = Options(**given | {"argument": inspect.cleandoc(argument)})

    def configure(declared: Check) -> Check:
        if not isinstance(declared, Check):
            raise TypeError("@check goes above the decorator of its kind, such as @inequality")
        if requires and not hasattr(declared.method, "domain"):
            raise ValueError(
                "only a kind that has spaces, such as an inequality, takes preconditions"
            )
        if strict and declared.method.kind != "inequality":
            raise ValueError("only an inequality can be strict")
        return replace(declared, options=options)

    return configure


def regressed(verdict: str, expected: str, profile: str) -> bool:
    """Say whether a verdict departs from the one on record."""
    excused = verdict in ("skipped", "unread") or (verdict == "inconclusive" and profile == "quick")
    return verdict != expected and not excused


def by_name(function: Callable[..., Any]) -> Callable[[Mapping[str, Any]], Any]:
    """Wrap `function` so that it picks the arguments that it names from a mapping."""
    parameters = inspect.signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return lambda values: function(**values)
    return lambda values: function(**{name: values[name] for name in parameters if name in values})
