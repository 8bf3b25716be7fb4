from dataclasses import replace
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from lemmalab.judging.status import with_statuses
from lemmalab.reporting import render
from lemmalab.storing.results import as_record, parse

MARKUP = (
    "<script>document.title = 'broken'</script> <img src=x onerror=\"document.title = 'broken'\"> "
    r"$\text{<img src=x class=injected>}$ $\href{javascript:void(0)}{x}$ $\style{color:red}{x}$ "
    r"\end{document} $\input{absent}$ 50% a_b & #1 << 7 * 191 >> "
    "[link](nowhere) ![picture](nowhere) </details> | {{ 7 * 191 }} $\\frac{$ costs $5"
)
SEARCH = {"instances": 1200, "worst_margin": 0.25, "worst_ratio": 0.75}
PAPERS = [
    {
        "id": "p",
        "title": "On zebras",
        "authors": "Kovačević and Ţifrea",
        "url": "https://example.org/paper",
        "source_url": "https://example.org/source",
        "macros": {r"\norm": r"\|#1\|"},
    },
    {"id": "q", "title": "On quaggas", "note": "Our copy lacks the formulas."},
]


def check(name, verdict="holds", **fields):
    """A check's record with the fewest fields, and any others given."""
    evidence = {"skipped": {}, "error": {}}.get(verdict, SEARCH)
    if verdict == "refuted":
        inputs = {"r": "2/7", "A": [[1.0, 0.1234567890123], [0, -1e-9]]}
        sides = {"lhs": 46 / 3, "rhs": 23 / 6, "exact": True, "exact_sides": ["46/3", "23/6"]}
        evidence = SEARCH | {"worst_margin": -11.5, "counterexample": {"inputs": inputs} | sides}
    return {
        "id": name,
        "kind": "inequality",
        "role": "printed",
        "verdict": verdict,
        "reason": f"The reason for {name}.",
        "expected": "refuted" if fields.get("role") == "control" else verdict,
        "evidence": evidence,
    } | fields


def sweep(name, verdict="holds", role="printed", slope=-0.48, **evidence):
    grid = [100, 400, 1600, 6400]
    fewest = {
        "over": "n",
        "against": "n",
        "grid": grid,
        "means": [3 * n**slope for n in grid],
        "repetitions": 32,
        "slope": slope,
        "interval": [slope - 0.01, slope + 0.01],
        "exponent": -0.5,
    }
    return check(name, verdict, kind="rate", role=role, evidence=fewest | evidence)


def claim(id, *checks, **fields):
    paper, _, name = id.partition("/")
    return {
        "id": id,
        "paper": paper if paper in ("p", "q") else None,
        "title": f"{name.capitalize()}: a title",
        "statement": r"For all $x$, $$\|x\|_2 \le \|x\|_1.$$",
        "assumptions": ["$x$ is finite."],
        "source": "theory/somewhere.py",
        "uses": [],
        "checks": [record | {"id": f"{id}/{record['id']}"} for record in checks],
    } | fields


def results(*claims, **fields):
    """A run's record, with its statuses worked out."""
    run = {"format": 2, "seed": 7, "profile": "standard", "environment": {}, "papers": PAPERS}
    typed = parse(run | {"claims": list(claims)} | fields)
    return as_record(replace(typed, claims=with_statuses(typed.claims)))


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


@pytest.fixture(scope="session")
def make():
    """Builders of results, claims and checks, and a reader of HTML."""
    return SimpleNamespace(check=check, sweep=sweep, claim=claim, results=results, page=Page)


def _false_in_part():
    return claim(
        "p/prop1",
        check("first", part="part 1"),
        check(
            "printed",
            "refuted",
            part="part 3",
            finding="false",
            summary="The bound exceeds the box.",
            repair="Take the positive part.",
            source="theory/prop1.py:12",
            code="def printed(r):\n    return r < 1, r\n",
        ),
        check("again", "refuted", part="part 3"),
        check("positive-part", role="repair", part="part 3", argument="Clip the corner first."),
        check("shrunk", "refuted", role="control", summary="Only a control."),
        title="Proposition 1: regularisation of a volume",
        statement=r"The volume is $\norm{v}$, and $$\sqrt{\frac{s \log d}{n}} \le 1.$$",
    )


def _main_theorem():
    proof = {"method": "sum of squares", "scope": "d <= 4", "complete": False, "certificate": {}}
    terms = " + ".join(rf"\sqrt{{x_{{{k}}}}}" for k in range(40))
    return claim(
        "p/thm1",
        check("bound", description="Tried on okapis.", proof=proof),
        check("cauchy", role="step", proof=proof | {"scope": "all d", "complete": True}),
        check("line", "refuted", role="step", finding="step", summary="A square is lost."),
        title="Theorem 1: a distance",
        main=True,
        uses=["p/prop1"],
        unchecked=["Its constant has no name."],
        statement=rf"$${terms}$$ and $$\left({terms[: terms.index('x_{9}') - 9]}\right)$$ and "
        r"\begin{align*} a &= b + c \\ &\le d \end{align*}",
    )


