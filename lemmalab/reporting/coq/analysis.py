"""Replays a proof of kernel/boxes: by intervals, derivatives and cases."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from flint import ctx

from lemmalab.kernel import boxes
from lemmalab.kernel.atoms import NONNEGATIVE, POSITIVE, Signs
from lemmalab.kernel.statement import Statement, rational
from lemmalab.reporting.coq import calculus
from lemmalab.reporting.coq.kinks import Reader
from lemmalab.reporting.coq.regions import Empty, End, Region, bound
from lemmalab.reporting.coq.script import NEVER, Script, Sign, forked, named
from lemmalab.reporting.coq.smooth import Guide
from lemmalab.reporting.coq.statement import AND, Relation, Theorem, conjunction, read_nodes
from lemmalab.reporting.coq.syntax import ONE, Unexportable, make, substituted, text
from lemmalab.reporting.coq.taylor import Taylor
from lemmalab.statements.terms import Term, const, var

Facts = Sequence[tuple[Term, Sign]]
Claim = Term | Callable[[Region], Term]
"""A term whose sign is Coq's goal, or a function that reduces the goal to that.

It is called once the region shows that the term is defined, which may be after some steps.
"""


def replay(statement: Statement, certificate: Any) -> str:
    """Return the tactics that prove the statement."""
    theorem, script, count = Theorem.of(statement), Script(), len(statement.variables)
    nodes = zip(statement.nodes, read_nodes(statement.nodes), strict=True)
    floors = [term for node, term in nodes if node.op == "floor" and certificate.get("floors")]
    guide = Guide(count + len(floors))
    theorem.introduce(script)
    prover = _Prover(theorem, script, guide.read(certificate["terms"]))
    region = Region(script, guide)
    halves = [goal._replace(op="<=") if goal.op == "==" else goal for goal in theorem.goals]
    halves += [Relation(right, "<=", left) for left, op, right in theorem.goals if op == "=="]
    with ctx.workprec(boxes.PRECISION):
        for place, end in enumerate(theorem.ranges):
            region.learn(end.slack, end.used(f"B{place}", Reader(region)))
        for place, floor in enumerate(floors, start=count):
            rest, names = var(f"x{place}"), [script.fresh() for _ in range(3)]
            pattern = " & ".join([text(rest), *names])
            script.do(f"destruct (floor_rest {text(floor.args[0], 0)}) as ({pattern}).")
            region.floors.setdefault(floor, (make("sub", *floor.args, rest), names[0]))
            region.learn(rest, Sign(NONNEGATIVE, names[1]))
            region.learn(ONE - rest, Sign(POSITIVE, names[2]))
        for place, (goal, proof) in enumerate(zip(halves, certificate["proofs"], strict=True)):
            script.do(f"assert (G{place} : {goal.written(AND)}).")
            prover.prove(region, prover.stated(goal), goal.signs, proof)
    names = [f"G{place}" for place in range(len(halves))]
    if len(halves) == len(theorem.goals):
        script.do(f"exact {conjunction(names)}.")
    else:
        script.do(f"clear - {' '.join(names)}. repeat apply conj; try apply Rle_antisym; tauto.")
    return script.written()


@dataclass(frozen=True)
class _Prover:
    theorem: Theorem
    script: Script
    given: Sequence[Term]

    def stated(self, goal: Relation) -> Claim:
        def reduce(region: Region) -> Term:
            reader = Reader(region)
            smooth, equation = reader.read(goal.slack)
            slack = Sign(goal.signs, f"(_ : sign {named(goal.signs)} {text(smooth, 0)})")
            self.script.do(f"refine {goal.shown(slack.moved(equation).proof, reader)}.")
            return smooth

        return reduce

    @contextmanager
    def case(self, outer: Region) -> Iterator[Region]:
        """Work on Coq's first goal. If the region turns out to be empty, that closes it."""
        region = forked(outer)
        with self.script.block():
            try:
                yield region
            except Empty as empty:
                self.script.do(f"exact (never {region.proof(empty.args[0], NEVER)} eq_refl).")

    def prove(self, outer: Region, claim: Claim, signs: Signs, steps: Any, *facts: Any) -> None:
        with self.case(outer) as region:
            for fact in facts:
                region.learn(*fact)
            for step in steps:
                claim = self._step(region, claim, signs, step)

    def lemma(self, region: Region, term: Term, signs: Signs, steps: Any) -> Sign:
        name = self.script.fresh()
        with self.script.optional(name):
            self.script.do(f"assert ({name} : sign {named(signs)} ({text(term)})).")
            self.prove(region, term, signs, steps)
        return Sign(signs, name)

    def _step(self, region: Region, claim: Claim, signs: Signs, step: Any) -> Claim:
        script, given = self.script, self.given

        def defined() -> Term:
            return claim if isinstance(claim, Term) else claim(region)

        def become(old: Term, new: Term) -> Term:
            if equation := region.equal(old, new):
                script.do(f"apply (moved {equation}).")
            return new

        match step:
            case ["assume", place] if place >= len(self.theorem.assumptions):
                pass  # that the rest of a floor is below 1, which is known already
            case ["assume", place]:
                assumption, reader = self.theorem.assumptions[place], Reader(region)
                smooth, equation = reader.read(assumption.slack)
                sign = assumption.used(f"A{place}", reader)
                region.learn(smooth, sign.moved(equation and f"(eq_sym {equation})"))
            case ["have", g, is_strict, inner]:
                wanted = POSITIVE if is_strict else NONNEGATIVE
                region.learn(given[g], self.lemma(region, given[g], wanted, inner))
            case ["known", name, g, count, _, h]:
                term, proof = _known(name, given[g], count)
                sign = Sign(NONNEGATIVE, f"({proof} {region.proof(given[g], POSITIVE)})")
                region.learn(given[h], sign.moved(region.equal(given[h], term)))
            case ["same", g]:
                region.interval(given[g])
                return become(defined(), given[g])
            case ["equal", x, g, above, below]:
                unknown = var(f"x{x}")
                first = self.lemma(region, unknown - given[g], NONNEGATIVE, above)
                second = self.lemma(region, given[g] - unknown, NONNEGATIVE, below)
                equation = f"(Rle_antisym _ _ (to_le {second.proof}) (to_le {first.proof}))"
                term, facts = defined(), region.facts
                region.forget(None)
                return self._put(region, term, facts, (unknown, given[g]), equation, text(unknown))
            case ["invert", x]:
                return self._invert(region, defined(), var(f"x{x}"))
            case ["log", a, b]:
                become(defined(), given[a] - given[b])
                pairs = [f"(exp_ln _ {region.proof(given[k], POSITIVE)})" for k in (a, b)]
                script.do(f"apply (proj1 (pair_signs {named(signs)} {' '.join(pairs)})).")
                return make("sub", make("log", given[a]), make("log", given[b]))
            case ["square", a, b, inner]:
                become(defined(), given[a] - given[b])
                sign = self.lemma(region, given[a], NONNEGATIVE, inner)
                script.do(f"apply (by_squares {_flag(0 in signs)} {sign.proof}).")
                return make("sub", *(make("raise", given[k], value=2) for k in (a, b)))
            case ["zero"]:
                become(defined(), const(0))
                script.do("exact (Rle_refl 0).")
            case ["boxes", tree, slopes]:
                term = defined() if {"n", "m"} & set(tree.split()) else const(-1)
                is_sloped = "m" in tree and term.free
                taylor = Taylor(region, term, [given[k] for k in slopes]) if is_sloped else None
                self._boxes(region, term, signs, iter(tree.split()), taylor)
            case ["cases", g, above, below]:
                without, within = script.cases(POSITIVE, text(given[g]))
                self.prove(region, claim, signs, below, (given[g], without))
                self.prove(region, claim, signs, above, (given[g], within))
            case ["whole", x, k, below, above]:
                name, unknown = script.fresh(), var(f"x{x}")
                script.do(f"destruct (whole_cases ({k}) W{x}) as [{name}|{name}].")
                sign, excess = Sign(NONNEGATIVE, name), make("sub", unknown, const(k))
                self.prove(region, claim, signs, below, (make("sub", const(k), unknown), sign))
                self.prove(region, claim, signs, above, (make("sub", excess, const(1)), sign))
            case ["mean", x, g, direction, moves, *proofs]:
                unknown = var(f"x{x}")
                self._mean(region, defined(), signs, unknown, given[g], direction, moves, proofs)
            case _:
                raise Unexportable(f"the rule {step[0]} has no counterpart in Coq yet")
        return claim

    def _put(
        self,
        region: Region,
        term: Term,
        facts: Facts,
        change: tuple[Term, Term],
        equation: str,
        name: str,
    ) -> Term:
        """Put a term for a variable, which Coq calls `name`, in the goal and the facts."""
        x, new = change
        for fact, sign in facts:
            if x.value in fact.free:
                family = f"(fun {text(x)} => sign {named(sign.signs)} ({text(fact)}))"
                fact = substituted(fact, {x: new})
                proof = f"exact (eq_ind {name} {family} {sign.proof} _ {equation})"
                sign = self.script.sign(sign.signs, text(fact), proof)
            region.learn(fact, sign)
        self.script.do(f"apply (moved (f_equal (fun {text(x)} => {text(term)}) {equation})).")
        return substituted(term, {x: new})

    def _invert(self, region: Region, term: Term, x: Term) -> Term:
        inverse, old, link = make("inv", x), f"{text(x)}_{self.script.fresh()}", self.script.fresh()
        sign = region.fully(inverse)
        ends = {side: region.end(inverse, side) for side in (-1, 1)}
        kept = {
            side: End(e.value, self.script.have(bound(inverse, side, e.value), f"exact {e.proof}"))
            for side, e in ends.items()
            if e
        }
        facts = [
            (fact, self.script.sign(known.signs, text(fact), f"exact {known.proof}"))
            for fact, known in region.facts
        ]
        self.script.do(f"rename {text(x)} into {old}.")
        self.script.do(f"destruct (named (inv {old})) as [{text(x)} {link}].")
        equation = f"(eq_trans (eq_sym (Rinv_inv {old})) (f_equal inv {link}))"
        region.forget(x)
        for side, (value, proof) in kept.items():
            region.narrow_by(x, side, value, f"rewrite <- {link}; exact {proof}")
        region.learn(x, sign.moved(f"(eq_sym {link})"))
        return self._put(region, term, facts, (x, inverse), equation, old)

    def _mean(
        self,
        region: Region,
        term: Term,
        signs: Signs,
        x: Term,
        anchor: Term,
        direction: int,
        moves: bool,
        proofs: Sequence[Any],
    ) -> None:
        """The proofs are of x's side of the anchor, the claim there, and the slope."""
        script, slope, sign = self.script, calculus.derivative(term, x), const(direction)
        way, rate = make("mul", sign, x - anchor), make("mul", sign, slope)
        moving, resting = (signs, NONNEGATIVE) if moves else (NONNEGATIVE, signs)
        steady = calculus.continuous(region, term, x, x)
        side = self.lemma(region, way, moving, proofs[0])
        start = region.end(anchor, -direction)
        functions = " ".join(f"(fun {text(x)} => {text(each)})" for each in (term, slope))
        script.do(
            f"refine (rising {functions} {text(sign, 0)} {text(anchor, 0)} {text(x)} "
            f"{named(moving)} {named(resting)} {_flag(0 in moving)} {named(signs)} "
            f"({'or_introl' if direction > 0 else 'or_intror'} eq_refl) eq_refl "
            f"{steady} {side.proof} _ _)."
        )

        def at_anchor(where: Region) -> Term:
            script.do(f"refine (conj {calculus.continuous(where, term, x, anchor)} _); cbv beta.")
            return substituted(term, {x: anchor})

        def between(where: Region) -> Term:
            script.do(f"refine (conj {calculus.differentiable(where, term, x)} _); cbv beta.")
            return rate

        self.prove(region, at_anchor, resting, proofs[1])
        with self.case(region) as inner:
            self._between(inner, x, way, direction, start)
            self.prove(inner, between, moving, proofs[2])

    def _between(
        self, region: Region, x: Term, way: Term, direction: int, start: End | None
    ) -> None:
        """Let x be a point strictly between the anchor and the old x."""
        script, kept = self.script, []
        for fact, sign in region.facts:
            slope = (region.guide.linear(fact) or {}).get(x, 0) * direction
            side = -1 if slope > 0 else 1
            if x.value not in fact.free:
                kept.append((fact, sign, False))
            elif slope and -side not in sign.signs:
                old = script.sign(sign.signs, text(fact), f"exact {sign.proof}")
                kept.append((fact, Sign(frozenset({side}), old.proof), True))
        far, past, before = region.box.get((x, direction)), script.fresh(), script.fresh()
        script.do(f"rename {text(x)} into {text(x)}_{past}. intros {text(x)} {past} {before}.")
        region.forget(x)
        for side, end in ((-direction, start), (direction, far)):
            if end:
                tactic = f"generalize {end.proof} {past} {before}; clear; linear"
                region.narrow_by(x, side, end.value, tactic)
        for fact, sign, is_moved in kept:
            tactic = f"generalize {sign.proof} {before}; clear; linear"
            region.learn(fact, script.sign(sign.signs, text(fact), tactic) if is_moved else sign)
        region.learn(way, Sign(POSITIVE, past))

    def _boxes(
        self, region: Region, term: Term, signs: Signs, tree: Iterator[str], taylor: Taylor | None
    ) -> None:
        token, script = next(tree), self.script
        if ":" in token:
            place, point = token.split(":")
            x, cut, name = var(f"x{place}"), const(rational(point)), script.fresh()
            script.do(f"destruct (Rle_or_le {text(x)} {text(cut, 0)}) as [{name}|{name}].")
            for side in (1, -1):
                with self.case(region) as part:
                    part.narrow(x, side, End(cut, name))
                    self._boxes(part, term, signs, tree, taylor)
        elif token == "e":
            for fact, _ in region.facts:
                with suppress(Unexportable):
                    region.interval(fact)
            raise Unexportable("a box could not be shown to be empty")
        elif token == "n" or taylor is None:
            region.interval(term)
            script.do(f"exact {region.proof(term, signs)}.")
        else:
            taylor.close(region)


def _known(name: str, g: Term, count: int) -> tuple[Term, str]:
    """Return an inequality of kernel/boxes/known.py as its lemma has it, and that lemma."""
    if name == "log":
        return make("add", make("sub", make("log", g), ONE), make("inv", g)), "log_known"
    if name != "log1p":
        raise Unexportable(f"Coq's libraries have no function {name}")
    rest = make("log", make("add", ONE, g))
    for k in range(1, count + 1):
        rest = make("sub", make("mul", make("inv", const(k)), make("raise", g, value=k)), rest)
    return rest, f"log1p_known {count}"


def _flag(value: bool) -> str:
    return str(value).lower()
