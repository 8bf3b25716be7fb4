"""Proves what is plain from a claim's form and from the variables' ranges, or from a like claim."""

from collections.abc import Iterator, Sequence
from functools import reduce

from lemmalab.kernel.atoms import ANY, NONNEGATIVE, NONZERO, POSITIVE, Signs
from lemmalab.reporting.coq.script import Sign, named, number
from lemmalab.reporting.coq.statement import RELATIONS
from lemmalab.reporting.coq.syntax import ZERO, Unexportable, is_polynomial, make
from lemmalab.reporting.coq.typed import atoms, forms, sums, trees
from lemmalab.reporting.coq.typed.context import Declared
from lemmalab.reporting.coq.typed.normal import Algebra, Step
from lemmalab.reporting.coq.typed.trees import FIRST, FOLDS, at, slack
from lemmalab.statements.terms import Term, const, var

Known = tuple[Term, str]
"""A claim and its proof."""

_NEVER_NEGATIVE = {"abs": "Rabs_pos", "norm": "norm_pos", "frobenius": "frobenius_pos"}
_CLOSED = {
    "Sum": ("Rplus_le_le_0_compat", "Rplus_lt_0_compat"),
    "Product": ("Rmult_le_pos", "Rmult_lt_0_compat"),
}


class Prover(Algebra):
    def rewritten(self, tree: Term) -> Step:
        return (sums if tree.op in FOLDS else atoms).rewritten(self, tree)

    # Signs.

    def sign(self, tree: Term, wanted: Signs) -> Sign:
        found = self.remembered("sign", tree, lambda here: here._by_form(tree))
        if not found.signs <= wanted and (normal := self.normal(tree)).tree != tree:
            other = self.sign(normal.tree, wanted)
            return other.moved(normal.proof) if other.signs < found.signs else found
        return found

    def _by_form(self, tree: Term) -> Sign:
        found = self._of_parts(tree)
        if found is None or found.signs == ANY:
            return Sign(ANY, f"(any {self.text(tree)})")
        claim = f"sign {named(found.signs)} {self.text(tree)}"
        if tree.op == "const":
            return found
        return Sign(found.signs, self.lemma(claim, f"exact {found.proof}"))

    def _of_parts(self, tree: Term) -> Sign | None:
        def part(k: int) -> Sign:
            """Sums within sums are left as they are, since the whole will be multiplied out."""
            is_within = {tree.op, tree.args[k].op} <= {"add", "sub", "mul", "neg"}
            return self.sign(tree.args[k], ANY if is_within else NONNEGATIVE)

        def weakly(lemma: str, *more: str) -> Sign:
            applied = " ".join([lemma, self.text(*tree.args), *more])
            return Sign(NONNEGATIVE, f"(weakly ({applied}))")

        match tree.op:
            case "const":
                return number(tree.value)
            case "add" | "sub":
                return part(0).plus(part(1) if tree.op == "add" else part(1).negated())
            case "neg":
                return part(0).negated()
            case "mul":
                return part(0).times(part(1))
            case "raise":
                base = self.sign(tree.args[0], NONNEGATIVE if tree.value % 2 else ANY)
                return base.raised(tree.value)
            case "inv" if (base := part(0)).signs <= NONZERO:
                return base._replace(proof=f"(inv_sign {base.proof} eq_refl)")
            case "inv" if (base := part(0)).signs <= NONNEGATIVE:
                return Sign(NONNEGATIVE, f"(inv_weak {base.of(NONNEGATIVE)})")
            case "root" if tree.value == 2 and (base := part(0)).signs == POSITIVE:
                return Sign(POSITIVE, f"(positively (sqrt_lt_R0 _ {base.proof}))")
            case "root" if tree.value > 2 and (base := part(0)).signs == POSITIVE:
                root = f"(root_facts {tree.value - 1} {base.of(NONNEGATIVE)})"
                return Sign(POSITIVE, f"(base_sign _ {root} {base.proof})")
            case "root":
                return weakly("sqrt_pos" if tree.value == 2 else f"root_weak {tree.value}")
            case "abs" if (base := part(0)).signs <= NONZERO:
                return Sign(POSITIVE, f"(positively (Rabs_pos_lt _ {base.of(NONZERO)}))")
            case op if op in _NEVER_NEGATIVE:
                return weakly(_NEVER_NEGATIVE[op])
            case "operator" | "nuclear":
                return weakly(f"{tree.op}_pos", atoms.is_size(self, tree.args[1]))
            case "exp":
                return Sign(POSITIVE, f"(positively (exp_pos {self.text(*tree.args)}))")
            case "INR" if above := self.ordered(FIRST, tree.args[0]):
                return Sign(POSITIVE, f"(positively (lt_0_INR _ {above}))")
            case "INR":
                return weakly("pos_INR")
            case "power" if (base := part(0)).signs <= NONNEGATIVE:
                lemma = "positively (power_facts" if 0 not in base.signs else "weakly (power_weak"
                signs = base.signs | POSITIVE
                return Sign(signs, f"({lemma} {self.text(tree.args[1])} {base.of(signs)}))")
            case "max" | "min" | "where":
                return self._of_choice(tree, [self.sign(e, NONNEGATIVE) for e in tree.args[-2:]])
            case op if op in FOLDS:
                return self._of_fold(tree)
        if other := atoms.unfolded(tree):
            return self.sign(other, ANY)
        for claim, proof in self._bounds(tree):
            if (end := claim.args[0]).op == "const" and end.value >= 0:
                rest = self.ring(tree, make("add", slack(claim), end))
                return self.of_slack(claim, proof).plus(number(end.value)).moved(rest)
        return None

    def _of_choice(self, tree: Term, parts: Sequence[Sign]) -> Sign | None:
        if tree.op != "max":
            signs = parts[0].signs | parts[1].signs
            given = [self.text(tree.args[0])] if tree.op == "where" else []
            given += [each.of(signs) for each in parts]
            lemma = "min_sign" if tree.op == "min" else "choose_sign"
            return Sign(signs, f"({lemma} {named(signs)} {' '.join(given)})")
        for signs, k in ((signs, k) for signs in (POSITIVE, NONNEGATIVE) for k in (0, 1)):
            if parts[k].signs <= signs:
                other, is_weak = self.text(tree.args[1 - k]), str(0 in signs).lower()
                return Sign(
                    signs, f"(proj{k + 1} (max_sign {other} {is_weak} {parts[k].of(signs)}))"
                )
        return None

    def _of_fold(self, tree: Term) -> Sign | None:
        low, high, terms = tree.args
        inside, name, index = self.entered(low, high)
        each, is_filled = inside.sign(at(terms, index), NONNEGATIVE), self.ordered(low, high)
        if not each.signs <= NONNEGATIVE:
            return None
        signs = POSITIVE if is_filled and each.signs == POSITIVE else NONNEGATIVE
        holds = f"(sign {named(signs)})"
        closed = f"(fun a b => {'Rmax' if tree.op == 'Maximum' else 'Rmin'}_case a b {holds})"
        closed = _CLOSED[tree.op][0 not in signs] if tree.op in _CLOSED else closed
        empty = "Rle_0_1" if tree.op == "Product" else "(Rle_refl 0)"
        some = f"(or_intror {empty})" if 0 in signs else f"(or_introl {is_filled})"
        given = f"{FOLDS[tree.op]} {self.text(*tree.args)} {holds} {closed} {some}"
        return Sign(signs, f"(over_all {given} (fun {name} D{name} => {each.of(signs)}))")

    def of_slack(self, relation: Term, proof: str) -> Sign:
        _, word, signs = RELATIONS[relation.op]
        return Sign(signs, f"(of_{word} {proof})")

    def _bounds(self, atom: Term) -> Iterator[Known]:
        claims = atoms.declared_of(self, atom)
        yield from (e for e in claims if e[0].op in ("<=", "<") and atom in e[0].args)
        if atom.op == "INR" and (index := atom.args[0].args[0]).op == "var":
            declared, place = self[index.value], atom.args[0]
            for low, high in ((declared.low, place), (place, declared.high)):
                if low and high and (proof := self.ordered(low, high)):
                    yield make("<=", make("INR", low), make("INR", high)), f"(le_INR _ _ {proof})"

    def _bounded(self, tree: Term, wanted: Signs, depth: int) -> Sign | None:
        """Show a sign, if need be by putting for a variable the end of its range."""
        if (found := self.sign(tree, wanted)).signs <= wanted:
            return found
        for monomial, value in forms.ordered(self.normal(tree).form) if depth else ():
            [(atom, power), *others] = monomial or [(ZERO, 0)]
            for claim, proof in self._bounds(atom) if power == 1 and not others else ():
                if claim.args[value > 0] == atom:
                    share = make("mul", const(abs(value)), slack(claim))
                    used = number(abs(value)).times(self.of_slack(claim, proof))
                    rest = self.normal(make("sub", tree, share)).tree
                    needed = wanted if 0 in used.signs else NONNEGATIVE
                    if other := self._bounded(rest, needed & NONNEGATIVE, depth - 1):
                        return other.plus(used).moved(self.equal(tree, make("add", rest, share)))
        return None

    # Claims.

    def evident(self, claim: Term, depth: int = 4) -> str | None:
        def work(here: Prover) -> str | None:
            proof = here._evident(claim, depth)
            return proof and here.lemma(claim, f"exact {proof}")

        return self.remembered(f"evident {depth}", claim, work)

    def _evident(self, claim: Term, depth: int) -> str | None:
        if claim.op in ("each", "all"):
            inside, binders, place = self.inside(claim)
            proof = inside.evident(at(claim.args[-1], place), depth)
            return proof and f"(fun {binders} => {proof})"
        if claim.op == "implies":
            proof = self.evident(claim.args[1], depth)
            return proof and f"(fun _ => {proof})"
        if claim.op in ("whole", "=="):
            return self._whole(*claim.args) if claim.op == "whole" else self.equal(*claim.args)
        if claim.op == "has_power":
            base = self.sign(claim.args[0], POSITIVE)
            return f"(or_introl {base.proof})" if base.signs == POSITIVE else None
        if claim.op not in RELATIONS:
            return None
        for known, proof in (each for side in claim.args for each in atoms.declared_of(self, side)):
            if known == claim:
                return proof
        _, word, signs = RELATIONS[claim.op]
        if claim.args[claim.op == "!="] == ZERO:
            found = self._bounded(claim.args[claim.op != "!="], signs, depth)
            return found and found.of(signs)
        found = self._bounded(slack(claim), signs, depth)
        return found and f"(to_{word} {found.of(signs)})"

    def _whole(self, tree: Term) -> str | None:
        _, other, equation = self.normal(tree)

        def of(part: Term) -> str | None:
            parts = [of(each) for each in part.args] if is_polynomial(part) else []
            if None in parts or (part.op == "const" and part.value.denominator > 1):
                return None
            match part.op:
                case "const":
                    return f"(whole_number ({part.value}))"
                case "add" | "mul":
                    lemma = "whole_plus" if part.op == "add" else "whole_times"
                    return f"({lemma} {parts[0]} {parts[1]})"
                case "raise":
                    times = "(whole_times {1} {0})".format
                    return reduce(times, parts * part.value, "(whole_number 1)")
                case "INR" | "floor":
                    lemma = "whole_nat" if part.op == "INR" else "floor_whole"
                    return f"({lemma} {self.text(*part.args)})"
            claims = atoms.declared_of(self, part)
            return next((proof for claim, proof in claims if claim.op == "whole"), None)

        proof = of(other)
        return proof and (f"(eq_ind_r whole {proof} {equation})" if equation else proof)

    def inside(self, claim: Term) -> tuple["Prover", str, Term]:
        """Go under a quantifier. Return the context, what `fun` must bind, and the variable."""
        if claim.op == "each":
            inside, name, place = self.entered(*claim.args[:2])
            return inside, f"{name} D{name}", place
        name = trees.fresh(claim.args[0].args[0].value.rstrip("0123456789"), self.local)
        return self.declaring(Declared(name, claim.value)), name, var(name)

    def carried(self, known: Known, wanted: Term, given: Sequence[Known] = ()) -> str | None:
        """Prove a claim from one that differs only in its spelling, or in the order of premises."""
        claim, proof = known
        if trees.tidied(claim) == trees.tidied(wanted):
            return proof
        claim, wanted = trees.opened(claim), trees.opened(wanted)
        if wanted.op == "implies":
            name = self.sheet.fresh("G")
            found = self.carried(known, wanted.args[1], [*given, (wanted.args[0], name)])
            return found and f"(fun {name} : {self.text(wanted.args[0])} => {found})"
        if claim.op == "implies":
            found = self.among(given, claim.args[0])
            return found and self.carried((claim.args[1], f"({proof} {found})"), wanted, given)
        if claim.op != wanted.op or claim.value != wanted.value:
            return None
        if claim.op in ("each", "all"):
            inside, binders, place = self.inside(wanted)
            general = at(claim.args[-1], place), f"({proof} {self.text(place)})"
            step = atoms.instance(inside, claim, proof, [place]) if claim.op == "each" else general
            found = step and inside.carried(step, at(wanted.args[-1], place), given)
            return found and f"(fun {binders} => {found})"
        if claim.op == "has_power":
            same = [self.equal(a, b) for a, b in zip(claim.args, wanted.args, strict=True)]
            return f"(power_moved {proof} {same[0]} {same[1]})" if all(same) else None
        found = self.equal(slack(claim), slack(wanted)) if claim.op in RELATIONS else None
        if claim.op == "==" and not found:
            found, proof = self.equal(make("sub", *claim.args), slack(wanted)), f"(eq_sym {proof})"
        return found and f"({RELATIONS[claim.op][1]}_moved {proof} {found})"

    def among(self, known: Sequence[Known], wanted: Term) -> str | None:
        """Prove a claim from any one of several, or from none."""
        found = next(filter(None, (self.carried(each, wanted) for each in known)), None)
        return found or self.evident(wanted)


def needed(proof: str | None, what: str) -> str:
    if not proof:
        raise Unexportable(f"{what} could not be followed in Coq")
    return proof
