"""Closes a box by a term's first-order Taylor form, one variable at a time."""

from flint import arb

from lemmalab.kernel.atoms import NONZERO, POSITIVE
from lemmalab.kernel.boxes.intervals import Interval
from lemmalab.reporting.coq import calculus
from lemmalab.reporting.coq.regions import Region, bound, unrooted
from lemmalab.reporting.coq.script import Sign, named
from lemmalab.reporting.coq.smooth import fraction
from lemmalab.reporting.coq.syntax import text
from lemmalab.statements.terms import Term, const, var, walk


class Taylor:
    """Names a term and its slopes, and proves once that they are its derivatives."""

    def __init__(self, region: Region, term: Term, slopes: list[Term]) -> None:
        script = region.script
        pairs = ((var(f"x{place}"), slope) for place, slope in enumerate(slopes))
        self.slopes = {x: slope for x, slope in pairs if x.value in term.free | slope.free}
        self.unrooted = unrooted(Term("add", (term, *slopes)))
        unknowns = " ".join(map(text, self.slopes))
        self.functions = [script.fresh() for _ in range(len(self.slopes) + 1)]
        for name, value in zip(self.functions, [term, *self.slopes.values()], strict=True):
            script.do(f"pose ({name} := fun {unknowns} : R => {text(value)}).")
        needed = [
            (each.args[0], NONZERO if each.op == "inv" else POSITIVE)
            for each in walk(term, *self.slopes.values())
            if each.op in ("inv", "log", "root")
        ]
        needed = list(dict.fromkeys(needed))
        premises = "".join(f"sign {named(signs)} ({text(each)}) -> " for each, signs in needed)
        self.lemmas = [script.fresh() for _ in self.slopes]
        for k, (x, slope) in enumerate(self.slopes.items()):
            given = [Sign(signs, script.fresh()) for _, signs in needed]
            claim = f"slope (fun {text(x)} => {self.functions[0]} {unknowns}) {text(x)}"
            claim += f" ({self.functions[k + 1]} {unknowns})"
            script.do(f"assert ({self.lemmas[k]} : forall {unknowns}, {premises}{claim}).")
            with script.block():
                script.do(f"clear. intros {' '.join([unknowns, *(e.proof for e in given)])}.")
                anywhere = Region(script, region.guide)
                for (each, _), sign in zip(needed, given, strict=True):
                    anywhere.learn(each, sign)
                proof = calculus.differentiable(anywhere, term, x)
                same = anywhere.equal(calculus.derivative(term, x), slope) or "eq_refl"
                script.do(f"exact (eq_ind _ _ {proof} _ {same}).")

    def close(self, region: Region) -> None:
        bare = Region(region.script, region.guide)
        bare.box = region.box
        script, value = region.script, self.functions[0]
        point = [text(x) for x in self.slopes]
        ends = [end.proof for (x, _), end in region.box.items() if x in self.slopes]
        script.do(f"generalize {' '.join(ends or ['I'])}; clear - {' '.join(self.lemmas)}; intros.")
        script.do(f"apply (taylor_start ({value} {' '.join(point)})).")
        finish = f"cbv [{' '.join(self.functions)}]; {self.unrooted}bounded"
        for k, (x, slope) in enumerate(self.slopes.items()):
            sides = dict(zip((-1, 1), bare.interval(x)[:2], strict=True))
            inside = [bound(var("y"), s, _exact(e)) for s, e in sides.items() if e.is_finite()]
            centre = text(_centre(bare.interval(x), bare.interval(slope)), 0)
            at = " ".join([*point[:k], "y", *point[k + 1 :]])
            functions = [f"(fun y => {each} {at})" for each in (value, self.functions[k + 1])]
            within = " /\\ ".join(inside or ["True"])
            script.do(
                f"apply (taylor_step {' '.join(functions)} (fun y => {within}) {centre} {text(x)});"
                f" [intros; lra | intros; apply {self.lemmas[k]}; {finish} | intros]."
            )
            point[k] = centre
        script.do(f"{finish}.")


def _exact(end: arb) -> Term:
    return const(fraction(end.fmpq()))


def _centre(side: Interval, slope: Interval) -> Term:
    """The end at which the term is least if its slope has a sign, and else the middle."""
    (low, high, _), (least, most, _) = side, slope
    at = low if least >= 0 else high if most <= 0 else (low + high).mid() / 2
    at = at.mid() if at.is_finite() else arb(0)
    return _exact(at.max(low).min(high))
