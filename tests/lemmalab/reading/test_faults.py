"""Sources that could stop the reader, or keep it busy for hours."""

import pytest

from lemmalab.evaluating.typeset import latex
from lemmalab.reading.meaning import readings
from lemmalab.reading.meaning.algebra import expanded
from lemmalab.statements.statement import Functions, Relation, Statement, Variable
from lemmalab.statements.terms import IllTyped, apply, call, const, var


def test_a_fault_in_one_link_fails_any_test_that_reads_it(links_of, monkeypatch):
    monkeypatch.setattr(readings, "weighed", lambda *_, **__: [][0])
    with pytest.raises(AssertionError, match="IndexError"):
        links_of(r"For all real $x$, $x \le |x|$.")


def test_a_function_is_not_also_a_number():
    variables, value = (Variable("g", (), Functions()),), call("g", const(1))
    Statement(variables, (), Relation(value, "<=", const(2)))
    with pytest.raises(IllTyped, match="both as a function"):
        Statement(variables, (), Relation(value, "<=", var("g")))


def test_a_display_may_end_inside_its_label(outline_of):
    source = r"\begin{lemma}\begin{align}1 < 2 \label{a \\ \end{align}}\end{lemma}"
    with pytest.raises(ValueError, match=r"paper\.tex:1: "):
        outline_of(source)


def test_nested_sums_are_typeset_in_one_pass():
    term = var("x")
    for _ in range(60):
        term = var("y") - term
    assert latex(term).count("y") == 60


def test_a_term_of_astronomical_length_is_not_written_out():
    term = var("x")
    for _ in range(60):
        term = apply("sin", term) * apply("cos", term)
    assert list(expanded(term).values()) == [1]
