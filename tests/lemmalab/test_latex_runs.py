"""`verify` and `list` on a paper's source: second runs, hints, and proofs that compose."""

import re
from pathlib import Path

import pytest

import lemmalab as engine
from lemmalab import proving
from lemmalab.declaring.budgets import Context
from lemmalab.declaring.claims import Outcome
from lemmalab.running.composing import composed
from lemmalab.running.resume import Store
from lemmalab.running.runner import Finished, Request
from lemmalab.running.selection import select

PAPER = r"""\begin{lemma}\label{a}For all real $x$, $2x \le x^2 + 1$.\end{lemma}
\begin{lemma}\label{b}Let $y \in \mathbb{R}$ be admissible. Then $y \le y^2$.\end{lemma}
\begin{lemma}\label{c}For all $z > 0$, $z \le 2z$.\end{lemma}
"""
VERIFY = "verify draft/p.tex --jobs 1 --no-proofs --profile quick"


def test_a_second_run_checks_what_was_edited_and_follows_the_lines(lemmalab, stored):
    Path("draft").mkdir()
    Path("draft/p.tex").write_text(PAPER)
    first = lemmalab(VERIFY)
    assert (first.status, '" at p.tex:2 was' in first.out) == (0, True)
    Path("draft/p.tex").write_text("Two more\nlines.\n" + PAPER.replace("2z", "z/2"))
    second = lemmalab(VERIFY)
    assert re.findall(r"\] (\S+): ", second.out) == ["p/c/statement"]
    assert "\ndraft/p.tex:5: error: Lemma 3 is refuted" in second.out
    assert "\n     5 | \\begin{lemma}\\label{c}" in second.out
    assert '" at p.tex:4 was' in stored()["p/b/statement"]["reason"]
    assert second.status == 1


def test_a_proposed_hint_can_be_pasted_as_it_is(lemmalab):
    Path("p.tex").write_text(PAPER)
    [hint] = re.findall("% lemmalab: .*", lemmalab("list p.tex").out)
    assert hint == "% lemmalab: let $y$ be a real number"
    Path("hints.txt").write_text(hint.replace(": ", ": a, b: "))
    assert "cannot be refuted" not in lemmalab("list p.tex --hints hints.txt").out
    Path("p.tex").write_text(PAPER.replace("{b}", f"{{b}}{hint}\n"))
    assert "cannot be refuted" not in lemmalab("list .").out


def test_one_hint_has_all_that_a_line_needs(lemmalab):
    source = r"\begin{lemma}%s Let $a > 0$ be nice, and $b > 0$ be good. Then $a \le b$.\end{lemma}"
    Path("p.tex").write_text(source % "")
    [hint] = re.findall("% lemmalab: .*", lemmalab("list p.tex").out)
    assert re.fullmatch(r"% lemmalab: let \$a\$ be [\w ]+; let \$b\$ be [\w ]+", hint)
    Path("p.tex").write_text(source % f"{hint}\n")
    assert "cannot be refuted" not in lemmalab("list p.tex").out


def test_steps_are_listed_on_request(lemmalab):
    Path("p.tex").write_text(PAPER + r"\begin{proof}\[ 2z - z = z. \]\end{proof}")
    assert "step at" not in lemmalab("list p.tex").out
    assert "step at p.tex:4, read: " in lemmalab("list p.tex --steps").out


def test_bad_input_starts_its_line_with_the_path_as_typed(lemmalab):
    Path("draft").mkdir()
    Path("draft/p.tex").write_text("\n\\input{part}")
    Path("draft/part.tex").write_text("\n\n{")
    call = lemmalab("list draft/p.tex")
    assert call.refused("unbalanced")
    assert call.err.startswith("draft/part.tex:3: error: ")


@pytest.fixture
def proved(tmp_path):
    """The last statement's proof from the other lines, had its search found no counterexample."""

    def run(statement, proof, before="", label="goal"):
        source = rf"{before}\begin{{lemma}}\label{{goal}}{statement}\end{{lemma}}"
        (tmp_path / "p.tex").write_text(source + rf"\begin{{proof}}{proof}\end{{proof}}")
        catalogue = select([str(tmp_path / "p.tex")])
        finished = [
            Finished(
                Request(entry, Context(0, "quick")),
                Outcome("holds", "")
                if entry.check.id.startswith(tuple(f"p/{e}/statement" for e in label.split()))
                else engine.run(entry.check, profile="quick"),
            )
            for entry in catalogue.entries
        ]
        gained = composed(catalogue, finished, Store(tmp_path, None))
        return [each.entry.check.id for each in gained if each.outcome.proof["complete"]]

    return run


SINES = r"For all $x > 0$, $\sin(x^2) \le \exp(x^2) - 1$."
CHAIN = r"\[ \sin(x^2) \le x^2 \le \exp(x^2) - 1. \]"


def test_proved_links_prove_their_lemma_and_a_second_run_keeps_that(proved, monkeypatch):
    assert proved(SINES, CHAIN) == ["p/goal/statement"]
    monkeypatch.setattr(proving, "composed", pytest.fail)
    assert proved(SINES, CHAIN) == ["p/goal/statement"]


def test_links_may_run_backwards_and_stand_in_any_order(proved):
    square, sine = r"\langle x, y\rangle^2", r"\sin(\langle x, y\rangle)^2"
    statement = rf"Let $x, y \in \mathbb{{R}}^d$. Then $\|x\|^2\|y\|^2 \ge \log(1 + {sine})$."
    proof = rf"\[ \|x\|^2\|y\|^2 \ge {square} \ge {sine} \ge \log(1 + {sine}). \]"
    assert proved(statement, proof) == ["p/goal/statement"]


def test_a_link_counts_however_it_was_proved(proved):
    small, large = r"2s + 1 + \tanh(s)^2/2", r"\sqrt{s^2 + 1} + \exp(s)"
    statement = rf"Let $a, b, c > 0$ and $s := a + b + c$. Then ${small} \le {large}$."
    proof = rf"\[ {small} \le 2s + 1 + s^2/2 \le s + \exp(s) \le {large}. \]"
    assert proved(statement, proof) == ["p/goal/statement"]


def test_a_lemma_that_is_proved_so_serves_one_that_cites_it(proved):
    before = rf"\begin{{lemma}}\label{{a}}{SINES}\end{{lemma}}\begin{{proof}}{CHAIN}\end{{proof}}"
    goal = r"For all $t > 0$, $\sin(t^2) \le \exp(t^2)$."
    found = proved(goal, r"By Lemma~\ref{a}.", before, "a goal")
    assert found == ["p/a/statement", "p/goal/statement"]


@pytest.mark.parametrize(
    "proof",
    [
        r"\[ x \le x + 1, \] and \[ x^2 - 1 \le x^2. \]",
        r"\[ x \le x^2. \] Hence \[ 2x \le 2x^2, \] and so \[ x \le x^2. \]",
        r"Suppose that $x \ge 1$. Then \[ x = x \cdot 1 \le x^2. \]",
        r"By Lemma~\ref{a}, \[ x \le x^2. \]",
    ],
    ids=["gap", "circle", "premise", "premise of a lemma"],
)
def test_links_that_do_not_give_a_false_lemma_never_prove_it(proved, proof):
    before = r"\begin{lemma}\label{a}For all $x \ge 1$, $x \le x^2$.\end{lemma}"
    assert "p/goal/statement" not in proved(r"For all $x > 0$, $x \le x^2$.", proof, before)
