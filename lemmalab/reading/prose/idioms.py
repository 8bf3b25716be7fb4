"""Turns of phrase that are put into the plainer words which the grammar knows."""

from collections.abc import Sequence
from dataclasses import replace

from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, factors, latex
from lemmalab.reading.prose.lexicon import GRADED, Phrases
from lemmalab.reading.prose.sentences import Item

_WITH_CONSTANT = Phrases(
    {
        "with constant, with parameter, with modulus, with lipschitz constant, with a constant,"
        "with the constant, with coefficient": True
    }
)


def plainly(items: Sequence[Item]) -> list[Item]:
    found: list[Item] = []
    place = 0
    while place < len(items):
        length, said = _idiom(items, place) or (1, [items[place]])
        found += said
        place += length
    return found


def _idiom(items: Sequence[Item], place: int) -> tuple[int, list[Item]] | None:
    match items[place : place + 4]:
        case ["write", Formula(signs=()) as name, "for", Formula(signs=()) as value]:
            return 4, ["let", name, "be", value]
        case [Formula(signs=()) as name, "is" | "be", *_] if (
            factors(name.sides[0])[0].kind == "nabla"
        ):
            if len(parts := factors(name.sides[0])) == 2:
                return 2, [_alone(name, parts[1]), "has", "gradient"]
        case ["gradient", "of", Formula(signs=()) as name, "is" | "be"]:
            return 4, [name, "has", "gradient"]
        case ["if", "and", "only", "if"]:
            return 4, ["iff"]
        case ["gradient", "is", *_]:
            return 2, ["gradient"]
    # "Smooth with constant L > 0" is "L-smooth, with L > 0".
    graded = GRADED.at(items, place)
    end = place + graded[0] if graded else len(items)
    if (
        end < len(items)
        and "-" not in items[place - 1 : place]
        and (lead := _WITH_CONSTANT.at(items, end))
    ):
        match items[end + lead[0] : end + lead[0] + 1]:
            case [Formula() as constant] if (
                constant.sides[0].kind == "symbol" or not constant.signs
            ):
                rest: list[Item] = [",", "with", constant] if constant.signs else []
                named = _alone(constant, constant.sides[0])
                return end + lead[0] + 1 - place, [named, "-", *items[place:end], *rest]
    return None


def _alone(formula: Formula, side: Node) -> Formula:
    return replace(formula, sides=(side,), signs=(), places=(), printed=(latex(side),))
