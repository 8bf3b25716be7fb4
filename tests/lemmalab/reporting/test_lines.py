"""A paper that was read from its LaTeX source, in each of the outputs."""

import re

import pytest
from markdown_it import MarkdownIt

from lemmalab.reporting import render
from lemmalab.reporting.review import latex
from lemmalab.reporting.terminal import summarise

MESSAGE = re.compile(r"^(\S+):(\d+): (error|warning|note): (.+)$", re.MULTILINE)


@pytest.fixture(scope="module", params=["index.html", "README.md"])
def page(request, paper, make):
    source = render(paper)[request.param].decode()
    return make.page(
        MarkdownIt().enable("table").render(source) if "md" in request.param else source
    )


def test_each_fault_is_one_line_that_an_editor_understands(paper, capsys):
    assert summarise(paper)
    screen = capsys.readouterr().out
    found = {int(line): rest for _, line, *rest in MESSAGE.findall(screen)}
    severities = {line: severity for line, (severity, _) in found.items()}
    assert severities == {15: "error", 30: "warning", 41: "note", 50: "error", 51: "note"}
    assert "\ndraft/parts/proofs.tex:15: error: a step in the proof of Lemma 1 (Young)" in screen
    assert r"(a + b)^2 \le a^2 + b^2. At r = 2/7;" in found[15][1]
    assert found[15][1].endswith(" it says 46/3 ≤ 23/6.")
    assert "\n  % lemmalab: let A be a matrix\n" in screen
    assert "\x1b" not in screen


def test_the_terminal_counts_statements_and_steps_apart(paper, capsys):
    summarise(paper)
    screen = capsys.readouterr().out
    assert "5 relations in statements: 1 proved, 0 holds, 1 refuted, 2 unread, 1 doubted." in screen
    assert "4 steps of proofs: 1 proved, 1 holds, 1 refuted, 1 unread." in screen
    summarise(paper, verbose=True)
    assert "parts/proofs.tex:16: note:" in capsys.readouterr().out


def test_a_long_paper_names_few_unread_statements_and_every_fault(make, capsys):
    def lemma(line, verdict, **fields):
        place = {"location": {"file": "a.tex", "line": line}}
        return make.claim(f"p/{line}", make.check("c", verdict, **place | fields), **place)

    claims = [lemma(line, "unread") for line in range(1, 40)]
    claims += [lemma(40, "unread", hint="% lemmalab: let n be even")]
    summarise(make.results(*claims, *(lemma(line, "refuted") for line in range(50, 80))))
    screen = capsys.readouterr().out
    assert (screen.count(": note:"), screen.count(": error:")) == (10, 30)
    assert "\n30 more lines unread" in screen


def test_each_hint_is_given_once_and_the_most_useful_come_first(make, capsys):
    def lemma(number, *letters):
        place = {"location": {"file": "a.tex", "line": number}}
        hints = enumerate(f"% lemmalab: let ${each}$ be positive" for each in letters)
        steps = [
            make.check(f"s{k}", "unread", role="step", hint=each, **place) for k, each in hints
        ]
        return make.claim(f"p/l{number}", *steps, title=f"Lemma {number}", **place)

    run = make.results(lemma(1, *"abcdefxx"), lemma(2, *"xff"), lemma(3, "x"))
    summarise(run)
    screen, page = capsys.readouterr().out, render(run)["index.html"].decode()
    for text in (screen, page):
        assert re.findall(r"% lemmalab: let \$(.)", text) == list("xfabc")
    assert "for 4 lines in Lemma 1, Lemma 2, Lemma 3" in screen
    assert "l1, l2, l3: let $x$ be positive\nl1, l2: let $f$" in page


