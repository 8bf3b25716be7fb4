"""For each conclusion of each typed rule, a certificate whose goal is that conclusion."""

from fractions import Fraction

from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed.facts import Fact, positivity, symmetry
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.proving import boxes, scalars
from lemmalab.proving.effort import Effort
from lemmalab.statements import records, terms
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Norms,
    Numbers,
    Relation,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import apply, call, const, entry, norm, of_matrix, over, var

ZERO, ONE, TWO = map(const, range(3))
m, d, k, s, t, mu, L, i = map(var, ("m", "d", "k", "s", "t", "mu", "L", "i"))
x, y, p, A, B = var("x", d), var("y", d), var("p", d), var("A", d, d), var("B", d, d)
X, Y, P, Q, C = var("X", m, d), var("Y", m, d), var("P", d, d), var("Q", d, d), var("C", TWO, TWO)
POSITIVE = Numbers(ZERO, open_low=True)
VARIABLES = (
    *(Variable(name, (), Numbers(ONE, whole=True)) for name in "md"),
    Variable("k", (), Numbers(ONE, d, whole=True)),
    *(Variable(name, (), POSITIVE) for name in ("s", "mu", "L")),
    *(Variable(each.value, each.shape) for each in (t, x, y, A, B, X, Y)),
    Variable("p", (d,), POSITIVE),
    *(Variable(e.value, e.shape, Symmetric(const(Fraction(1, 2)))) for e in (P, Q, C)),
    Variable("f", (d,), Functions(mu, L, s)),
    Variable("g", (d,), Functions(mu, lipschitz=s)),
    Variable("h", (), Functions(mu, L, s)),
    Variable("e", (d,), Functions(smoothness=L)),
    Variable("N", (d,), Norms(ZERO, monotone=True)),
)


def each(op, body):
    return over(op, i, ONE, d, body)


def pairs(*ops):
    return [[of_matrix(op, X), of_matrix(other, Y)] for op, other in ops]


def lengths(*orders):
    return [[norm(x, first), norm(y, second)] for first, second in orders]


def semidefinite(*matrices):
    return [rule(each) for each in matrices for rule in (symmetry, positivity)]


ALIKE = [(name, name) for name in terms.MATRIX_NORMS]
STEPS = [
    ("cases", "<=", [s, t, t - 1], [Relation(s, "<=", t)]),
    (
        "parts",
        None,
        [apply("max", abs(t), s), apply("min", L, mu)],
        [Relation(a, "<=", b) for a in (t, -t, s) for b in (L, mu)],
    ),
    ("power", None, [s, t], []),
    *(("holder", None, args, []) for args in lengths((TWO, TWO), (ONE, None), (None, ONE))),
    *(
        ("holder", None, args, [])
        for args in pairs(ALIKE[0], ("operator", "nuclear"), ("nuclear", "operator"))
    ),
    *(("triangle", None, args, []) for args in lengths((ONE, ONE), (None, None)) + pairs(*ALIKE)),
    *(("peel", None, [each(op, entry(x, i))], []) for op in ("sum", "product")),
    *(("extreme", "w", [each(op, entry(x, i))], []) for op in ("maximum", "minimum")),
    ("logarithms", None, [each("product", entry(p, i))], []),
    *(("eigenvalue", "w", [a], []) for a in (A, C)),
    *(("operator_norm", "w", [a], []) for a in (X, A)),
    ("product", None, [X, A], []),
    ("symmetric", None, [P], []),
    *((rule, None, [P], semidefinite(P)) for rule in ("semidefinite", "determinant")),
    ("determinant", None, [C], semidefinite(C)),
    ("minkowski", None, [P, Q], semidefinite(P, Q)),
    (
        "rank_two",
        None,
        [A, x, y, p, x],
        [Relation(A, "==", terms.identity(d) + terms.outer(x, y) + terms.outer(p, x))],
    ),
    ("inverse", None, [A], [Relation(of_matrix("det", A), "!=", ZERO)]),
    ("definite", None, [P], [Relation(ZERO, "<", of_matrix("eigmin", P))]),
    *(("interpolation", None, [call(name, x), call(name, y)], []) for name in "fgeN"),
    ("interpolation", None, [call("h", s), call("h", t)], []),
    *(("given", 0, [], [Minimises(name, point)]) for name, point in (("f", x), ("h", t))),
    ("monotone", None, [call("N", p), call("N", y)], [Relation(p, "<=", y)]),
    *(
        ("congruence", None, args, [Relation(x, "==", y)])
        for args in [*lengths((TWO, TWO), (None, None)), [call("f", x), call("f", y)]]
    ),
    ("congruence", None, [call("h", s), call("h", t)], [Relation(s, "==", t)]),
    *(
        ("congruence", None, [of_matrix(op, A), of_matrix(op, B)], [Relation(A, "==", B)])
        for op in (*terms.OF_SQUARE_MATRIX, *terms.MATRIX_NORMS)
    ),
]


