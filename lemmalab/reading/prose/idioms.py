"""Turns of phrase that are put into the plainer words which the grammar knows."""

from collections.abc import Sequence
from dataclasses import replace

from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import Node, factors, latex, product, symbol
from lemmalab.reading.prose.declarations import is_declaration
from lemmalab.reading.prose.lexicon import GRADED, Phrases
from lemmalab.reading.prose.sentences import Item
from lemmalab.reading.tokens import Token

_BOTH_WAYS = Phrases(
    {
        "if and only if, when and only when, only if, only when, exactly when, precisely when,"
        "exactly if, precisely if, just in case, and conversely, and vice versa": True
    }
)
"""And "only if", whose condition is no hypothesis either."""

_TERMS = ("difference", "sum", "ratio", "term", "expression", "product", "residual", "error")
_ENDS = dict.fromkeys(("largest", "maximum", "maximal", "top"), "max")
_ENDS |= dict.fromkeys(("smallest", "minimum", "minimal", "least"), "min")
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


def ends_in_verb(items: Sequence[Item]) -> bool:
    """In "then the method with step h < 1 converges", the last word is no part of the condition."""
    match items[-2:]:
        case [Formula(display=False) as last, "converges" | "converge" | "achieves" | "attains"]:
            return bool(last.signs)
    return False


def _idiom(items: Sequence[Item], place: int) -> tuple[int, list[Item]] | None:
    match items[place : place + 4]:
        case ["write", Formula(signs=()) as name, "for", Formula(signs=()) as value]:
            return 4, ["let", name, "be", value]
        case ["write" | "use", Formula(signs=()) as name, "for", *_]:
            return 3, ["let", name, "be"]
        case ["write" | "use", Formula(signs=()) as name, "to", "denote"]:
            return 4, ["let", name, "be"]
        case ["denote", "by", Formula(signs=()) as name, "the" | "a" | "an" | "its"]:
            return 3, ["let", name, "be"]
        case ["denote", "the" | "a" | "an" | "its", *_] if "by" in items[place : place + 12]:
            end = list(items).index("by", place)
            match items[end + 1 : end + 2]:
                case [Formula(signs=()) as name] if "," not in items[place:end]:
                    return end + 2 - place, ["let", name, "be", *plainly(items[place + 1 : end])]
        case ["denote", Formula(signs=()) as value, "by", Formula(signs=()) as name]:
            return 4, ["let", name, "be", value]
        case ["be" | "denote", "the", str(noun), Formula(signs=()) as value] if noun in _TERMS:
            if (
                items[place + 4 : place + 5] in ([], [","], (), (",",))
                and value.sides[0].kind != "symbol"
            ):
                return 4, ["be", value]
        case [Formula() as one, "and", Formula() as two, "be" | "denote" | "are"]:
            match [each for each in items[place + 4 : place + 9] if each != ","][:4]:
                case [Formula(signs=()) as first, "and", Formula() as second, "respectively"]:
                    return 7, [one, "be", first, "and", two, "be", second]
        case ["stands" | "stand", "for", *_]:
            return 2, ["denotes"]
        case [Formula(signs=()) as name, "is" | "be", *_] if (
            factors(name.sides[0])[0].kind == "nabla"
        ):
            if len(parts := factors(name.sides[0])) == 2:
                return 2, [_alone(name, parts[1]), "has", "gradient"]
        case ["gradient", "of", Formula(signs=()) as name, "is" | "be"]:
            return 4, [name, "has", "gradient"]
        case [Formula(signs=()) as name, "is" | "be", "an", "unbiased"]:
            end = next((k for k in range(place + 4, len(items)) if items[k] == "of"), len(items))
            match items[end + 1 : end + 2]:
                case [Formula(signs=()) as centre] if end < place + 8:
                    mean = product((symbol("\\mathbb{E}"), Node("fence", "[ ]", name.sides)))
                    return end + 2 - place, [_equation(name, mean, "=", centre.sides[0])]
        case [str(word), "eigenvalue", "of", Formula(signs=()) as matrix] if word in _ENDS:
            extreme = symbol(f"\\lambda_{{\\{_ENDS[word]}}}"), Node("fence", "( )", matrix.sides)
            return 4, [_alone(matrix, product(extreme))]
        case ["projection", "of", Formula(signs=()) as point, "onto" | "on"]:
            match items[place + 4 : place + 5]:
                case [Formula(signs=()) as where] if where.sides[0].kind == "symbol":
                    image = symbol("\\Pi", where.sides[0]), Node("fence", "( )", point.sides)
                    return 5, [_alone(point, product(image))]
        case ["gradient" | "subgradient", "of", Formula(signs=()) as name, "at"]:
            match items[place + 4 : place + 5]:
                case [Formula(signs=()) as point] if name.sides[0].kind == "symbol":
                    slope = (
                        Node("nabla", "\\nabla"),
                        name.sides[0],
                        Node("fence", "( )", point.sides),
                    )
                    return 5, [_alone(name, product(slope))]
        case [Formula(signs=("\\in",)) as member, *_] if "partial" in latex(member.sides[1]):
            sign, *call = factors(member.sides[1])
            if "partial" in sign.text and len(call) == 2 and member.sides[0].kind == "symbol":
                return 1, [
                    _equation(
                        member, member.sides[0], ":=", product((Node("nabla", "\\nabla"), *call))
                    )
                ]
        case _ if both := _BOTH_WAYS.at(items, place):
            return both[0], ["iff"]
        case ["if", ",", "and", "only"]:
            return 5, ["iff"]
        case [Formula() as relation, "at" | "on", Formula() as where, *_] if (
            relation.signs and not where.display and not is_declaration(relation)
        ):
            return 2, [relation, "for"]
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


def _equation(formula: Formula, left: Node, sign: str, right: Node) -> Formula:
    places = formula.places[:1] or (Token(" "),)
    printed = latex(left), latex(right)
    return replace(formula, sides=(left, right), signs=(sign,), places=places, printed=printed)


def _alone(formula: Formula, side: Node) -> Formula:
    return replace(formula, sides=(side,), signs=(), places=(), printed=(latex(side),))