def test_the_symbols_of_a_counterexample_are_typeset(make, capsys):
    inputs = {r"\eta": 0.5, r"\bar{x}_{0}": [1.0, 2e-9], "A": [[1.0, 0.0], [0.0, 2.0]]}
    evidence = {"instances": 1, "counterexample": {"inputs": inputs, "lhs": 2.0, "rhs": 1.0}}
    place = {"location": {"file": "a.tex", "line": 1}}
    check = make.check("c", "refuted", evidence=evidence, expected="holds", **place)
    summarise(run := make.results(make.claim("p/a", check, **place)))
    assert "At η = 0.5; x\N{COMBINING OVERLINE}_0 = [1, 2e-09];" in capsys.readouterr().out
    assert r"\eta" not in make.page(render(run)["index.html"].decode()).text
    written = " ".join(latex(run).split())
    assert r"\(\eta = 0.5\); \(\bar{x}_{0} = (1, 2\cdot 10^{-9})\); \(A = \begin{pm" in written


def test_an_unread_line_that_looks_misprinted_is_shown_but_not_accused(make, capsys):
    place = {"location": {"file": "a.tex", "line": 1}}
    reason = "A word was not understood. It would hold if the $2$ were $3$."
    run = make.results(
        make.claim("p/a", make.check("c", "unread", role="step", reason=reason, **place))
    )
    assert not summarise(run)
    assert re.search("a.tex:1: note: .* It would hold if", capsys.readouterr().out)
    assert "Worth a look" in render(run)["index.html"].decode()


def test_a_proof_is_shown_in_its_own_order_with_each_step_marked(page):
    lemma = page.text[page.text.rindex("For “all”", 0, page.text.index("proofs.tex:14")) :]
    places = [lemma.index(f"proofs.tex:{line}") for line in (10, 14, 15, 16, 17, 30)]
    assert places == sorted(places)
    for words in (r"\Phi(a) \le \Psi(b)", r"\Phi is never defined.", "Line 12 is right."):
        assert words in lemma


def test_a_false_step_leaves_its_lemma_proved_and_is_no_surprise(page):
    assert re.search(r"Lemma 1 \(Young\):?\s+∎ proved\W+1 step of its proof refuted", page.text)
    assert "did not go as expected" not in page.text
    assert "in our words" not in page.text


def test_the_papers_text_stays_text_and_every_link_leads_somewhere(page):
    assert "<script>document.title = 'broken'</script>" in page.text
    assert r"see \eqref{it}" in page.text
    assert not page.values("onerror")
    assert "injected" not in page.values("class")
    anchors = page.values("id")
    assert len(anchors) == len(set(anchors))
    assert {link[1:] for link in page.values("href") if link[0] == "#"} <= set(anchors)


def test_the_export_has_file_line_reading_and_counterexample(paper):
    text = " ".join(latex(paper).split())
    for words in (
        r"Lemma 1 (Young) (\texttt{parts/\allowbreak{}proofs.tex}, line 15).}",
        r"The step \((a + b)^{2} \le a^{2} + b^{2}\) is refuted.",
        r"\text{for all } a,\; b > 0\)",
        r"it says 46/3 $\le$ 23/6. That was confirmed in exact arithmetic.",
        r"\(a \lesssim b\) is doubted.",
        r"\emph{Unread}, so that we say nothing of them: Lemma 3",
    ):
        assert words in text
    assert r"\input" not in text.partition(r"\begingroup")[2]


def test_every_output_shows_a_doubt_and_a_step_on_trust(make, capsys):
    run = make.results(
        make.claim("mine/a", make.check("c", "doubted", expected="holds")),
        make.claim("mine/b", make.check("c"), assumed=["The limit exists."]),
    )
    assert summarise(run)
    files = render(run)
    pages = [files["index.html"].decode().partition("<main>")[2], files["README.md"].decode()]
    for text in (*pages, capsys.readouterr().out, latex(run)):
        told = " ".join(text.partition("What the words mean")[0].split())
        assert all(words in told for words in ("doubted", "The limit exists.", "1 step on trust"))
        assert "✗ false" not in told
