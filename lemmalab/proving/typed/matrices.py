"""Brings in the spectral facts about the matrices of a goal."""

import itertools
from collections.abc import Sequence

from lemmalab.proving.typed.atoms import closed, components, halves, leaves, network
from lemmalab.proving.typed.drafts import Draft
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


def of_matrices(draft: Draft, roots: Sequence[Term]) -> list[Term]:
    """Take the rules, and return the vectors at which extreme values are attained."""
    normal, atoms = draft.normal, leaves(draft.normal, *roots)
    by_op = {
        op: [*dict.fromkeys(each.args[0] for each in closed(normal, atoms, op))][:MAX_MATRICES]
        for op in ("eigmax", "operator", "nuclear", "det", "inverse", "root")
    }
    traced = [m for m in map(_traced(draft), atoms) if m]
    pairs = [p for a in atoms if a.op == "sum" for p in halves(normal, a) if len(p[0].shape) == 2]
    witnesses = []
    for matrix in by_op["root"]:
        draft.add("root", matrix)
    for matrix in by_op["inverse"]:
        if draft.add("definite", matrix):
            draft.cones.append(of_matrix("inverse", matrix))
        draft.add("inverse", matrix)
    for matrix in by_op["det"]:
        draft.add("determinant", matrix)
        draft.add("definite", matrix, work=60)
    for matrix in by_op["operator"] + by_op["nuclear"]:
        witnesses += _witness(draft, "operator_norm", matrix)
    for matrix in dict.fromkeys(by_op["operator"] + by_op["nuclear"] + traced):
        if _is_symmetric(draft, matrix) and not draft.add("semidefinite", matrix, work=60):
            draft.add("symmetric", matrix)
            by_op["eigmax"] += [matrix, -matrix] * (matrix in by_op["operator"])
    for matrix in by_op["eigmax"] + [side * each for each in traced for side in (1, -1)]:
        witnesses += _witness(draft, "eigenvalue", normal.array(matrix))
    _of_pairs(draft, by_op, atoms)
    for first, second in pairs + [pair[::-1] for pair in pairs]:
        _of_trace(draft, first, second, bool(by_op["eigmax"] or by_op["operator"]))
    return witnesses


def _traced(draft: Draft):  # type: ignore[no-untyped-def]
    def matrix(atom: Term) -> Term | None:
        net = network(draft.normal, atom)
        if len(net.ranges) == len(net.parts) == 1 and (part := net.parts[0]).op == "entry":
            row, [index] = part.args[0], net.ranges
            is_diagonal = row.op == "entry" and row.args[1] == part.args[1] == index
            return row.args[0] if is_diagonal else None
        return None

    return matrix


def _is_symmetric(draft: Draft, matrix: Term) -> bool:
    return len(set(matrix.shape)) == 1 and draft.normal.is_symmetric(matrix)


def _witness(draft: Draft, rule: str, matrix: Term) -> list[Term]:
    found = draft.add(rule, matrix)
    if found and rule == "eigenvalue":
        draft.spare |= {*found[-2:]}
    return [draft.normal.variables[found[0].rpartition(".")[0]].term] if found else []


def _of_pairs(draft: Draft, by_op: dict[str, list[Term]], atoms: Sequence[Term]) -> None:
    """Take what is known of a sum or a product, where that occurs too."""
    sized = by_op["operator"] + by_op["det"] + [a.args[0] for a in atoms if a.op == "frobenius"]

    def occurs(op: str, matrix: Term) -> bool:
        is_typed = op != "det" or len(set(matrix.shape)) == 1
        return is_typed and set(leaves(draft.normal, of_matrix(op, matrix))) <= set(atoms)

    for a, b in itertools.product(dict.fromkeys(sized), repeat=2):
        if a.shape[1] == b.shape[0] and any(
            occurs(op, a @ b) for op in ("operator", "frobenius", "det")
        ):
            draft.add("product", a, b)
    for a, b in itertools.combinations(by_op["det"], 2):
        if a.shape == b.shape and occurs("det", a + b):
            draft.add("minkowski", a, b)
    for a, b in itertools.permutations(by_op["det"], 2):
        if a.shape == b.shape and any(
            not draft.normal.entries(b - a - c)[1] for c in draft.cones if c.shape == a.shape
        ):
            draft.add("minkowski", a, b - a)
            draft.add("determinant", b - a)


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
    for left, right in itertools.product(
        spectral + ([] if with_spectrum else around(first)), plain
    ):
        draft.add("trace_of_product", left, right)
