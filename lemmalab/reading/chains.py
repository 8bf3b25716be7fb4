"""The links of a chain of relations, and the earlier lines that each may lean on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from lemmalab.reading import leaning
from lemmalab.reading.facts import RANGE, Condition, Definition, Doubt, Fact, Kind, Level, Scope
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, Unread, items, latex, names
from lemmalab.reading.formulas.signs import CHECKABLE, COMPARISONS, MIRRORED
from lemmalab.reading.meaning.assembly import Goal
from lemmalab.reading.meaning.context import Obstacle
from lemmalab.reading.meaning.ranks import Key
from lemmalab.reading.meaning.readings import understood
from lemmalab.reading.meaning.weighing import Understood
from lemmalab.reading.outline import Link
from lemmalab.reading.prose import declarations
from lemmalab.reading.tokens import Token


def conditions(formula: Formula) -> list[Condition]:
    """What a chain establishes: the relation between its two ends."""
    signs = set(formula.signs) - {"=", ":=", "=:"}
    sides = formula.sides[0], formula.sides[-1]
    if signs and signs <= MIRRORED.keys():
        signs, sides = {MIRRORED[each] for each in signs}, sides[::-1]
    sign = "\\le" if signs == {"\\le", "<"} else next(iter(signs), "=") if len(signs) < 2 else ""
    if sign not in COMPARISONS or any(each.kind in ("other", "list") for each in sides):
        return []
    where = f"{formula.places[0].file}:{formula.places[0].line}"
    line = Condition(sides[0], sign, sides[1], generic=False, where=where)
    return [replace(line, soft=True, granted=True)]


def provided(line: Condition, scope: Scope, level: Level) -> tuple[Condition, ...]:
    """The plain conditions of a statement, or of a case, on the symbols of a line alone."""
    found = dict.fromkeys(each for name in sorted(line.names) for each in scope.of(Condition, name))
    plain = (each for each in found if not (each.is_perhaps or each.universal or each.only))
    return tuple(each for each in plain if each.level == level and each.names <= line.names)


def _lacking(line: Condition, scope: Scope) -> list[Condition]:
    """Those of its conditions that the scope does not have to the letter."""
    given = (each for name in line.names for each in scope.of(Condition, name))
    known = {(each.left, each.sign, each.right) for each in given if not each.is_perhaps}
    return [e for e in line.provided or () if (e.left, e.sign, e.right) not in known]


def definitions(
    formula: Formula, scope: Scope, settled: frozenset[str], *, in_proof: bool = True
) -> dict[int, Definition]:
    """The signs of a claimed chain that define a symbol, and so claim nothing."""
    found = {}
    for place, sign in enumerate(formula.signs):
        left, right = formula.sides[place : place + 2]
        is_marked = sign in (":=", "=:", "\\gets", "\\equiv")
        is_end = sign == "=" and place == 0
        for side, body in ((left, right), (right, left))[:: -1 if sign == "=:" else 1]:
            head = declarations.defined(side)
            if not head or not (is_marked or (is_end and side is left)) or place in found:
                continue
            name = head[0].text
            sure = [each for each in scope.of(Definition, name) if not (each.unsure or each.soft)]
            # A statement may name its iterates, and leave their rule to the proof.
            is_vague = bool(head[0].kids and scope.of(Doubt, name)) and not sure
            known = (name in settled and not (is_vague and in_proof)) or any(
                each.head == head[0] for each in sure
            )
            known = known or (head[1] is not None and name.rstrip("'") != name)
            known = known or any("function" in each.traits for each in scope.of(Kind, name))
            parts = [
                each.body for other in names(body) - {name} for each in scope.of(Definition, other)
            ]
            circular = any(side in each.walk() for each in (body, *parts))
            circular = circular or (head[1] is not None and head[0] in body.walk())
            if not circular and (is_marked or not known):
                found[place] = Definition(*head, body)
    return found


@dataclass
class Lines:
    """The chains of one claim, read in order. earlier: what those so far establish.

    tried: whether numbers are put into each link, which an outline does without.
    """

    prior: Mapping[Key, int]
    tried: bool = True
    numbers: Iterator[int] = field(default_factory=count)
    earlier: list[Condition] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def read(
        self,
        formula: Formula,
        goal: Goal,
        skipped: Collection[int] = (),
        cited: Sequence[Condition] = (),
        leaners: Collection[Condition] = (),
    ) -> bool:
        """Add its links. `goal` has their scope. Return whether they are all plain identities.

        leaners: earlier lines for which it is the reason, and which so cannot confirm it.
        """
        lines = [replace(e, granted=False) if e in leaners else e for e in self.earlier]
        chain, identities = next(self.numbers), True
        for place, sign in enumerate(formula.signs):
            if place in skipped or (goal.is_step and sign not in CHECKABLE):
                continue
            printed = f"{formula.printed[place]} {sign} {formula.printed[place + 1]}"
            for left, own, right in _relations(formula, place):
                in_chain = len(formula.signs) > 1
                one = replace(goal, left=left, sign=own, right=right, in_chain=in_chain)
                one = replace(one, is_astray=_is_astray(sign, formula))
                earlier = lines if goal.is_step else ()
                premises = leaning.premises(one, cited, earlier)
                one = replace(one, premises=tuple(self._checked(e, goal.scope) for e in premises))
                meaning = understood(one, self.prior, tried=self.tried)
                if one.is_astray and not meaning.suspicion:
                    meaning = replace(meaning, suspicion="its sign points against its chain")
                identities = identities and meaning.is_identity
                role = "step" if goal.is_step else "printed"
                self._add(formula.places[place], role, printed, meaning, chain)
                if meaning.fails and place and formula.signs[place - 1 : place + 1] == ("=", "="):
                    self._around(replace(one, left=formula.sides[place - 1], premises=()), chain)
        return identities

    def _around(self, ends: Goal, chain: int) -> None:
        """If a = b and b = c both fail while a = c holds, then b is the odd one out."""
        first = self.links[-2:][0]
        if first is self.links[-1] or first.chain != chain or not first.fails or first.suspicion:
            return
        if (found := understood(ends, self.prior)).readings and not found.fails:
            reason = "the chain adds up without its right side, and fails with it"
            self.links[-2] = replace(first, suspicion=reason)

    def _checked(self, premise: Condition, scope: Scope) -> Condition:
        """A conclusion is not granted where one of its conditions plainly need not hold."""
        for each in _lacking(premise, scope) if self.tried else ():
            goal = Goal(each.left, each.sign, each.right, scope, is_step=True)
            earlier = [line for line in self.earlier if not _lacking(line, scope)]
            goal = replace(goal, premises=leaning.premises(goal, (), earlier))
            if (found := understood(goal, self.prior)).fails > bool(found.supported):
                return replace(premise, granted=False)
        return premise

    def unread(self, place: Token, reason: str) -> None:
        """Add a part of the statement that is claimed in words."""
        self._add(place, "printed", "", Understood(obstacle=Obstacle(reason)), next(self.numbers))

    def _add(self, place: Token, role: Any, printed: str, meaning: Understood, chain: int) -> None:
        found = meaning.obstacle
        link = Link(
            role=role,
            file=place.file,
            line=place.line,
            printed=printed,
            readings=meaning.readings,
            supported=meaning.supported,
            premises=meaning.premises,
            perhaps=" and ".join(meaning.perhaps),
            granted=meaning.granted,
            obstacle=f"{found.reason[0].upper()}{found.reason[1:]}." if found else "",
            mended=(meaning.repair.mended,) if meaning.repair else (),
            edit=meaning.repair.edit if meaning.repair else "",
            is_slip=meaning.is_slip,
            suspicion=meaning.suspicion,
            fails=meaning.fails,
            hint=f"% lemmalab: {found.hint}" if found and found.hint else "",
            chain=chain,
        )
        self.links.append(link)


def _is_astray(sign: str, formula: Formula) -> bool:
    """Whether it is the "<=" of "a >= b <= c", which together say nothing of a and c."""
    up, down = ([e for e in formula.signs if e in way] for way in (("\\le", "<"), ("\\ge", ">")))
    return any(own == [sign] and bool(other) for own, other in ((up, down), (down, up)))


def _relations(formula: Formula, place: int) -> list[tuple[Node, str, Node]]:
    """One sign may say several things, as in "a, b > 0" or in "x in [0, 1]"."""
    left, sign, right = formula.sides[place], formula.signs[place], formula.sides[place + 1]
    if sign == "\\in" and right.kind == "fence" and right.text[0] in "([" and len(right.kids) == 2:
        try:
            bounds = [
                each for each in declarations.membership(left, right) if isinstance(each, Condition)
            ]
            return [(each.left, each.sign, each.right) for each in bounds]
        except Unread:
            pass
    lefts, rights = items(left), items(right)
    if (
        sign == "="
        or any(each.kind == "dots" for each in (*lefts, *rights))
        or len(lefts) * len(rights) > 4
    ):
        return [(left, "=" if sign in (":=", "=:") else sign, right)]
    return [
        (one, "=" if sign in (":=", "=:") else sign, other) for one in lefts for other in rights
    ]


def asides(formula: Formula, settled: frozenset[str], where: str) -> Iterator[Fact]:
    """What a proof says of its own symbols by a relation that is not checked, such as "u in S"."""
    if set(formula.signs) <= CHECKABLE | {"=:", ":="}:
        return
    own = frozenset(kind.head.text for kind in declarations.subjects(formula)) - settled
    if own:
        text = " ".join(f"{latex(side)}" for side in formula.sides[:1])
        yield Doubt(
            own,
            f'"${text} {formula.signs[0]} \\dots$"',
            level=Level.PROOF,
            where=where,
            reach=RANGE,
        )
