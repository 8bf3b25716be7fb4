"""A proof of a statement about numbers, in words."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

from lemmalab.kernel.statement import Statement
from lemmalab.reporting.arguments import algebraic, analytic
from lemmalab.reporting.arguments.outline import Detail


def told(
    statement: Statement,
    checker: str,
    steps: Any,
    names: Sequence[str],
    detail: Detail,
    needed: Container[int] | None = None,
) -> Iterator[str]:
    """needed: the `id` of each step that is worth telling, if not all are."""
    is_absurd = [statement.nodes[side].value for side in statement.goals[0][::2]] == [1, 0]
    if is_absurd:
        yield "Suppose the hypotheses of this case, and that the claim fails."
    if checker == "algebra":
        sentences = algebraic.told(statement, steps, names, detail, needed)
    else:
        sentences = analytic.told(statement, steps, names, detail)
    nothing = "These conditions contradict each other." if is_absurd else "The hypotheses say so."
    yield next(filter(None, sentences), nothing)
    yield from sentences
