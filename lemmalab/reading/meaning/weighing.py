"""What is to be checked of a link, and whether anything could excuse its failure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from lemmalab.reading.facts import EVERYTHING, Force
from lemmalab.reading.meaning import premises, slips, trials
from lemmalab.reading.meaning.assembly import Goal, Reading
from lemmalab.reading.meaning.context import CENTRED, REASON, Obstacle, worst
from lemmalab.reading.meaning.ranks import letter
from lemmalab.reading.meaning.slips import Repair
from lemmalab.reading.meaning.tidying import minimal
from lemmalab.statements.statement import Numbers, Statement, Variable

_FEWER = Obstacle("it fails under those lines before it that seemed to bear on it")
_UNUSED = Obstacle("an equation before it could not be used in full", force=Force.BINDS)


@dataclass(frozen=True)
class Draft:
    """bare: its readings. helped: those with its premises. faults: what stopped either.

    others: further ways to read it with premises, which can only confirm it.
    """

    goal: Goal
    bare: tuple[Reading, ...] = ()
    helped: tuple[Reading, ...] = ()
    faults: tuple[Obstacle, ...] = ()
    is_identity: bool = False
    others: Iterable[Sequence[Reading]] = ()

    @property
    def own(self) -> list[Obstacle]:
        """The obstacles that bear on the link itself, and not only on its premises."""
        read = (each for one in self.bare for each in one.obstacles)
        return [*self.faults, *filter(None, [self.goal.caveat] * bool(self.bare)), *read]

    @property
    def obstacles(self) -> list[Obstacle]:
        return self.own + [each for one in self.helped for each in one.obstacles]

    @property
    def is_hopeless(self) -> bool:
        """It has no reading, or an unknown that nothing ties to its other side."""
        return not self.is_identity and all(each.is_loose for each in self.bare + self.helped)


@dataclass(frozen=True)
class Understood:
    """The fields of a link that depend on its meaning."""

    readings: tuple[Statement, ...] = ()
    supported: tuple[Statement, ...] = ()
    premises: tuple[str, ...] = ()
    obstacle: Obstacle | None = None
    is_identity: bool = False
    repair: Repair | None = None
    is_slip: bool = False
    fails: int = 0
    granted: tuple[str, ...] = ()
    perhaps: tuple[str, ...] = ()
    suspicion: str = ""


def _with_every_hint(draft: Draft) -> Obstacle | None:
    """Its worst obstacle. A step gets a hint only if that would lift all the others too."""
    hints = dict.fromkeys(each.hint for each in draft.obstacles)
    hint = "" if "" in hints and draft.goal.is_step else "; ".join(filter(None, hints))
    return (found := worst(draft.obstacles)) and replace(found, hint=hint)


def weighed(draft: Draft, *, tried: bool) -> Understood:
    found = _weighed(draft, tried=tried)
    if not found.fails or any(each.firm for each in draft.own):
        return found
    first = draft.bare[0]
    if not found.repair and found.fails == 1 and found.supported:
        # Its premises may turn out to confirm nothing, and then the edit is worth naming.
        found = replace(found, repair=_identity(draft.goal, first))
    is_uneven = all(slips.is_uneven(each.statement) for each in draft.bare)
    if is_uneven and not (draft.goal.is_inner or draft.goal.is_solved or draft.faults):
        reason = "its sides have the same symbols, and differ at every point that was tried"
        found = replace(found, suspicion=reason)
    return found


def _weighed(draft: Draft, *, tried: bool) -> Understood:
    readings = tuple(each.statement for each in draft.bare)
    found = Understood(readings, obstacle=_with_every_hint(draft))
    if draft.is_identity:
        plain = minimal(replace(readings[0], hypotheses=draft.bare[0].needs))
        return replace(found, readings=(plain,), is_identity=True)
    if not (readings and tried):
        return found
    helped = () if readings == tuple(each.statement for each in draft.helped) else draft.helped
    fails = int(any(map(trials.breaks, readings)))
    if fails and helped and (narrow := _narrowed(found, helped[: len(readings)])):
        return narrow
    for other in islice(draft.others, 4 if trials.is_light(readings[0]) else 1) if fails else ():
        if narrow := _narrowed(replace(found, obstacle=found.obstacle or _FEWER), other):
            return narrow
    if helped:
        solved = [premises.solved(each.statement, each.leaning) for each in helped]
        texts = tuple(dict.fromkeys(text for each in helped for text in each.trusted))
        found = replace(found, supported=tuple(e.statement for e in solved), premises=texts)
        found = replace(found, perhaps=_perhaps(texts, helped, solved))
        fails += fails and trials.breaks(premises.binding(helped[0].statement))
        if fails < 2 and not all(each.is_same for each in solved):
            found = replace(found, obstacle=found.obstacle or _UNUSED)
    found = replace(found, fails=fails)
    if fails <= bool(helped) or any(each.firm for each in draft.own):
        return found
    for repair, is_bare, is_slip in _repairs(draft, (helped or draft.bare)[0]):
        if is_bare and is_slip and repair.kind == "identity" and len(helped) < 2:
            # No earlier line is needed to see it, and none has excused it.
            return Understood(readings, (), (), worst(draft.own), False, repair, True, 1)
        if is_slip or not found.repair:
            leaning = helped[0].leaning if helped else ()
            mended = repair.mended if is_bare else premises.solved(repair.mended, leaning).statement
            found = replace(found, repair=replace(repair, mended=mended), is_slip=is_slip)
        if is_slip or all(each.force == Force.BINDS for each in [worst(_helped(draft))] if each):
            break
    return found


def _narrowed(found: Understood, helped: Sequence[Reading]) -> Understood | None:
    """The link under the few premises that it seems to need, if it seems to follow from them."""
    solved, texts, obstacle = [], dict[str, None](), found.obstacle
    for each in helped:
        if not (few := premises.fewest(each.statement, each.leaning, each.needs)):
            return None
        solved.append(premises.solved(few[0], each.leaning))
        spare = {each.leaning.get(one) for one in few[1]}
        spare -= {each.leaning.get(one) for one in few[0].hypotheses}
        texts |= dict.fromkeys(text for text in each.trusted if text not in spare)
        obstacle = obstacle or (_FEWER if few[1] or not solved[-1].is_same else None)
    supported = tuple(each.statement for each in solved)
    found = Understood(found.readings, supported, tuple(texts), obstacle, fails=1)
    return replace(found, perhaps=_perhaps(texts, helped, solved))


def _perhaps(
    texts: Iterable[str], helped: Sequence[Reading], solved: Sequence[premises.Solved]
) -> tuple[str, ...]:
    unsure = (text for text in texts if any(text in each.perhaps for each in helped))
    return (*unsure, *dict.fromkeys(text for each in solved for text in each.emptied))


def surely(found: Understood, sure: Understood) -> Understood:
    """The link under its `sure` premises alone, if it seems to need no others."""
    if found.fails == sure.fails == bool(sure.supported) == 1 and not sure.perhaps:
        obstacle = found.obstacle or _FEWER
        return replace(sure, readings=found.readings, obstacle=obstacle)
    return found


def _helped(draft: Draft) -> list[Obstacle]:
    """The obstacles that are left once its premises are read."""
    last = (draft.helped or draft.bare)[0]
    centred = [each for each in draft.own if each.about == CENTRED]
    return [*draft.faults, *filter(None, [draft.goal.caveat]), *last.obstacles, *centred]


def _repairs(draft: Draft, last: Reading) -> Iterator[tuple[Repair, bool, bool]]:
    """Each with whether it needs no premise, and whether it shows that nothing excuses the link."""
    goal, first = draft.goal, draft.bare[0]
    stages = [(first, draft.own), *[(last, _helped(draft))] * (last is not first)]
    for each, obstacles in stages:
        force = max((Force.BINDS if e.firm else e.force for e in obstacles), default=Force.NAMES)
        is_read = all(one.narrows for one in obstacles) and not goal.is_inner
        is_bare, lifts = each is first, force < Force.BINDS and not goal.is_solved
        if each.statement.goal.op == "==":
            # Two limits may agree though their arguments do not, and a constant may be chosen anew.
            is_choice = goal.left.kind == "symbol" and not (goal.left.kids or goal.in_chain)
            lifts = lifts and not (goal.is_inner or (is_choice and goal.is_step))
            if repair := _identity(goal, each):
                yield repair, is_bare, lifts and not _may_be_special(repair, obstacles)
        elif each.statement.goal.op != "!=" and (is_bare or goal.is_astray):
            logs = {any(n.text == "log" for n in side.walk()) for side in (goal.left, goal.right)}
            may_drop = force > Force.NAMES and not goal.is_astray
            in_chain = goal.in_chain or not goal.is_step
            repair = slips.of_direction(each.statement, may_drop=may_drop, in_chain=in_chain)
            if repair and len(logs) == 1:  # in base two, log(1 + x) >= x is true up to 1
                yield repair, is_bare, lifts and is_read and (goal.is_outright or goal.is_astray)
    if last.statement.goal.op in ("<=", "<", "<<") and (
        repair := slips.of_constant(last.statement)
    ):
        # It fails whatever the value of any one number, so a bound on that alone is no excuse.
        bounded = {each.about for each in obstacles if each.force}
        numbers = {each.name for each in last.statement.variables if _is_number(each)}
        is_free = len(bounded) < 2 and bounded <= numbers
        # A reason that was not understood may give a better bound than those that were read.
        if goal.caveat and goal.caveat.about == REASON:
            is_free = is_free and not trials.breaks(replace(repair.mended, hypotheses=last.needs))
        yield repair, False, lifts and is_read and is_free and not last.is_inner


def _identity(goal: Goal, reading: Reading) -> Repair | None:
    """The edit that mends an equation, under no hypothesis that it can do without."""
    if reading.statement.goal.op != "==":
        return None
    substituted, inner = reading.substituted, reading.is_inner
    scales = goal.is_outright and goal.in_chain and not (substituted or inner)
    found = slips.of_equation(
        reading.statement, substituted=substituted, inner=inner, scales=scales
    )
    if found and trials.instances(
        plain := minimal(replace(found.mended, hypotheses=reading.needs))
    ):
        return found if trials.breaks(plain) else replace(found, mended=plain)
    return found


def _may_be_special(repair: Repair, obstacles: list[Obstacle]) -> bool:
    """A Greek parameter is hardly 1 for being named, but a Latin letter or a sequence may be."""
    if "n_{*}" in repair.edit:  # the letter that it replaces may be the length of the sum
        return True
    arrays = {each.name for each in repair.mended.variables if each.shape}
    described = {letter(each.about) for each in obstacles if each.force}
    if repair.paired and described.issuperset(map(letter, repair.paired)):
        return True
    for name in repair.special:
        own = [each for each in obstacles if letter(each.about) == letter(name)]
        general = [each for each in obstacles if each.about == EVERYTHING]
        if any(each.force for each in own + general):
            return True
        is_loose = (own and name[0] != "\\") or ("_" in name and own + general)
        if is_loose and name not in arrays:
            return True
    return False


def _is_number(variable: Variable) -> bool:
    return isinstance(variable.domain, Numbers) and not (variable.shape or variable.domain.whole)
