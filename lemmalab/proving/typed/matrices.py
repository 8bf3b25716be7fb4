"""Brings in the spectral facts about the matrices of a goal."""

import itertools
from collections.abc import Sequence

from lemmalab.kernel.typed.facts import ZERO
from lemmalab.kernel.typed.forms import ordered, written
from lemmalab.kernel.typed.normal import ONE
from lemmalab.proving.typed.atoms import closed, components, halves, network
from lemmalab.proving.typed.drafts import Draft
from lemmalab.proving.typed.instances import by_order
from lemmalab.statements import terms
from lemmalab.statements.statement import Relation, Statement, Symmetric
from lemmalab.statements.terms import Term, identity, of_matrix

MAX_MATRICES = 6


def declared_cones(statement: Statement) -> list[Term]:
    """List the matrices that the domains and the hypotheses make positive semidefinite."""
    found = []
    for variable in statement.variables:
        if isinstance(domain := variable.domain, Symmetric) and len(variable.shape) == 2:
            matrix, unit = variable.term, identity(variable.shape[0])
            low, high = domain.low, domain.high
            found += [matrix] * bool(low and (low.op != "const" or low.value >= 0))
            found += [matrix - low * unit] if low and low.value != 0 else []
            found += [high * unit - matrix] if high else []
    orders = [h for h in statement.hypotheses if isinstance(h, Relation) and h.op == "<<"]
    return found + [each.right - each.left for each in orders]


def as_written(draft: Draft, goal: Relation) -> list[Term]:
    """List vectors that expanding would hide: sums beside eigenvalues, and ends of a form."""
    is_spectral = any(atom.op in ("eigmax", "operator") for atom in draft.leaves(*goal.terms))
    parts = (arg for each in closed(draft.normal, goal.terms, "dot", "norm") for arg in each.args)
    found = [each for each in parts if is_spectral and each.op in ("add", "sub")]
    found += closed(draft.normal, goal.terms, "var")
    return [each for each in dict.fromkeys(found) if len(each.shape) == 1][:4]


def images(draft: Draft, goal: Relation) -> list[str]:
    """Bound each length of a matrix times a vector, where the goal has that matrix's norm."""
    atoms, names = set(draft.leaves(*goal.terms)), list[str]()
    for vector in (each.args[0] for each in closed(draft.normal, goal.terms, "norm")):
        if vector.op == "dot" and len((matrix := vector.args[0]).shape) == 2:
            is_there = set(draft.leaves(of_matrix("operator", matrix))) <= atoms
            if is_there and (found := draft.add("operator_norm", matrix)):
                names += draft.add("at", vector.args[1], of=found[0]) or []
    return names


def of_matrices(draft: Draft, roots: Sequence[Term]) -> list[Term]:
    """Take the rules, and return the vectors at which extreme values are attained."""
    normal, atoms = draft.normal, draft.leaves(*roots)
    by_op = {
        op: [*dict.fromkeys(each.args[0] for each in closed(normal, atoms, op))][:MAX_MATRICES]
        for op in ("eigmax", "operator", "nuclear", "det", "inverse", "root")
    }
    traced = [matrix for atom in atoms if (matrix := _traced(atom))]
    pairs = [p for a in atoms if a.op == "sum" for p in halves(normal, a) if len(p[0].shape) == 2]
    witnesses = [_witness(draft, "eigenvalue", each) for each in by_op["eigmax"]]
    for matrix in by_op["root"]:
        _if_ordered(draft, "root", matrix)
    for matrix in by_op["det"]:
        if of_rank_two(draft, matrix):
            continue
        _if_ordered(draft, "determinant", matrix)
    for matrix in dict.fromkeys(by_op["inverse"] + by_op["det"]):
        if _is_symmetric(draft, matrix) and draft.add("definite", matrix, work=300):
            draft.cones += [of_matrix("inverse", matrix)] * (matrix in by_op["inverse"])
    for matrix in by_op["inverse"]:
        draft.add("inverse", matrix)
    for matrix in by_op["operator"] + by_op["nuclear"]:
        attaining = _witness(draft, "operator_norm", matrix)
        if not (_is_symmetric(draft, matrix) and pairs) and of_matrix(
            "operator", matrix
        ) in draft.leaves(roots[0]):
            witnesses.append(attaining)
    for matrix in (each for each in draft.cones if each.op == "var"):
        uses = (sum(matrix.value in part.free for part in network(atom).parts) for atom in atoms)
        if max(uses, default=0) == 2 and not traced:
            _if_ordered(draft, "semidefinite", matrix)
    for matrix in dict.fromkeys(by_op["operator"] + by_op["nuclear"] + traced):
        if _is_symmetric(draft, matrix):
            _ = _if_ordered(draft, "semidefinite", matrix) or draft.add("symmetric", matrix)
        for side in (matrix, -matrix) if len(set(matrix.shape)) == 1 else ():
            _witness(draft, "eigenvalue", normal.array(side))
    _of_pairs(draft, by_op, atoms)
    _spare_other_powers(draft, roots)
    for first, second in pairs + [pair[::-1] for pair in pairs if pair[0] != pair[1]]:
        _of_trace(draft, first, second, bool(by_op["eigmax"] or by_op["operator"] or traced))
    return [each for each in witnesses if each]


