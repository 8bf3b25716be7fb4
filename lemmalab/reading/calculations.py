"""Chains of relations that are displayed outside any statement or proof."""

from collections.abc import Sequence

from lemmalab.reading import claims, steps
from lemmalab.reading.chains import Lines
from lemmalab.reading.facts import ANYTHING, EVERYTHING, RANGE, Doubt, Level, Scope
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node
from lemmalab.reading.formulas.signs import CHECKABLE
from lemmalab.reading.meaning.inference import inferred
from lemmalab.reading.prose.clauses import clauses
from lemmalab.reading.prose.declarations import is_declaration
from lemmalab.reading.prose.lexicon import SIGNALS
from lemmalab.reading.prose.sentences import Sentence

_UNSURE = {"denial", "contradiction", "goal", "passing", "equation"}


def calculates(sentence: Sentence) -> bool:
    """One relation alone is a definition, a condition or a quotation, unless it is inferred."""
    own = [f for f in sentence.formulas if f.signs and CHECKABLE.issuperset(f.signs[1:])]
    if any(_is_chain(each) and each.signs[1:] for each in own):
        return True
    if not own or _UNSURE & SIGNALS.within(sentence.everything).keys():
        return False
    found = [clause for part in clauses(sentence) for clause in part]
    return any(each.cue in ("have", "hence", "since") for each in found) and any(
        formula in own and formula.signs[0] in CHECKABLE and not is_declaration(formula)
        for clause in found
        if clause.role in ("claim", "since")
        for formula in clause.relations
        if formula.display or not clause.has_odd_words
    )


def _is_chain(formula: Formula) -> bool:
    is_long = sum(len(list(side.walk())) for side in formula.sides) > 60
    return formula.display and (len(formula.signs) > 1 or is_long) and "=" in formula.signs


def read(sentences: Sequence[Sentence], scope: Scope, lines: Lines, cite: claims.Cite) -> None:
    """No statement says what they assume, so only what fails everywhere can be refuted.

    One relation alone may be a condition or a quotation for all that, and is only ever confirmed.
    """
    is_calculation = sentences[1:] or any(map(_is_chain, sentences[0].formulas))
    sides = [
        Node("relation", "=", f.sides)
        for s in sentences
        for f in s.formulas
        if f.signs and "\\in" not in f.signs
    ]
    everything, where = frozenset({EVERYTHING}), sentences[0].where
    doubt = Doubt(
        everything,
        "the setting of the text",
        level=Level.PROOF,
        where=where,
        reach=RANGE if is_calculation else ANYTHING,
    )
    scope = scope.adding([doubt])
    lines.prior = inferred(sides, scope, {})
    statement = claims.Stated(scope, scope, frozenset())
    steps.proof_links(sentences, statement, lines, cite, lambda *_: None)