class Writer:
    def __init__(self):
        self.terms = []

    def step(self, scope, name, rule, of, args):
        """Prove each premise from one hypothesis, if it is not evident."""
        after, premises = scope.after(name, rule, of, args)
        self.terms += args
        return after, [name, rule, of, args, [self.proof(scope, each) for each in premises]]

    def proof(self, scope, fact, sources=None):
        inside, goal = scope.entered(fact)
        if inside.is_evident(goal) and not sources:
            return None
        new = [v.term for v in inside.normal.variables.values()][len(scope.normal.variables) :]
        general = (n for n, e in scope.known.items() if n[0] == "H" and e.goal == fact.goal)
        steps, uses = [], sources or [*general][:1]
        if new and not uses:
            raise scalars.Unproved("no hypothesis gives this condition")
        if new and scope.known[uses[0]].variables:
            inside, step = self.step(inside, "at", "at", uses[0], new)
            steps, uses = [step], ["at.0"]
        uses = [*uses, "s:0"]
        statement = inside.lowered(uses, goal, False, []).statement
        found = scalars.proof(statement, Effort(500), boxes.Budget(boxes.WORK // 4))
        scalar = {"checker": found["checker"], "proof": found["steps"]}
        return {"steps": steps, "uses": uses, "roots": False, "opaque": [], **scalar}

    def stored(self, statement, steps, proofs):
        table, places = records.record_terms(self.terms)

        def placed(steps):
            return [[*step[:3], [places[e] for e in step[3]], inner(step[4])] for step in steps]

        def inner(proofs):
            return [each and each | {"steps": placed(each["steps"])} for each in proofs]

        whole = {"lemmas": [], "terms": table, "steps": placed(steps), "proofs": inner(proofs)}
        return {"statement": records.record(statement), "checker": "typed", "steps": whole}


def conclusions(rule, of, args, hypotheses):
    """Take the step, and put the statement's variables in its general conclusions."""
    writer, steps = Writer(), []
    scope = Scope.of(Statement(VARIABLES, (*hypotheses,), Relation(ZERO, "<=", ONE)), (), Meter())
    for place in range(len(hypotheses) * (rule != "given")):
        scope, step = writer.step(scope, f"H{place}", "given", place, [])
        steps.append(step)
    scope, step = writer.step(scope, "R", rule, of, args)
    steps.append(step)
    for name in [each for each in scope.known if each.startswith("R.")]:
        if variables := scope.known[name].variables:
            values = {(): k, (d,): y, (d, d): B, (TWO,): entry(C, ONE)}
            given = [values[v.shape] if v.shape or v.domain.whole else s for v in variables]
            given = [
                ONE if v.parameters == (ONE, TWO) else e
                for v, e in zip(variables, given, strict=True)
            ]
            scope, step = writer.step(scope, f"at{name}", "at", name, given)
            steps.append(step)
        yield writer, scope, steps, f"at{name}.0" if variables else name


def certificates():
    """Leave out what speaks of a witness, or is defined only under further conditions."""
    for rule, of, args, hypotheses in STEPS:
        for writer, scope, steps, name in conclusions(rule, of, args, hypotheses):
            goal = scope.known[name].goal
            if "w" in goal.left.free | goal.right.free:
                continue
            statement = Statement(VARIABLES, (*hypotheses,), goal)
            *beneath, _ = Scope.of(statement, (), Meter()).goals()
            try:
                proofs = [writer.proof(scope, each) for each in beneath]
                proofs.append(writer.proof(scope, Fact(goal), [name]))
            except scalars.Unproved:
                continue
            yield f"{rule} {name}", writer.stored(statement, steps, proofs)