def of_rank_two(draft: Draft, matrix: Term) -> list[str] | None:
    """Take the determinant of the identity plus one or two outer products."""
    (i, j), form = draft.normal.entries(matrix)
    columns: dict[Term, Term] = {}
    for monomial, coefficient in ordered(form):
        right = frozenset(factor for factor in monomial if j.value in factor[0].free)
        if i.value not in (row := written({right: coefficient**0})).free:
            columns[row] = columns.get(row, ZERO) + written({monomial - right: coefficient})
        elif not any(part.op == "identity" for part in terms.walk(row)):
            return None
    if not 0 < len(columns) <= 2:
        return None
    pairs = [
        (
            terms.over("stack", i, ONE, matrix.shape[0], column),
            terms.over("stack", j, ONE, matrix.shape[0], row),
        )
        for row, column in columns.items()
    ]
    vectors = [draft.normal.array(each) for pair in pairs for each in pair]
    found = draft.add("rank_two", matrix, *[*vectors, 0 * vectors[0], vectors[1]][:4])
    draft.claims += [name for name in found or () if name not in draft.claims]
    return found


def _spare_other_powers(draft: Draft, roots: Sequence[Term]) -> None:
    """A power or a logarithm of a determinant takes work, and helps only where it occurs."""

    def powers(*sides: Term) -> set[Term]:
        atoms = {atom for side in sides for each in draft.normal.value(side) for atom, _ in each}
        return {each for each in terms.walk(*atoms) if each.op in ("pow", "sqrt", "log")}

    for (rule, *_), names in draft.taken.items():
        for name in names or () if rule in ("determinant", "minkowski") else ():
            is_wanted = powers(*draft.scope.known[name][0].terms) <= powers(*roots)  # type: ignore[union-attr]
            (draft.spare.discard if is_wanted else draft.spare.add)(name)


def _if_ordered(draft: Draft, rule: str, *matrices: Term) -> list[str] | None:
    return draft.add(rule, *matrices, solve=by_order)


def _traced(atom: Term) -> Term | None:
    net = network(atom)
    if len(net.ranges) == len(net.parts) == 1 and (part := net.parts[0]).op == "entry":
        row, [index] = part.args[0], net.ranges
        return row.args[0] if row.op == "entry" and row.args[1] == part.args[1] == index else None
    return None


def _is_symmetric(draft: Draft, matrix: Term) -> bool:
    return len(set(matrix.shape)) == 1 and draft.normal.is_symmetric(matrix)


def _witness(draft: Draft, rule: str, matrix: Term) -> Term | None:
    found = draft.add(rule, matrix)
    if found and rule == "eigenvalue":
        draft.spare |= {*found[-2:]}
    return draft.witness(found) if found else None


def _of_pairs(draft: Draft, by_op: dict[str, list[Term]], atoms: Sequence[Term]) -> None:
    """Take what is known of a sum or a product, where that occurs too."""
    sized = by_op["operator"] + by_op["det"] + [a.args[0] for a in atoms if a.op == "frobenius"]

    def occurs(op: str, matrix: Term) -> bool:
        is_typed = op != "det" or len(set(matrix.shape)) == 1
        return is_typed and set(draft.leaves(of_matrix(op, matrix))) <= set(atoms)

    for a, b in itertools.product(dict.fromkeys(sized), repeat=2):
        if a.shape[1] == b.shape[0] and any(
            occurs(op, a @ b) for op in ("operator", "frobenius", "det")
        ):
            draft.add("product", a, b)
    for a, b in itertools.combinations(by_op["det"], 2):
        if a.shape == b.shape and occurs("det", a + b):
            _if_ordered(draft, "minkowski", a, b)
    for a, b in itertools.permutations(by_op["det"], 2):
        if a.shape == b.shape and any(
            not draft.normal.entries(b - a - c)[1] for c in draft.cones if c.shape == a.shape
        ):
            _if_ordered(draft, "minkowski", a, b - a)
            _if_ordered(draft, "determinant", b - a)


def _of_trace(draft: Draft, first: Term, second: Term, with_spectrum: bool) -> None:
    """Bound the trace of a product by what is known of each factor."""
    if not (_is_symmetric(draft, first) and _is_symmetric(draft, second)):
        return

    def around(matrix: Term) -> list[Term]:
        alike = [each for each in draft.cones if each.shape == matrix.shape]
        return [each for each in alike if matrix in components(draft.normal, each)]

    unit, top, bottom = (
        identity(first.shape[0]),
        *(of_matrix(op, first) for op in ("eigmax", "eigmin")),
    )
    spectral = [top * unit - first, first - bottom * unit]
    plain = [
        each for each in around(second) if not any(p.op == "identity" for p in terms.walk(each))
    ]
    for side in (first, -first) if plain else ():
        _witness(draft, "eigenvalue", draft.normal.array(side))
    for left, right in itertools.product(
        spectral + ([] if with_spectrum else around(first)), plain
    ):
        _if_ordered(draft, "trace_of_product", left, right)
