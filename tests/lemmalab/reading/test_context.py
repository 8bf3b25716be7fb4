"""Papers with known answers: nothing true is accused, and planted misprints are found."""

from pathlib import Path

import pytest

from lemmalab.reading.paper import read

PAPERS = Path(__file__).parent / "papers"


def links(path):
    return [link for result in read(path).results for link in result.links]


def lines_of(name):
    return list(enumerate((PAPERS / name).read_text().splitlines(), 1))


def planted(name, folder):
    """The links at the first misprint of each environment, with all of those planted."""
    texts, numbers, is_first = [], [], True
    for number, text in lines_of(name):
        formula, _, change = text.partition("% ok; ")
        is_first |= "\\begin{proof}" in text or "\\end{proof}" in text
        if change and is_first and number > 1:
            text, is_first = formula.replace(*change.split(" => "), 1), False
            numbers.append(number)
        texts.append(text)
    (folder / "twin.tex").write_text("\n".join(texts))
    found = links(folder / "twin.tex") if numbers else []
    return {number: [each for each in found if each.line == number] for number in numbers}


@pytest.mark.parametrize("name", sorted(each.name for each in PAPERS.glob("*.tex")))
def test_marked_lines_are_read_and_their_misprints_are_open_to_refutation(name, tmp_path):
    found = links(PAPERS / name)
    marked = {number for number, text in lines_of(name)[1:] if "% ok" in text}
    standing = [each for each in found if each.readings and each.fails <= bool(each.supported)]
    assert marked <= {each.line for each in standing}
    assert [each.line for each in found if each.is_accused] == []
    for number, twins in planted(name, tmp_path).items():
        assert any(each.is_open for each in twins), number


def test_a_true_line_that_needs_unread_words_is_not_accused(outline_of):
    macros = r"\newcommand{\R}{\mathbb{R}}\newcommand{\E}{\mathbb{E}}"
    for source in (PAPERS / "traps.txt").read_text().split("\n%%\n"):
        results = outline_of(macros + source).results
        assert not any(link.is_accused for each in results for link in each.links), source


def test_misprints_are_refuted_at_their_line(tmp_path, verdict):
    for number, twins in list(planted("scalars.tex", tmp_path).items())[::2]:
        assert "refuted" in map(verdict, twins), number


def test_a_false_step_is_not_blamed_on_the_next_and_hides_no_other(links_of, verdict):
    found = links_of(
        r"For real $a$ and $b$, $(a+b)^2 \ge 0$.",
        r"We have $2ab \le a^2$. Hence $2ab + b^2 \le a^2 + b^2$. Also $(a+b)^2 \le a^2 + b^2$.",
    )
    assert [verdict(each) for each in found] == ["holds", "refuted", "holds", "refuted"]
    assert "paper.tex:6" in found[2].premises[0]


def test_a_proof_cannot_lean_on_its_own_statement(links_of, verdict):
    found = links_of(r"For $x > 0$, $x^2 \le x$.", r"By Lemma~\ref{it}, $2x^2 \le 2x$.")
    assert [verdict(each) for each in found] == ["refuted", "refuted"]


def test_an_unknown_on_both_sides_stops_nothing(links_of, verdict):
    true, false = (
        links_of(rf"For real $a$, $\Psi(a) + {k}a \le \Psi(a) + a^2 + 1$.")[0] for k in (2, 3)
    )
    assert (verdict(true), verdict(false)) == ("holds", "refuted")


def test_a_bare_norm_of_a_matrix_is_refuted_only_in_both_readings(links_of, verdict):
    setting = r"Let $A \in \mathbb{R}^{d \times d}$. Then "
    assert verdict(links_of(setting + r"$\|A\|_F \le \|A\|$.")[0]) == "unread"
    assert verdict(links_of(setting + r"$2\|A\|_F \le \|A\|$.")[0]) == "refuted"


@pytest.mark.parametrize(
    ("inside", "before", "hints"),
    [
        ("% lemmalab: let A be positive definite\n", "", None),
        ("", "% lemmalab: let $A$ be positive definite", None),
        ("", "", "it: let A be positive definite"),
        ("", "", "let A be a positive definite matrix"),
    ],
)
def test_a_hint_removes_an_obstacle(links_of, verdict, inside, before, hints):
    statement = r"Let $A$ be a kernel matrix. Then $\operatorname{tr}(A) \le \lambda_{\max}(A)$."
    [unhelped] = links_of(statement)
    assert "kernel matrix" in unhelped.obstacle
    assert unhelped.hint.startswith("% lemmalab: let $A$ be")
    [helped] = links_of(inside + statement, before=before, hints=hints)
    assert verdict(helped) == "refuted"


def test_a_hint_for_no_claim_is_an_error(links_of):
    with pytest.raises(ValueError, match=r"hints\.txt:2: .*no claim with the label other"):
        links_of("$1 < 2$.", hints="\nother: let x > 0")
