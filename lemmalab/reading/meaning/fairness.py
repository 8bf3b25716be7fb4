"""Why a counterexample to a statement might be no counterexample to the paper."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lemmalab.reading.facts import (
    BY_RANK,
    EVENT,
    EVERYTHING,
    FUNCTIONS,
    LOGARITHM,
    Condition,
    Definition,
    Doubt,
    Force,
    Kind,
    Level,
    Minimiser,
)
from lemmalab.reading.formulas.nodes import Node, latex, names
from lemmalab.reading.meaning import ranks, symbols
from lemmalab.reading.meaning.algebra import ZERO, degree, expanded, linear
from lemmalab.reading.meaning.context import Context, Misread, Obstacle
from lemmalab.statements.statement import (
    Constant,
    Functions,
    Law,
    Numbers,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import INDEXED, Term, walk

_OPERATORS = {"\\mathbb{E}", "\\mathbb{P}", "\\mathbf{E}", "\\mathbf{P}", "\\mathbb{R}"}
_EVENTS = {*"EAG", "\\Omega"}
_OF_OPERATION = {"log": LOGARITHM, **{op: f"*{op}" for op in ("trace", "eigmax", "eigmin")}}
_DOMAINS = {*"XKWCD", "\\Omega", "\\Theta", "dom"}
_TAKING_ANY_VALUE = ("min", "max", "sup", "inf", "prox", "\\mathbb{E}", "\\nabla", "\\int")


def doubts(cx: Context, statement: Statement) -> Iterator[Obstacle]:
    """The words that were not understood, and that name a symbol on which it depends."""
    scope = cx.scope
    defined = {each.head.text for each in _plain_definitions(cx)}
    counts = _counts(statement)
    used = {each.name for each in cx.uses} | counts | symbols.COUNTERS
    kinds = {BY_RANK[min(len(v.shape), 2)] for v in statement.variables if v.name not in counts}
    heads = [h.text for v in statement.variables if (h := cx.origins[v.name].head)]
    is_local = bool(scope.local) and scope.local >= set(heads) - counts
    equations = (h for h in statement.hypotheses if getattr(h, "op", "==") == "==")
    inside = {n for each in equations for side in each.terms for n in side.free}
    tied = cx.core | {h.text for n in inside if n in cx.origins and (h := cx.origins[n].head)}
    ops = {each.op for each in walk(*statement.terms)}
    kinds |= {name for op, name in _OF_OPERATION.items() if op in ops}
    if any(isinstance(each.domain, Functions) for each in statement.variables):
        kinds.add(FUNCTIONS)
    for name in (EVERYTHING, *dict.fromkeys(each.name for each in cx.uses), *sorted(kinds)):
        for doubt in scope.of(Doubt, name):
            if (
                doubt.misleads
                and name not in scope.vouched
                and not (name[0] == "*" and _all_vouched(cx))
            ):
                raise Misread(f"{doubt.phrase} at {doubt.where}")
            if is_local and name == EVERYTHING and not doubt.level:
                continue
            passing = doubt.level == Level.TEXT and not doubt.standing
            # A remark that relates x to symbols which do not occur here leaves x free here.
            is_elsewhere = _is_plain(name) and any(map(_is_plain, doubt.remark - used))
            is_elsewhere = is_elsewhere and len(doubt.remark & used) == 1
            if doubt.remark and (name in _OPERATORS or is_elsewhere):
                continue
            # A later section may give a letter a new meaning in words.
            is_anew = not doubt.old and doubt.reach.alone > Force.NAMES
            is_anew = is_anew and any(e.old for e in cx.unfolded if e.head.text == name in defined)
            if passing and (name in defined or name in counts) and not is_anew:
                continue
            if doubt.inherited and cx.is_step and _is_plain(name) and name not in scope.declared:
                continue
            explained = name in scope.vouched or (
                name[0] == "*" and doubt.level < Level.PROOF and _all_vouched(cx)
            )
            if explained and not doubt.firm:
                continue
            about = "" if name[0] == "*" else f", and may constrain ${name}$"
            subject = next(iter(heads), "x") if name[0] == "*" else name
            is_lasting = doubt.firm or (name[0] == "*" and doubt.level == Level.PROOF)
            hint = "" if is_lasting else f"let ${subject}$ be ..."
            reason = f"{doubt.phrase} at {doubt.where} was not understood{about}"
            redefines = name[0] == "*" and name not in (EVERYTHING, FUNCTIONS, *BY_RANK)
            force = Force.BINDS if is_anew else _force(cx, doubt, heads)
            is_other = name in doubt.iterates and not any(
                u.spans for u in cx.uses if u.name == name
            )
            # The x_i may be the entries of a vector x.
            is_array = name in cx.origins and bool(cx.origins[name].term.shape)
            is_other = is_other and not (is_array and re.search(r"_\{[ij]", doubt.phrase))
            if name in _OPERATORS or is_other or (name == EVERYTHING and is_local):
                force = Force.NAMES
            elif name[0] != "*" and name not in tied:
                force = min(force, Force.BOUNDS)  # only a bound ties it to the link
            yield Obstacle(reason, hint, doubt.firm, not redefines, force, name)
    yield from _undefined(cx, statement)


def _force(cx: Context, doubt: Doubt, heads: list[str]) -> Force:
    """`heads` has the symbol of each variable, so a sequence is there once for each member."""
    is_general = EVERYTHING in doubt.names
    about = doubt.names | doubt.others
    own = [each for each in cx.uses if each.name in about or (is_general and each.spans)]
    # Words that come with a definition only describe it.
    subjects = (each.name for each in own if is_general or each.name in doubt.names)
    is_defined = any(cx.scope.of(Definition, each) for each in subjects)
    reach = doubt.reach
    # How a sequence is generated ties its members together, and a name for numbers does not.
    is_chained = any(each.runs or heads.count(each.name) > 1 for each in own)
    arrays = [o.head.text for o in cx.origins.values() if o.head and o.head.kids and o.term.shape]
    is_chained = is_chained and (not reach.alone or any(arrays.count(e.name) > 1 for e in own))
    is_joint = len({each.name for each in own}) > 1 or is_chained
    forces = [reach.alone, *[reach.jointly] * (is_joint and not is_defined)]
    forces += [reach.averaged] * (cx.averages and reach.averaged > reach.jointly)
    if doubt.within:
        forces += _of_set(cx, doubt.within)
    if doubt.inherited or any(each.head.text in doubt.names for each in _plain_definitions(cx)):
        return min(max(forces), Force.BOUNDS)
    return max(forces)


def _plain_definitions(cx: Context) -> list[Definition]:
    return [each for each in cx.unfolded if not symbols.is_recursive(cx, each)]


def _of_set(cx: Context, name: str) -> Iterator[Force]:
    """Any few points lie in some convex and compact set, so that alone says nothing of them."""
    if name == EVENT:
        events = [each for each in cx.scope.facts if ranks.letter(each) in _EVENTS]
        bodies = [latex(e.body) for each in events for e in cx.scope.of(Definition, each)]
        sets = [each for each in bodies if "\\{" in each]
        yield Force.BOUNDS if sets and all(map(_is_open, sets)) else Force.BINDS
        return
    definitions = [latex(each.body) for each in cx.scope.of(Definition, name)]
    is_described = any("set" in each.traits for each in cx.scope.of(Kind, name))
    is_known = is_described or ranks.letter(name) in _DOMAINS
    if not (all(map(_is_open, definitions)) if definitions else is_known):
        yield Force.BINDS
    yield Force.NAMES if is_described and not definitions else Force.BOUNDS
    for doubt in cx.scope.of(Doubt, name):
        is_joint = any(each.name in doubt.names - {name} for each in cx.uses)
        yield doubt.reach.jointly if is_joint else doubt.reach.alone


def _is_open(body: str) -> bool:
    """Whether a set is given by inequalities alone."""
    rest = body.replace("\\in \\mathbb{R}", "").replace("\\infty", "")
    is_bounded = any(sign in rest for sign in ("\\le", "\\ge", "<", ">"))
    return (
        is_bounded and rest.count("\\{") == 1 and not re.search(r"(?<![ij] )=|\\in |_\{0\}", rest)
    )


def _undefined(cx: Context, statement: Statement) -> Iterator[Obstacle]:
    """A definition that is not put in may give its symbol a special form."""
    for variable in statement.variables:
        if not (head := cx.origins[variable.name].head):
            continue
        for each in cx.scope.of(Definition, head.text):
            is_own = ranks.key(each.head) == ranks.key(head) and each not in cx.unfolded
            if is_own and not (each.soft or each.head.kids or each.arguments):
                is_any = any(word in latex(each.body) for word in _TAKING_ANY_VALUE)
                is_stated = each.level == Level.STATEMENT and not is_any
                reason = f"the definition of ${head.text}$ at {each.where} is not used"
                yield Obstacle(reason, narrows=True, force=Force(1 + is_stated))


def has_sign(cx: Context, name: str) -> bool:
    """A statement that compares a symbol with zero does not leave its sign unsaid."""
    head = cx.origins[name].head
    said = cx.scope.about(head.text) if head and not cx.is_step else ()
    return any(
        (isinstance(each, Condition) and "0" in (each.left.text, each.right.text))
        or (isinstance(each, Doubt) and re.search(r"(>|\\ge) 0\$", each.phrase))
        for each in said
        if each.level
    )


def _all_vouched(cx: Context) -> bool:
    return any(each.name in cx.scope.vouched for each in cx.uses)


def _counts(statement: Statement) -> set[str]:
    """The variables that only give the size of an array or the end of a sum."""
    terms = list(walk(*statement.terms))
    counting = {n for v in statement.variables for size in v.shape for n in size.free}
    counting |= {n for t in terms if t.op in INDEXED for end in t.args[1:3] for n in end.free}
    return counting | {name.rstrip("'") for name in counting}


def _is_plain(name: str) -> bool:
    return len(name) == 1 and name.islower()


def gaps(cx: Context, statement: Statement) -> Iterator[Obstacle]:
    """Signs that the paper relies on something that was not seen at all."""
    return (replace(each, narrows=True, force=Force.NAMES) for each in _gaps(cx, statement))


def _gaps(cx: Context, statement: Statement) -> Iterator[Obstacle]:
    goal, counts = statement.goal, _counts(statement)
    tied = {
        name
        for each in statement.hypotheses
        if each not in cx.needs
        for t in each.terms
        for name in t.free
    }
    if any(re.search(r"\d e - \d", latex(side)) for side in cx.sides):
        yield Obstacle("its $e$ may mark a power of ten", firm=True)
    tied |= {
        name for v in statement.variables for t in v.parameters[len(v.shape) :] for name in t.free
    }
    heads = {v.name: cx.origins[v.name].head for v in statement.variables}
    known = cx.scope.declared | cx.scope.vouched | counts
    undeclared = {
        n for n, h in heads.items() if h and h.text not in known and not _is_described(cx, h)
    }
    for variable in statement.variables:
        name, head = variable.name, cx.origins[variable.name].head
        if isinstance(variable.domain, Constant):
            yield from _of_constant(cx, statement, variable)
        if head is None or isinstance(variable.domain, Constant):
            continue
        hint = f"let ${latex(head)}$ be ..."
        is_local = head.text in cx.scope.declared | cx.scope.vouched
        if name in counts:
            if name in _numbers(statement) and not _is_described(cx, head) and _has_unsized(cx):
                yield Obstacle(f"it is not said what ${name}$ counts", hint)
            continue
        if "random" in cx.traits(head) and not isinstance(variable.domain, Law):
            yield Obstacle(f"the distribution of ${latex(head)}$ is not known", hint)
        if name in undeclared:
            is_third = name == "c" and {"a", "b"} <= heads.keys()
            is_constant = (
                name.partition("_")[0].rstrip("'") in ("C", "c", "K") and not variable.shape
            )
            if (is_constant and not is_third) or (name == "i" and name in _numbers(statement)):
                yield Obstacle(f"${name}$ may be a constant that is not named", hint, firm=True)
            elif not _is_plain(name) and (goal.op != "==" or not name.lstrip("\\").isalpha()):
                yield Obstacle(f"${latex(head)}$ is never declared", hint)
            elif goal.op != "==" and not _is_homogeneous(goal.terms, undeclared):
                yield Obstacle(f"the range of ${name}$ is not given", hint)
        one_sided = (name in goal.left.free) != (name in goal.right.free)
        is_free = name not in tied and not _is_bounded(variable)
        if one_sided and is_free and (not is_local or (cx.is_step and variable.term in goal.terms)):
            yield Obstacle(f"nothing ties ${latex(head)}$ to the other side", hint)
        alone = goal.left.args[0] if goal.left.op == "entry" else goal.left
        is_new = is_free and not any(k.shape is not None or k.traits for k in cx.kinds(head))
        if one_sided and goal.op == "==" and variable.term == alone and is_new:
            yield Obstacle(f"it may be the definition of ${latex(head)}$", hint)
        yield from _of_family(cx, variable, head)
    if (
        cx.is_step
        and goal.op == "=="
        and not (goal.left.free and goal.right.free)
        and statement.variables
    ):
        yield Obstacle("it may be an equation to solve")


def is_loose(cx: Context, statement: Statement) -> bool:
    goal = statement.goal
    tied = {
        name
        for each in statement.hypotheses
        if each not in cx.needs
        for t in each.terms
        for name in t.free
    }
    tied |= {each.value for each in cx.projected}
    unknowns = (name for name in goal.left.free ^ goal.right.free if not cx.origins[name].head)
    return any(name not in tied and name != "C_{0}" and "min" not in name[:7] for name in unknowns)


def _is_homogeneous(sides: tuple[Term, ...], names: set[str]) -> bool:
    """Such an inequality cannot be meant for small or for large values alone."""
    degrees = {degree(side, names) for side in sides if side != ZERO}
    return len(degrees) == 1 and None not in degrees


def _numbers(statement: Statement) -> set[str]:
    arithmetic = ("add", "sub", "mul", "div", "pow", "sqrt", "log")
    return {
        a.value
        for t in walk(*statement.goal.terms)
        if t.op in arithmetic
        for a in t.args
        if a.op == "var"
    }


def _has_unsized(cx: Context) -> bool:
    heads = [each.head for each in cx.origins.values() if each.head and each.term.shape]
    shapes = [ranks.declared(cx.scope, ranks.key(head)) for head in heads if not head.kids]
    return any(shape is None or None in shape for shape in shapes)


def _is_bounded(variable: Variable) -> bool:
    domain = variable.domain
    if isinstance(domain, Numbers | Symmetric):
        return bool(domain.high or (domain.low and domain.low.value))
    return True


def _is_described(cx: Context, head: Node) -> bool:
    kinds = any(each.shape is not None or each.traits for each in cx.kinds(head))
    facts = cx.scope.about(head.text)
    constants = (
        n for each in cx.uses for k in cx.scope.of(Kind, each.name) for _, n in k.parameters
    )
    return (
        kinds
        or any(isinstance(f, Condition | Minimiser) for f in facts)
        or any(head.text in names(n) for n in constants)
    )


def _of_constant(cx: Context, statement: Statement, constant: Variable) -> Iterator[Obstacle]:
    if cx.is_step:
        yield Obstacle("its constant may change from line to line", firm=True)
    goal, name = statement.goal, constant.name
    # It is read as any positive number, and the larger side may make it as large as it likes.
    bounds, is_larger = cx.scope.of(Condition, name), name in goal.right.free
    if any(each.left.text == name if is_larger else _is_above(each, name) for each in bounds):
        raise Misread(f"the bound on the constant ${name}$")
    is_added = any(
        constant.term in each for side in goal.terms for each in expanded(side) if not each[1:]
    )
    if is_added and not (is_larger or bounds):
        yield Obstacle(f"the constant ${name}$ may be negative", firm=True)
    if constant.name == "C_{0}" and cx.origins[constant.name].head is None:
        fixed = {
            v.name for v in statement.variables if isinstance(v.domain, Numbers) and not v.shape
        }
        if hidden := sorted(fixed - goal.right.free):
            yield Obstacle(f"its constant may depend on ${hidden[0]}$", firm=True)
        for doubt in cx.scope.of(Doubt, "\\lesssim"):
            yield Obstacle(f"{doubt.phrase} at {doubt.where} may say what is hidden", firm=True)


def _is_above(bound: Condition, name: str) -> bool:
    return bound.right.text == name and bound.left.text != "0"


def _of_family(cx: Context, variable: Variable, head: Node) -> Iterator[Obstacle]:
    """A member that a definition or a recurrence does not reach is not free for all that."""
    name = head.text
    others = [o.head for o in cx.origins.values() if o.head and o.head.text == name]
    if head.kids and any(not each.kids for each in others) and not cx.kinds(head):
        yield Obstacle(f"it is not said how ${latex(head)}$ and ${name}$ are related")
    definitions = [
        each for each in cx.scope.of(Definition, name) if ranks.key(each.head) == ranks.key(head)
    ]
    for definition in definitions:
        if not symbols.is_recursive(cx, definition):
            if definition.arguments is not None or (
                variable.shape and any(u.runs for u in cx.uses if u.name == name)
            ):
                yield Obstacle(f"the definition of ${name}$ at {definition.where} is not used")
            continue
        system = names(definition.body) | {name}
        spans = [span for use in cx.uses if use.name in system for span in use.spans[-1:]]
        forms = [linear(low) if low == high else None for low, high in spans]
        own = linear(symbols.index(head.kids[-1], {})) if head.kids[-1].kind != "other" else None
        free = [o for o in cx.origins.values() if o.head and o.head.text == name and o.head.kids]
        is_start = not symbols.counters(cx, head) and own is not None and not own[0]
        aligned = all(form and own and form[0] == own[0] for form in forms)
        least = min((form[1] for form in forms if form), default=0)
        mine = min(
            (f[1] for u in cx.uses if u.name == name and u.spans and (f := linear(u.spans[-1][0]))),
            default=0,
        )
        coupled = any(
            symbols.is_recursive(cx, d) for n in system - {name} for d in cx.scope.of(Definition, n)
        )
        starts = any(_is_initial(fact, name) for fact in cx.scope.about(name))
        if not aligned or len(free) > 1 or mine > least or ((starts or coupled) and not is_start):
            yield Obstacle(f"${name}$ follows a recurrence, of which only single steps are used")


def _is_initial(fact: object, name: str) -> bool:
    if isinstance(fact, Definition):
        nodes = [fact.head]
    elif isinstance(fact, Condition):
        nodes = [*fact.left.walk(), *fact.right.walk()]
    else:
        return False
    return any(n.text == name and n.kids and n.kids[-1].kind in ("number", "minus") for n in nodes)
