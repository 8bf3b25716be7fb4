"""A sentence as clauses, each of which gives something, claims something, or says why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.passages import Reference
from lemmalab.reading.prose.declarations import DEFINING, defined, is_declaration, subjects
from lemmalab.reading.prose.idioms import ends_in_verb, plainly
from lemmalab.reading.prose.lexicon import COPULAS, CUES, FILLERS, NEUTRAL, SIGNALS, Phrases
from lemmalab.reading.prose.sentences import Item, Sentence

GIVING = ("let", "suppose", "if", "all", "for", "some", "with", "such", "exists")
_OPENING = ("if", "all", "for", "some", "since", "chance", "with")
_IMPLYING = {(word,) for word in ("⇒", "implies", "imply", "gives", "give", "yields", "yield")}
_EXPLAINS = {("i.e.",), ("that", "is"), ("namely",), ("meaning", "that")}
_WITHDRAWING = ("not", "possibly", "particular", "e.g.", "longer", "without")
_SATISFYING = (("satisfy",), ("satisfies",), ("obey",), ("obeys",))
_EQUALITY_CASE = Phrases(
    {
        "with equality, equality holds if, equality holds iff, equality holds only,"
        "equality holds when, equality holds exactly, equality is attained, equality occurs": True
    }
)
_POINTING = {"term", "quantity", "expression", "bound", "bounding", "estimate", "control", "handle"}
_POINTING |= {"compute", "expand", "evaluate", "study", "analyse", "analyze", "inequality"}
_EXPLAINING = {"inequality", "equality", "step", "line", "follows", "inequalities", "fact", "holds"}


@dataclass
class Clause:
    """cue: the meaning of the words that start it, if any. said: those words.

    joint: what parts it from the clause before. role: a cue of `GIVING`, "claim", "since",
    "chance", "idle", or "rider" for the case of equality.
    inner: it says for what a hypothesis holds, and so gives nothing itself.
    implies: it is the A of "A implies B". explains: it follows a colon or "that is".
    """

    cue: str = ""
    said: tuple[Item, ...] = ()
    joint: str = ""
    items: list[Item] = field(default_factory=list)
    role: str = ""
    inner: bool = False
    implies: bool = False
    explains: bool = False

    @property
    def formulas(self) -> list[Formula]:
        return [each for each in self.items if isinstance(each, Formula)]

    @property
    def relations(self) -> list[Formula]:
        return [each for each in self.formulas if each.signs]

    @property
    def words(self) -> list[str]:
        return [each for each in self.items if isinstance(each, str)]

    @property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.names for each in self.formulas))

    @property
    def mentioned(self) -> frozenset[str]:
        """The symbols of a term that is only pointed at, as in "we now control the term a + b"."""
        last = self.items[-1] if self.items else None
        if not isinstance(last, Formula) or self.formulas != [last] or last.signs or subjects(last):
            return frozenset()
        pointing = _POINTING.intersection(self.words) and not COPULAS.intersection(self.words)
        return last.names if pointing and not SIGNALS.within(self.items) else frozenset()

    @property
    def has_odd_words(self) -> bool:
        return not NEUTRAL.issuperset(self.words)

    @property
    def is_empty(self) -> bool:
        return not self.formulas and FILLERS.issuperset(self.words)

    @property
    def asserts(self) -> bool:
        """Whether it has a relation that does more than declare a symbol."""
        return not all(map(is_declaration, self.relations))


def clauses(sentence: Sentence, default: str = "claim") -> list[list[Clause]]:
    """The parts of a sentence, each with its own conditions. `default` is the opening role."""
    items = plainly(sentence.items)
    end = next((p for p in range(len(items)) if _EQUALITY_CASE.at(items, p)), len(items))
    if "=" in (
        sign for f in items[end:] if isinstance(f, Formula) and f.display for sign in f.signs
    ):
        end = len(items)
    found = [_with_roles(part, default) for part in _parts(list(_cut(items[:end])))]
    found[-1] += [Clause(items=items[end:], role="rider")] if items[end:] else []
    for aside in sentence.asides:
        inner = list(_cut(aside))
        bound = all(each.relations and not each.asserts and not each.words for each in inner)
        role = "for" if bound else "since"
        for clause in inner:
            is_reason = clause.joint == "," and clause.asserts and not (bound or clause.cue)
            role = "since" if is_reason and role in ("for", "all") else role
            role = clause.role = clause.cue if clause.cue in GIVING else role
        found[-1] += inner
    for part in found:
        _set_aside(part)
        _mark_ranges(part)
    return found


def _mark_ranges(part: list[Clause]) -> None:
    """In "suppose a_t > 0, t = 2, ..., T", the last clause says for which t."""
    for before, clause in pairwise(part):
        counted = {name for each in before.relations for name in each.indices} - before.names
        is_range = len(clause.relations) == 1 and not clause.words and clause.role in GIVING
        is_range = is_range and "and" not in clause.joint
        index = clause.relations[0].sides[0] if is_range else None
        is_last = any("dots" in str(each) for each in before.formulas)
        if (
            index
            and before.role in GIVING
            and index.text in counted
            and not (index.kids or is_last)
        ):
            clause.inner = True


def _set_aside(part: list[Clause]) -> None:
    """Nothing is granted by "we do not assume A", "possibly with A" or "in particular for A"."""
    for before, clause in pairwise(part):
        last = before.items[-1] if before.items else ""
        if before.cue == "then" and clause.said == ("with",) and ends_in_verb(clause.items):
            before.items.append(clause.items.pop())
        is_example = before.said == ("for",) and last in ("example", "instance")
        is_example = is_example or (last == "such" and clause.said == ("as",))
        if clause.items[:1] == ["e.g."] or (is_example and clause.role == "since"):
            clause.role = "idle"
        if clause.role in GIVING and (is_example or (last in _WITHDRAWING and not clause.joint)):
            clause.role = "rider" if last == "particular" else "idle"


def is_heading(sentence: Sentence) -> bool:
    """In a proof, an inline relation that stands alone or before a colon heads a case."""
    first, rest = sentence.items[:1], sentence.items[1:]
    if not first or not isinstance(first[0], Formula) or first[0].display or not first[0].signs:
        return False
    return rest[:1] == (":",) or all(isinstance(e, Formula) or e in (",", "and") for e in rest)


def _cut(items: Sequence[Item]) -> Iterator[Clause]:
    clause, place, listing = Clause(), 0, False
    while place < len(items):
        item = items[place]
        length, cue = CUES.at(items, place) or (1, "")
        if cue in ("imperative", "heading"):
            opens = (
                clause.cue not in ("some", "all", "for", "exists")
                and not clause.formulas
                and (FILLERS - {"a", "the", "an"}).issuperset(clause.words)
            )
            cue = ("let" if cue == "imperative" else "if") if opens else ""
        elif item == "that" and not cue and clause.words and clause.cue in ("", "have", "hence"):
            cue = "have" if not clause.formulas else ""
        adjacent = isinstance(item, Formula) and clause.formulas[-1:] == clause.items[-1:] != []
        joint = {",": ",", ":": ",", "and": "and", "while": "and", "but": "and"}.get(item, "")  # type: ignore[arg-type]
        # In "for all x the iterates satisfy ...", the comma is left out.
        resumes = (
            item in ("the", "its")
            and (clause.cue in ("all", "for") or (listing and not (clause.cue or clause.words)))
            and clause.items[-1:] == clause.formulas[-1:] != []
        )
        # And so it is in "under Assumption 1 the error vanishes".
        resumes = resumes or (
            item == "the" and clause.cue == "if" and isinstance([0, *clause.items][-1], Reference)
        )
        resumes = resumes or (
            item in ("it", "we")
            and not cue
            and bool(clause.cue)
            and clause.items[-1:] == clause.relations[-1:] != []
        )
        is_listed = (
            (clause.cue in ("all", "for") or listing) and clause.formulas and not clause.words
        )
        is_shown = getattr(item, "display", False) and (adjacent or clause.relations or is_listed)
        if item == "iff" or resumes or is_shown:
            joint = ","
        if item in ("every", "any", "each") and not (clause.items or clause.cue or clause.joint):
            cue = "all"
        if joint or cue:
            if clause.items or clause.cue:
                listing = not clause.words and (clause.cue in ("all", "for") or listing)
                yield clause
                clause = Clause()
            clause.joint += joint
            clause.explains |= item == ":" or tuple(items[place : place + length]) in _EXPLAINS
            if cue:
                clause.cue, clause.said = cue, tuple(items[place : place + length])
        if isinstance(item, Formula) or item == "iff" or not (joint or cue):
            clause.items += items[place : place + length]
        place += length
    if clause.items or clause.cue:
        yield clause


def _parts(found: list[Clause]) -> list[list[Clause]]:
    """Split "A if x > 0 and B if x < 0", and "for x > 0, A, and for x < 0, B"."""
    conditions = ("if", "all", "for")
    for place, clause in enumerate(found):
        before, after = found[:place], found[place + 1 :]
        if not (clause.joint and any(each.cue in conditions for each in before)):
            continue
        if not any(
            each.role == "claim" and each.relations for each in _with_roles(before, "claim")
        ):
            continue
        if clause.cue in conditions and "and" in clause.joint:
            splits = any(e.relations and e.role == "claim" for e in _with_roles(found[place:], ""))
        else:
            trailing = before[0].cue not in conditions and after and after[0].cue in conditions
            splits = bool(trailing) and not clause.cue and clause.asserts
        if splits:
            return [before, *_parts(found[place:])]
    return [found]


def _with_roles(part: list[Clause], default: str) -> list[Clause]:
    role, waiting, claimed = default, default in GIVING, False
    main = _main(part)
    for place, clause in enumerate(part):
        cue, rest = clause.cue, part[place + 1 :]
        explains = _EXPLAINING.intersection(clause.words) and "size" not in clause.words
        if clause.said in (("where",), ("here",)) and not waiting and explains:
            cue = "since"
        if (cue == "such" and role == "exists" and not waiting) or (
            clause.said in _SATISFYING and _is_main_verb(part, place)
        ):
            role = "claim"
        elif cue in (*GIVING, "since", "chance"):
            role = cue
        elif cue in ("then", "have", "hence") or (place == main and not waiting):
            supposed = role in ("suppose", "if", "such") and any(e.cue == "then" for e in rest)
            excused = role == "since" and claimed and cue == "have" and not clause.joint
            if cue == "then" or not (waiting or supposed or excused):
                role = "let" if role == "let" and clause.said == ("so", "that") else "claim"
            elif waiting:
                role = "suppose"
        elif not waiting and role in ("all", "for") and _is_announced(part, place):
            role = "claim"
        elif waiting and role in ("all", "for") and clause.joint == "," and clause.asserts:
            role = "suppose"
        elif (
            role in GIVING
            and not cue
            and place
            and clause.asserts
            and _follows_heading(part, place)
        ):
            role = "claim"
        elif role == "claim" and claimed and clause.joint and clause.relations:
            last = next(each for each in reversed(part[:place]) if each.relations)
            together = clause.relations[0].display and last.relations[0].display
            together = together or (clause.joint == "," and not clause.cue and not rest)
            if together and not clause.asserts and last.asserts and not clause.words:
                role = "for"
        clause.role = "with" if role == "claim" and _is_subject(clause, rest) else role
        if role == "claim" and clause.said[:1] not in _IMPLYING and _implies(clause, rest):
            clause.role, clause.implies = "since", True
        claimed = claimed or (clause.role == "claim" and bool(clause.relations))
        if role in ("suppose", "if", "such") and not claimed:
            # "Suppose that, for all t, we have ..." is still a supposition.
            waiting = not clause.relations and (clause.is_empty or "following" in clause.words)
            waiting = waiting and (role != "such" or part[0].cue in ("let", "suppose", "if"))
        elif role == "claim" or clause.asserts:
            waiting = False
    if default == "claim" and not any(
        f.display for e in part if e.role == "claim" for f in e.relations
    ):
        _claim_calculation(part)
    _mark_inner(part)
    return part


def _claim_calculation(part: list[Clause]) -> None:
    """A displayed chain is claimed, even in "at u = 1, for which A = B = C"."""
    cues = [each.cue for each in part if each.cue and not str(each.said[0]).endswith("ing")]
    if {"let", "suppose", "if", "exists"}.isdisjoint(cues):
        for clause in part:
            chains = (f for f in clause.relations if f.display and len(f.signs) > 1)
            if any(sum(len(list(side.walk())) > 4 for side in f.sides) > 1 for f in chains):
                clause.role = "claim"


def _is_announced(part: list[Clause], place: int) -> bool:
    """Whether it is the display of "this gives, for all t, A"."""
    clause, before = part[place], part[:place]
    last = next(
        (each for each in reversed(before) if each.role not in ("all", "for", "with")), None
    )
    is_shown = not clause.cue and clause.asserts and clause.relations[0].display
    return bool(is_shown and last and last.role == "claim" and last.cue and not last.relations)


def _follows_heading(part: list[Clause], place: int) -> bool:
    return not part[0].cue and not part[0].words and part[place].relations[0].display


def _is_main_verb(part: list[Clause], place: int) -> bool:
    """ "Every x satisfies A" claims A, and "let x satisfy A" or "where x satisfies A" does not."""
    cues = [each.cue for each in part[:place] if each.cue]
    cues = cues[len(cues) - cues[::-1].index("then") :] if "then" in cues else cues
    later = any(
        e.cue in ("then", "have")
        or (e.joint == "," and e.asserts and not _is_beside(e, part[place]))
        for e in part[place + 1 :]
    )
    return set(cues) <= {"all", "for", "such"} and not later and part[place - 1].role != "suppose"


def _is_beside(clause: Clause, shown: Clause) -> bool:
    """Whether it only defines a symbol of a display, in that display."""
    first = clause.relations[0]
    is_shown = first.display and any(each.display for each in shown.relations)
    return (
        is_shown
        and not clause.words
        and first.signs[0] in DEFINING
        and bool(defined(first.sides[0]))
    )


def _implies(clause: Clause, rest: list[Clause]) -> bool:
    later = next((each for each in rest if each.cue or not each.relations), None)
    if not (later and clause.relations and later.said[:1] in _IMPLYING):
        return False
    return later.said == ("⇒",) or not (later.joint or clause.relations[0].display)


def _is_subject(clause: Clause, rest: list[Clause]) -> bool:
    """In "the iterates x_{t+1} = ... satisfy A", the first formula is given."""
    if not (clause.relations and rest and rest[0].cue in ("same", "with") and clause.words):
        return False
    formula = clause.relations[0]
    defines = formula.signs[0] in DEFINING and defined(formula.sides[0]) and not formula.display
    later = any(each.cue == "same" and each.said[0] != "i.e." for each in rest)
    return later and bool(defines or is_declaration(formula))


def _main(part: list[Clause]) -> int | None:
    """Where the main clause starts in "for x > 0, A", which has no word to mark it.

    It is taken to be the last that could be, so that a hypothesis is never taken for a claim.
    """
    cued = [place for place, each in enumerate(part) if each.cue]
    if not cued:
        return None
    start = next((p for p in cued if part[p].cue not in ("then", "hence", "have")), None)
    if start is None or any(each.relations for each in part[:start]):
        return None
    if part[start].cue not in (*_OPENING, "exists") and not part[start].said[0].endswith("ing"):  # type: ignore[union-attr]
        return None
    is_case, main = part[start].said[-1] == "case", None
    for place in range(start + 1, len(part)):
        clause = part[place]
        if clause.cue in ("then", "have", "let", "suppose"):
            return main if main and part[main].asserts and "and" in clause.joint else None
        if main and part[main].asserts and clause.cue not in ("", "same"):
            break
        shown = bool(clause.relations) and clause.relations[0].display
        if clause.joint == "," and not clause.cue and clause.items and (shown or not is_case):
            if main and shown and part[main].asserts and part[main].relations[0].display:
                break
            main = place
        elif clause.cue == "hence":
            break
    return main


def _mark_inner(part: list[Clause]) -> None:
    """Mark the "for all t" of "if a_t > 0 for all t", and what restricts it."""
    end = next(
        (p for p, each in enumerate(part) if each.role == "claim" and not each.is_empty), len(part)
    )
    supposing = False
    for place, clause in enumerate(part[:end]):
        if clause.role in ("all", "for") and clause.cue and supposing:
            others = [e for e in part[:end] if e.role in ("let", "suppose", "if", "such", "with")]
            used = {name for e in others for f in e.relations for name in f.names | f.indices}
            attached = not clause.joint or part[place - 1].is_empty or end == len(part)
            clause.inner = attached and bool(clause.names & used)
        elif not clause.cue and clause.role in ("all", "for"):
            clause.inner = part[place - 1].inner and not clause.asserts
        elif clause.role in ("such", "with") and place:
            clause.inner = part[place - 1].inner and clause.names <= part[place - 1].names
        supposing = supposing or clause.role in ("let", "suppose", "if", "such", "with")
