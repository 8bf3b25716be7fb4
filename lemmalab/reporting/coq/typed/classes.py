"""What follows from a function's class and from a minimiser, as kernel/typed/rules.py lists it."""

from collections.abc import Sequence

from lemmalab.reporting.coq.syntax import Unexportable
from lemmalab.reporting.coq.typed import atoms, rules
from lemmalab.reporting.coq.typed.plain import Known
from lemmalab.reporting.coq.typed.rules import DUAL, Step
from lemmalab.reporting.coq.typed.stating import Function
from lemmalab.reporting.coq.typed.trees import FIRST, binding
from lemmalab.statements.statement import Minimises, Norms
from lemmalab.statements.terms import Term


def _hypotheses(step: Step, function: Function, member: Sequence[Term]) -> dict[str, str]:
    """Prove each definition that the function meets, and the bounds on its curvature."""
    name, applied = step.frame.stated.variables[function.variable.name].name, ""
    for place in member:
        count, here = function.meaning.index(function.known.count), step.frame.here  # type: ignore[arg-type]
        ends = step.ordered(0, FIRST, place), step.ordered(1, place, count)
        applied = f" {here.text(place)} (conj {' '.join(ends)})"
    found = {op: f"({name}_{op}{applied})" for op in function.claims()}
    slope = found["slope"] = found.get("has_gradient") or found.get("has_subgradient", "")
    if smooth := found.get("lipschitz_map"):
        found |= {side: f"(smooth_{side} {slope} {smooth})" for side in ("up", "down")}
    if convex := found.get("strongly_convex"):
        found["up"] = f"({'convex' if function.is_smooth else 'kinked'}_up {slope} {convex})"
    return found | {"size": atoms.is_size(step.frame.here, function.size)}


def interpolation(step: Step, place: int) -> Known:
    function, text = step.frame.stated.functions[step.args[0].value], step.frame.here.text
    known, is_vector = function.known, bool(function.variable.shape)
    given = _hypotheses(step, function, step.trees[0].args[1:-1])
    x, y = (text(e.args[-1] if is_vector else binding("j", e.args[-1])) for e in step.trees)
    templates: list[str | None] = ["{up} {x} {y}"] * bool(known.modulus or known.smoothness)
    if known.smoothness:
        templates += [
            f"{lemma} {{x}} {{y}} {{size}} {{up}} {{down}}"
            for lemma in ("interpolates", "cocoercive")
        ]
        templates += ["{down} {x} {y}", "constants_ordered {size} {up} {down}"]
        templates += [
            "change_bounded {x} {y} {lipschitz_map}",
            "smoothness_pos {size} {lipschitz_map}",
        ]
    if known.lipschitz:
        templates += [f"{'rise' if is_vector else 'step'}_bounded {{x}} {{y}} {{lipschitz}}"]
        templates += ["steepness_pos {size} {lipschitz}"]
        bounded = f"{'sub' * (not function.is_smooth)}gradient_bounded"
        has_slope = known.modulus or known.smoothness or known.differentiable
        templates += [f"{bounded} {{x}} {{slope}} {{lipschitz}}"] * bool(has_slope)
    if isinstance(known, Norms):
        dual = "(norm_dual {x} {y} {slope} {homogeneous})"
        templates += [
            "norm_slope {x} {slope} {homogeneous}",
            f"Rle_trans _ _ _ (Rabs_pos _) {dual}",
        ]
        templates += [f"proj{k} (either_side {dual})" for k in (1, 2)]
    return step.filled([each and each.format(**given, x=x, y=y) for each in templates], place)


def monotone(step: Step, place: int) -> Known:
    given = _hypotheses(step, step.frame.stated.functions[step.args[0].value], ())
    points = step.frame.here.text(*(each.args[-1] for each in step.trees))
    return step.filled([f"{given['monotone']} {points} {{p0}} {{p1}}"], place)


def congruence(step: Step, place: int) -> Known:
    """A function that lies above its tangents cannot depend on entries beyond the size."""
    if step.args[0].op != "call":
        return rules.congruence(step, place)
    function, here = step.frame.stated.functions[step.args[0].value], step.frame.here
    (first, second), known = step.trees, function.known
    if not function.variable.shape:
        return step.filled(
            [f"f_equal {here.text(Term('apply', first.args[:-1], 0))} {{p0}}"], place
        )
    if known.count or not (known.modulus or known.smoothness):
        raise Unexportable("the library for Coq has no rule congruence for this function")
    points, up = here.text(first.args[-1], second.args[-1]), _hypotheses(step, function, ())["up"]
    return step.filled([f"value_ext {points} {up} {{p0}}"], place)


def minimiser(step: Step, place: int, least: Minimises, proof: str) -> Known:
    function, text = step.frame.stated.functions[least.function], step.frame.here.text
    known, given = function.known, _hypotheses(step, function, ())
    templates: list[str | None] = [f"gap_pos {proof}"]
    if least.weights:
        given["slope"] = (
            f"(mixed_gradient {text(step.frame.meaning(least.weights))} {given['slope']})"
        )
    each = "{}"
    if not function.variable.shape:
        proof, each = f"(of_number {proof})", "fun x => {} (fun _ => x)"
    if known.modulus and not least.weights:
        templates.append(each.format(f"gap_grows {proof} {given['strongly_convex']}"))
    if known.smoothness and not least.weights:
        positive = f"(smoothness_pos {given['size']} {given['lipschitz_map']})"
        templates.append(each.format(f"gap_dominates {proof} {positive} {given['down']}"))
    flat = f"fermat {proof} {given['slope']}"
    templates += (
        [flat, DUAL] if function.variable.shape else [f"{flat} 1%nat (conj (le_n 1) (le_n 1))"]
    )
    return step.filled(templates, place)
