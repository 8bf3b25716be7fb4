"""One step towards the normal form of anything that is no polynomial and no sum."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from lemmalab.kernel.atoms import NONNEGATIVE
from lemmalab.kernel.typed.forms import combined, number
from lemmalab.reporting.coq.script import chained, congruent
from lemmalab.reporting.coq.syntax import ONE, ZERO, Unexportable, make, raised
from lemmalab.reporting.coq.typed import forms, trees
from lemmalab.reporting.coq.typed.normal import Algebra, Step
from lemmalab.reporting.coq.typed.trees import FIRST, array, at, fun, nat
from lemmalab.statements.terms import Term, const, var

NORMS = ("norm", "frobenius", "operator", "nuclear")
_SQUARES = {"norm": ("dot", "dot_square"), "frobenius": ("inner", "inner_square")}


def rewritten(here: Algebra, tree: Term) -> Step:
    if other := unfolded(tree):
        return other, None
    match tree.op:
        case "raise":
            return _squared(here, tree.args[0])
        case op if op == "det" or trees.spine(tree)[0].op == "inverse":
            return _of_matrix(here, tree)
        case "var" | "at" | "apply":
            return _entry(here, tree)
        case "INR":
            return _as_real(here, tree.args[0])
        case op if op in _SQUARES and not tree.free:
            return make("root", make(_SQUARES[op][0], *tree.args, tree.args[-1]), value=2), None
        case op if op in (*NORMS, "eigmax"):
            return _scaled(here, tree)
        case "root" if tree.value == 2 and (step := _as_length(here, tree.args[0])):
            return step
    found = [here.normal(each) for each in tree.args]
    other = Term(tree.op, tuple(each.tree for each in found), tree.value)
    if other != tree:
        proofs = [here.proof(each) for each in found] if any(e.proof for e in found) else []
        return other, congruent(tree, proofs)
    if tree.op == "power" and (exponent := number(found[1].form)) is not None:
        return _power(here, tree, exponent)
    return _multiplicative(here, tree) if tree.op in ("inv", "abs") else (tree, None)


def unfolded(tree: Term) -> Term | None:
    """Return what the library defines it to be."""
    head, places = trees.spine(tree)

    def column(matrix: Term, j: Term) -> Term:
        return array(lambda i: at(matrix, i, j), tree)

    def folded(op: str, size: Term, term: Callable[[Term], Term]) -> Term:
        return make(op, FIRST, size, array(term, tree))

    match head.op, (*head.args, *places):
        case "div", (a, b):
            return make("mul", a, make("inv", b))
        case "dot", (size, x, y):
            return folded("Sum", size, lambda i: make("mul", at(x, i), at(y, i)))
        case "inner", (rows, columns, a, b):
            return folded("Sum", rows, lambda i: make("dot", columns, at(a, i), at(b, i)))
        case "trace", (size, a):
            return folded("Sum", size, lambda i: at(a, i, i))
        case "form", (size, a, u, v):
            return make("dot", size, make("vecmat", size, u, a), v)
        case "norm_1" | "norm_max" as op, (size, x):
            return folded("Sum" if op == "norm_1" else "Maximum", size, lambda i: abs(at(x, i)))
        case "norm_p", (order, size, x):
            total = folded("Sum", size, lambda i: make("power", abs(at(x, i)), order))
            return make("power", total, make("div", ONE, order))
        case "eigmin", (size, a):
            return -make("eigmax", size, array(lambda i: array(lambda j: -at(a, i, j), a, i), a))
        case "matvec", (size, a, x, i):
            return make("dot", size, at(a, i), x)
        case "vecmat", (size, x, a, j):
            return make("dot", size, x, column(a, j))
        case "matmul", (size, a, b, i, j):
            return make("dot", size, at(a, i), column(b, j))
        case "headed", (first, rest, Term("nat", (Term("const", _, k),)), *others):
            return at(first, *others) if k <= 1 else at(rest, nat(const(k - 1)), *others)
        case "transpose", (a, i, j):
            return at(a, j, i)
        case "outer", (x, y, i, j):
            return make("mul", at(x, i), at(y, j))
    return None


def _squared(here: Algebra, root: Term) -> Step:
    [*sizes, base] = root.args
    if root.op == "abs":
        return raised(base, 2), f"(pow2_abs {here.text(base)})"
    if root.op == "root":
        return base, f"(pow2_sqrt {here.text(base)} {here.sign(base, NONNEGATIVE).of(NONNEGATIVE)})"
    op, lemma = _SQUARES[root.op]
    return make(op, *sizes, base, base), f"(pow2_sqrt _ ({lemma} {here.text(*root.args)}))"


def _as_length(here: Algebra, square: Term) -> Step | None:
    for length in here.lengths:
        others = replace(here, lengths=tuple(each for each in here.lengths if each != length))
        product = make(_SQUARES[length.op][0], *length.args, length.args[-1])
        if proof := others.equal(square, product):
            return length, f"(f_equal sqrt {proof})"
    return None


def _power(here: Algebra, tree: Term, exponent: Fraction) -> Step:
    (base, given), (top, bottom) = tree.args, exponent.as_integer_ratio()
    if not (0 <= top <= 256 and bottom <= 64):
        return tree, None
    if bottom == 1:
        return make("raise", base, value=top), f"(power_natural {top} {here.text(base)})"
    proof = f"rewrite (power_ratio {top - 1} {bottom}){', root_two' * (bottom == 2)}"
    proof += f"; [ring | simpl; lra | rewrite (floor_is {top // bottom}); simpl; lra]"
    general = make("==", make("power", var("x"), given), raised(var("x"), exponent))
    lemma = here.sheet.proved(f" x : {here.sheet.text(general, 200)}", proof)
    return raised(base, exponent), f"({lemma} {here.text(base)})"


def _multiplicative(here: Algebra, tree: Term) -> Step:
    """A reciprocal or an absolute value, factor by factor."""
    [base], op = tree.args, tree.op
    form = here.normal(base).form
    if (value := number(form)) is not None:
        other = const(abs(value) if op == "abs" else value and 1 / value)
        tactic = "unfold Rabs; destruct Rcase_abs; lra" if op == "abs" else "apply inv_of; lra"
        is_void = op == "inv" and not value
        return other, "Rinv_0" if is_void else here.lemma(make("==", tree, other), tactic)
    scale = forms.leading(form)
    parts = [const(scale), forms.written(combined((1 / scale, form)))]
    if scale == 1:
        powers = forms.factors(*form) if len(form) == 1 else [(base, 1)]
        first, *others = [atom for atom, power in powers for _ in range(power)]
        parts = [first, forms.multiplied(others)] if others else []
    if parts:
        product, name = make("mul", *parts), "Rabs" if op == "abs" else "inv"
        same = f"(f_equal {name} {here.proof((product, here.ring(base, product)))})"
        split = f"({'Rabs_mult' if op == 'abs' else 'inv_times'} {here.text(*parts)})"
        return make("mul", *(make(op, each) for each in parts)), chained(same, split)
    if op == base.op == "inv":
        return base.args[0], f"(inv_twice {here.text(*base.args)})"
    if op == "abs" and base.op in ("abs", *NORMS):
        return base, f"(Rabs_pos_eq _ {here.sign(base, NONNEGATIVE).of(NONNEGATIVE)})"
    return tree, None


def _as_real(here: Algebra, place: Term) -> Step:
    [index] = place.args
    parts = [nat(each) for each in index.args]
    other = Term(index.op, tuple(make("INR", each) for each in parts), index.value)
    match index.op:
        case "const":
            return index, f"(INR_IZR_INZ {index.value})"
        case "add" | "mul":
            return other, f"({'plus' if index.op == 'add' else 'mult'}_INR {here.text(*parts)})"
        case "sub" if ordered := here.ordered(parts[1], parts[0]):
            return other, f"(minus_INR {here.text(*parts)} {ordered})"
    return make("INR", place), None


def _scaled(here: Algebra, tree: Term) -> Step:
    """Bring the entries to their normal form, and take out a rational factor."""
    (*sizes, given), inside, indices = tree.args, here, []
    for size in sizes * 2 if tree.op == "eigmax" else sizes:
        inside, _, index = inside.entered(FIRST, size)
        indices.append(index)
    entry, names = at(given, *indices), [each.args[0].value for each in indices]
    if tree.op == "eigmax":
        entry = (entry + at(given, *indices[::-1])) / 2
    form, found, proof = inside.normal(entry)
    scale = abs(forms.leading(form)) if tree.op == "eigmax" else forms.leading(form)
    rest = forms.written(combined((1 / scale, form))) if form else at(make("Id"), FIRST, indices[0])
    product = make("mul", const(scale), rest)
    for name in reversed(names):
        rest = fun(name, rest)
    other = make(tree.op, *sizes, rest)
    if scale == 1 and (other == tree or proof is None):
        return other, None
    each = inside.proof((product, chained(proof, inside.ring(found, product))))
    premises = [] if tree.op in _SQUARES else [is_size(here, sizes[-1])]
    if tree.op == "eigmax":
        premises.append(here.sign(const(scale), NONNEGATIVE).of(NONNEGATIVE))
    premises.append(f"(fun {' '.join(f'{name} D{name}' for name in names)} => {each})")
    arguments = " ".join([here.text(*sizes, const(scale), given, rest), *premises])
    factor = const(scale) if tree.op == "eigmax" else abs(const(scale))
    return make("mul", factor, other), f"({tree.op}_scaled {arguments})"


def _of_matrix(here: Algebra, tree: Term) -> Step:
    """A determinant, or an entry of an inverse."""
    head, places = trees.spine(tree)
    size, given = head.args
    rows, first, i = here.entered(FIRST, size)
    inside, second, j = rows.entered(FIRST, size)
    binders = f"fun {first} D{first} {second} D{second}"
    _, entry, proof = inside.normal(at(given, i, j))
    if (matrix := fun(first, fun(second, entry))) != given:
        lemma = f"{head.op}_ext {here.text(size, given, matrix, *places)}"
        proof = proof and f"({lemma} ({binders} => {proof}))"
        return at(make(head.op, size, matrix), *places), proof
    for k, place in enumerate(places, start=len(head.args)):
        if (step := _argument(here, place, 0))[0] != place:
            return _replaced(here, tree, k, step, 0)
    is_backwards = places and forms.place(places[1]) < forms.place(places[0])
    if is_backwards and (same := inside.equal(entry, at(given, j, i))):
        lemma = f"inverse_flip {here.text(size, given, *places)}"
        return at(head, *places[::-1]), f"({lemma} ({binders} => {same}))"
    return tree, None


def is_size(here: Algebra, size: Term) -> str:
    if proof := here.ordered(FIRST, size):
        return proof
    raise Unexportable("a size is not plainly positive")


def instance(
    here: Algebra, claim: Term, proof: str, places: Sequence[Term]
) -> tuple[Term, str] | None:
    """Apply a claim about each index to these, if they are plainly in its ranges."""
    for place in places:
        claim = trees.opened(claim)
        if claim.op != "each" or not (within := here.within(place, *claim.args[:2])):
            return None
        claim, proof = at(claim.args[2], place), f"({proof} {here.text(place)} {within})"
    return claim, proof


def declared_of(here: Algebra, atom: Term) -> Iterator[tuple[Term, str]]:
    """Yield what is declared of a variable, or of its entry."""
    head, places = trees.spine(atom)
    for k, claim in enumerate(here[head.value].claims if head.op == "var" else ()):
        if found := instance(here, claim, f"D{head.value}_{k}", places):
            yield found


def _entry(here: Algebra, tree: Term) -> Step:
    """An entry of a variable, of a gradient or of the identity, or the value of a function."""
    head, places = trees.spine(tree)
    args = (*head.args, *places)
    for k, part in enumerate(args):
        if k >= (1 if head.op == "apply" else len(head.args)):
            axes = int(head.op == "apply" and k == len(head.args) - 1 and head.value)
            if (step := _argument(here, part, axes))[0] != part:
                return _replaced(here, tree, k, step, axes)
    if head.op == "Id":
        if (gap := here.gap(*places)) == 0:
            return ONE, f"(Id_same {here.text(places[0])})"
        if gap is not None:
            apart = here.counted(places[0], "!=", places[1])
            return ZERO, f"(Id_other {here.text(*places)} {apart})"
        return at(head, *sorted(places, key=forms.place)), f"(Id_flip {here.text(*places)})"
    for claim, proof in declared_of(here, tree):
        if claim.op == "==" and claim.args[0] == tree:
            other = claim.args[1]
            if trees.spine(other)[0] != head or forms.place(other) < forms.place(tree):
                return other, proof
    return tree, None


def _argument(here: Algebra, part: Term, axes: int) -> Step:
    """The proof for a vector is one about each of its entries."""
    if part.op == "nat":
        other = here.tidy(part)
        return other, here.counted(part, "==", other) if other != part else None
    if not axes:
        return here.normal(part)[1:]
    inside, name, index = here.entered(None, None)
    _, entry, proof = inside.normal(at(part, index))
    return fun(name, entry), proof and f"(fun {name} => {proof})"


def _replaced(here: Algebra, tree: Term, k: int, step: Step, axes: int) -> Step:
    head, places = trees.spine(tree)
    (other, proof), args = step, [*head.args, *places]

    def rebuilt(part: Term) -> Term:
        new = [*args[:k], part, *args[k + 1 :]]
        return at(Term(head.op, tuple(new[: len(head.args)]), head.value), *new[len(head.args) :])

    name = trees.fresh("j" if other.op == "nat" else f"y{axes}_", tree.free)
    hole = trees.binding(name, rebuilt(nat(var(name)) if other.op == "nat" else var(name)))
    lemma = f"at_equal {here.text(hole, args[k], other)}" if axes else f"f_equal {here.text(hole)}"
    return rebuilt(other), proof and f"({lemma} {proof})"
