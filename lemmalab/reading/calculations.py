"""Chains of relations that are displayed outside any statement or proof."""

from collections.abc import Sequence

from lemmalab.reading import claims
from lemmalab.reading.chains import Lines
from lemmalab.reading.facts import EVERYTHING, RANGE, Doubt, Level, Scope
from lemmalab.reading.formulas.nodes import Node
from lemmalab.reading.formulas.signs import CHECKABLE
from lemmalab.reading.meaning import ranks
from lemmalab.reading.prose.sentences import Sentence


def calculates(sentence: Sentence) -> bool:
    """One relation alone is more often a definition, a condition or a quotation."""
    chains = (each for each in sentence.formulas if each.display and len(each.signs) > 1)
    return any(CHECKABLE.issuperset(each.signs[1:]) and "=" in each.signs for each in chains)


def read(sentences: Sequence[Sentence], scope: Scope, lines: Lines, cite: claims.Cite) -> None:
    """No statement says what they assume, so only a misprinted identity can be refuted."""
    sides = [Node("relation", "=", f.sides) for s in sentences for f in s.formulas if f.display]
    everything, where = frozenset({EVERYTHING}), sentences[0].where
    doubt = Doubt(
        everything, "the setting of the text", level=Level.PROOF, where=where, reach=RANGE
    )
    scope = scope.adding([doubt])
    lines.prior = ranks.inferred(sides, scope, {})
    lines.earlier.clear()
    statement = claims.Stated(scope, scope, frozenset())
    claims.proof_links(sentences, statement, lines, cite, lambda *_: None)