def _rates():
    changed = {"factor": "n", "change": "drop the factor", "formula": "s", "latex": "s"}
    neighbours = [
        changed | {"result": "needed", "check": "p/cor1/in-n", "witness": {"n": 9}},
        changed | {"result": "improvable"},
    ]
    shown = {"type": "plot", "title": "The constant needed", "x_label": "n", "y_label": "ratio"}
    figures = [shown | {"series": [{"label": "ratio", "x": [1, 2], "y": [1, 2]}]}]
    path = [{"inputs": {"d": d}, "ratio": d / 2, "interval": [0, d]} for d in (2, 2000)]
    growth = {"constant": 5, "interval": [4, 6], "worst": {"d": 2}, "points": 9, "path": path}
    means = {"worst": {"n": 3}, "lhs": 0.5, "rhs": 0.5, "interval": [-0.1, 0.1], "points": 9}
    return claim(
        "p/cor1",
        sweep("in-n", chart="Both", quantity="error"),
        sweep("saturated", "refuted", "control", slope=-0.1, chart="Both", quantity="direct"),
        sweep("bent", role="repair", warning="The line bends."),
        check(
            "remark",
            "refuted",
            part="remark",
            kind="big_o",
            evidence=growth | {"growth": "like (log d)^0.5", "figures": figures},
        ),
        check("mean", kind="expectation", evidence=means | {"tight": True, "draws": 99}),
        title="Corollary 1: a rate, as in Theorem 1",
        main=True,
        uses=["p/thm1", "p/absent"],
        bounds=[{"name": "error", "formula": "s/n", "latex": "s/n", "neighbours": neighbours}],
    )


def _marked_up():
    series = [{"label": MARKUP, "x": [1, 2], "y": [1, None], "style": "marked"}]
    labels = dict.fromkeys(("title", "x_label", "y_label", "caption"), MARKUP)
    found = {"inputs": {MARKUP: MARKUP}, "lhs": 2.0, "rhs": 1.0, "exact": False}
    texts = ("reason", "description", "summary", "repair", "replay", "argument", "part", "code")
    figure = {"type": "plot", "series": series, **labels}
    evidence = SEARCH | {"counterexample": found, "figures": [figure]}
    return claim(
        "mine/markup",
        check("markup", "refuted", **dict.fromkeys(texts, MARKUP), evidence=evidence),
        **dict.fromkeys(("title", "statement", "source"), MARKUP),
        **{field: [MARKUP] for field in ("assumptions", "unchecked", "uses")},
    )


@pytest.fixture(scope="session")
def sample():
    """A run with every kind of check, and a user's claim with markup wherever text can stand."""
    counted = {"at_most": 0.1, "trials": 512, "failures": 3, "interval": [0, 0.03]}
    gain = {"name": "gain", "mean": 0.2, "interval": [0.1, 0.3], "decides": True}
    return results(
        _false_in_part(),
        _main_theorem(),
        _rates(),
        claim(
            "q/eq13",
            check("event", kind="probability", role="reconstructed", evidence=counted),
            check("tail", kind="probability", role="step", evidence={"at_most": 1, "exact": 0.5}),
            check("adult", "skipped", role="reconstructed", reason="Run `lemmalab fetch` first."),
            title="Equation 13: an event, drawn in Figure 2",
        ),
        claim(
            "q/fig4",
            check("gain", kind="experiment", evidence={"repetitions": 20, "differences": [gain]}),
            title="Figure 4: a gain",
        ),
        _marked_up(),
        environment={"python": "3.11.9", "packages": {"numpy": "2.1.0"}},
    )


@pytest.fixture(scope="session")
def files(sample):
    return render(sample)


def _line(number, verdict, printed, role="step", **fields):
    reading = "" if verdict == "unread" else printed + r" \quad \text{for all } a,\; b > 0"
    place = {"location": {"file": "parts/proofs.tex", "line": number}, "expected": "holds"}
    texts = {"printed": printed, "reading": reading, "role": role}
    return check(f"line-{number}", verdict, **place | texts | fields)


@pytest.fixture(scope="session")
def paper():
    """A run on a paper's source: a true lemma with a false step, and three other fates."""
    proof = {"method": "sum of squares", "scope": "all a, b", "complete": True, "certificate": {}}

    def result(name, title, *checks, statement=r"For ``all'' $ a, b > 0 $, see~\eqref{it}."):
        place = {"location": checks[0]["location"], "source": "parts/proofs.tex", "assumptions": []}
        return claim(f"p/{name}", *checks, title=title, statement=statement, **place)

    return results(
        result(
            "young",
            "Lemma 1 (Young)",
            _line(10, "holds", r"2ab \le a^2 + b^2", "printed", proof=proof),
            _line(14, "holds", r"2ab = a^2 + b^2 - (a - b)^2", assumed=["Line 12 is right."]),
            _line(15, "refuted", r"(a + b)^2 \le a^2 + b^2", source="draft/parts/proofs.tex:15"),
            _line(16, "unread", r"\Phi(a) \le \Psi(b)", reason=r"\Phi is never defined."),
            _line(17, "holds", r"\frac{a}{b} \le \frac{a + 1}{b}", proof=proof),
        ),
        result("rate", "Theorem 2", _line(30, "doubted", r"a \lesssim b", "printed")),
        result(
            "trace",
            "Lemma 3",
            _line(41, "unread", r"\operatorname{tr} A > 0", "printed", hint="let A be a matrix"),
        ),
        result(
            "markup",
            "Lemma 4",
            _line(50, "refuted", MARKUP, "printed", reading=MARKUP),
            _line(51, "unread", MARKUP, "printed", reason=MARKUP, hint=MARKUP + "\n\x1b[2J"),
            statement=MARKUP,
        ),
        format=3,
    )
