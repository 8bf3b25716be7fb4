"""Makes matplotlib's SVG a third as long. A report holds each of its many figures twice."""

import re
from itertools import groupby, product
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

SVG, XLINK = "http://www.w3.org/2000/svg", "{http://www.w3.org/1999/xlink}"
_NO_EFFECT = ("text-anchor:start", "stroke-dashoffset:0", "stroke-linejoin:miter")


def compact(svg: bytes) -> bytes:
    """The same picture to a tenth of a point, with each style once and without idle groups."""
    root = fromstring(svg)
    named = [each.get("id") for each in root.iter() if each.tag != f"{{{SVG}}}g"]
    names = {name: f"i{index:x}" for index, name in enumerate(filter(None, named))}
    classes: dict[str, str] = {}
    fonts: set[str] = set()
    for element in root.iter():
        element.tag, values = element.tag.removeprefix(f"{{{SVG}}}"), element.attrib
        element.tail, element.text = None, element.text if len(element) == 0 else None
        if (name := values.pop("id", "")) in names:
            values["id"] = names[name]
        if target := values.pop(XLINK + "href", ""):
            values["href"] = f"#{names[target[1:]]}" if target[0] == "#" else target
        if "clip-path" in values:
            values["clip-path"] = f"url(#{names[values['clip-path'][5:-1]]})"
        if values.get("transform", "").startswith("rotate(-0 "):
            del values["transform"]
        rules = re.sub(r"([:,;]) ", r"\1", values.pop("style", "")).split(";")
        fonts |= {rule for rule in rules if rule.startswith("font-family")}
        if style := ";".join(rule for rule in rules if rule not in (*_NO_EFFECT, *fonts)):
            values["class"] = classes.setdefault(style, f"s{len(classes):x}")
        if "d" in values:
            values["d"] = _relative(values["d"])
        # An image's place is in pixels of its own, which its transform magnifies.
        for name in {"x", "y"} & values.keys() if element.tag != "image" else ():
            values[name] = _decimal(_tenths(values[name]))
    definitions = Element("defs")
    root[:] = [definitions, *_ungrouped(root, definitions)]
    inherited = {name for rule, name in classes.items() if ";opacity" not in f";{rule}"}
    for parent in [root, *root.iter("g")]:
        parent[:] = _grouped(list(parent), inherited)
    sheet = [f".{name}{{{rule}}}" for rule, name in classes.items()]
    sheet += [f"text{{{font}}}".replace("'", "") for font in sorted(fonts)]
    SubElement(root, "style").text = "".join(sheet)
    root.attrib.pop("version", None)
    root.set("xmlns", SVG)
    return tostring(root, "unicode").replace(" />", "/>").encode()


def _tenths(word: str) -> int:
    return round(float(word) * 10)


def _decimal(tenths: int) -> str:
    return re.sub(r"\b0(?=\.)", "", f"{tenths / 10:.1f}".removesuffix(".0"))


def _relative(path: str) -> str:
    """Each point as a step from the one before. Points are rounded first, so no error adds up."""
    written, previous, at, start = [], "", (0, 0), (0, 0)
    for command, words in re.findall(r"([MLQCz])([^MLQCz]*)", path):
        numbers = [_tenths(word) for word in words.split()]
        steps = [number - at[index % 2] for index, number in enumerate(numbers)]
        at = (numbers[-2], numbers[-1]) if numbers else start
        start = at if command == "M" else start
        letter = command.lower()
        if letter == "l" and 0 in steps:
            letter, steps = ("h", steps[:1]) if steps[0] else ("v", steps[1:])
        written += [" " if letter == previous != "m" else letter, " ".join(map(_decimal, steps))]
        previous = letter
    return "".join(written).replace(" -", "-")


def _ungrouped(parent: Element, definitions: Element) -> list[Element]:
    """The children without the groups that say nothing. What they define moves to one place."""
    children: list[Element] = []
    for child in parent:
        if child.tag == "defs":
            definitions.extend(child)
        elif child.tag == "g" and not child.attrib:
            children += _ungrouped(child, definitions)
        else:
            child[:] = _ungrouped(child, definitions)
            children.append(child)
    return children


def _shared(element: Element) -> tuple[tuple[str, str], ...]:
    """What a group can say in an element's place. A clipping path would turn with rotated text."""
    names = () if "transform" in element.attrib or element.tag == "g" else ("class", "clip-path")
    return tuple((name, element.attrib[name]) for name in names if name in element.attrib)


def _grouped(elements: list[Element], inherited: set[str]) -> list[Element]:
    """Neighbours of one style share a group that has it, if they would inherit all of it."""
    grouped: list[Element] = []
    for shared, members in groupby(elements, _shared):
        run = list(members)
        if len(run) * len(shared) > 2 and run[0].get("class") in inherited:
            group = Element("g", dict(shared))
            group.extend(run)
            for each, (name, _) in product(run, shared):
                del each.attrib[name]
            run = [group]
        grouped += run
    return grouped
