"""Picks the claims and checks that a command names."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path

from lemmalab.declaring.papers import Paper, installed, registered
from lemmalab.reading.sources import is_source
from lemmalab.running import claims_file
from lemmalab.running.catalogue import Catalogue, check_uses, gather
from lemmalab.running.folders import catalogue_at, files_of_claims
from lemmalab.running.packages import catalogue_of


def select(selectors: Sequence[str] = (), hints: Path | None = None) -> Catalogue:
    """Return what ids, id prefixes, files and folders name; by default, every installed paper.

    A file or a folder stands for all its claims, unless an id picks some of them. `hints` is a
    file of help for reading LaTeX.
    """
    paths = {name: path for name in selectors if (path := _as_path(name))}
    typed = {path.resolve(): name for name, path in paths.items()}
    local = [_catalogue_at(paths[name], name, hints) for name in typed.values()]
    authors = _joined(local)
    if hints and not any(each.read for each in authors.claims.values()):
        raise ValueError("--hints helps to read LaTeX; name a paper's source too")
    names = [name for name in selectors if name not in paths]
    foreign = [name for name in names if not _matches(name, authors)]
    used = {use.partition("#")[0] for each in authors.claims.values() for use in each.claim.uses}
    wanted = [*foreign, *sorted(used - set(authors.claims))]
    papers = _joined(map(catalogue_of, _papers_for(wanted) if selectors else installed()))

    chosen = set() if selectors else _ids(papers)
    picked = {id for name in names for id in _matches(name, authors)}
    for name in foreign:
        if not (found := _matches(_successor(name, papers), papers)):
            raise ValueError(_unknown(name, _joined([authors, papers])))
        chosen |= found
    local = [replace(each, claims={id: authors.claims[id] for id in each.claims}) for each in local]
    own = [each.only(picked) if _ids(each) & picked else each for each in local]
    selected = _joined([papers.only(chosen), *own])
    _check(selected, Catalogue(papers.claims | authors.claims, papers.entries + authors.entries))
    return selected


def _catalogue_at(path: Path, typed: str, hints: Path | None) -> Catalogue:
    """A folder is a paper's LaTeX source if it has some, and no claims in Python."""
    if path.is_dir():
        is_latex = any(path.rglob("*.[tT][eE][xX]")) and not files_of_claims(path)
    else:
        is_latex = is_source(path)
    if not is_latex:
        return catalogue_at(path, typed)
    from lemmalab.running.latex import catalogue_of_source  # its parsers are slow to load

    return catalogue_of_source(path, typed, hints)


def _as_path(name: str) -> Path | None:
    """A word is a folder or an importable package of claims only if no paper has it as its id."""
    if name.lower().endswith(".py") or is_source(Path(name)):
        return Path(name)
    if name.rstrip("/") in {point.name for point in registered()}:
        return Path(name) if name.endswith("/") and any(Path(name).glob("*.py")) else None
    if name and Path(name).is_dir():
        return Path(name)
    spec = PathFinder.find_spec(name) if name.isidentifier() else None
    folder = Path(spec.origin).parent if spec and spec.origin and spec.parent else None
    if folder and any(b"lemmalab" in module.read_bytes() for module in folder.glob("*.py")):
        return None if name in {paper.id for paper in installed()} else folder
    return None


def _papers_for(names: Sequence[str]) -> list[Paper]:
    """Import no paper without need. An id that fits none needs all, for a hint."""
    prefixes = {name.partition("/")[0] for name in names}
    papers = installed() if names else []
    named = [paper for paper in papers if paper.id in prefixes]
    return named if len(named) == len(prefixes) else papers


def _joined(catalogues: Iterable[Catalogue]) -> Catalogue:
    catalogues = list(catalogues)
    claims = [listed for each in catalogues for listed in each.claims.values()]
    entries = [entry for each in catalogues for entry in each.entries]
    left_out = [entry for each in catalogues for entry in each.left_out]
    return Catalogue(gather(claims, entries, []).claims, entries, left_out)


def _ids(catalogue: Catalogue) -> set[str]:
    return {*catalogue.claims, *(entry.check.id for entry in catalogue.entries)}


def _matches(name: str, catalogue: Catalogue) -> set[str]:
    """Prefer whole parts of an id, so that one id never also selects a longer one."""
    for prefix in (name.rstrip("/") + "/", name):
        if found := {id for id in _ids(catalogue) if f"{id}/".startswith(prefix)}:
            return found
    return set()


def _successor(name: str, catalogue: Catalogue) -> str:
    return next((p.successors[name] for p in catalogue.papers if name in p.successors), name)


def _check(selected: Catalogue, known: Catalogue) -> None:
    for id, count in Counter(entry.check.id for entry in selected.entries).items():
        if count > 1:
            places = " and ".join(e.source for e in selected.entries if e.check.id == id)
            raise ValueError(
                f"two checks have the id {id} ({places}); rename one, or use @check(name=...)"
            )
    failures = [claims_file.load_failure(entry.check) for entry in selected.entries]
    if failures and all(failures):
        raise ValueError(failures[0])
    if not selected.claims:
        raise ValueError("no paper is installed; name a file or a folder of claims")
    if not any(failures):  # what failed to load may be just the claim that seems unknown
        check_uses(selected, known)


def _unknown(name: str, catalogue: Catalogue) -> str:
    ids = [entry.check.id for entry in catalogue.entries]
    if name.count("/") <= 1:
        ids = [*(paper.id for paper in catalogue.papers), *catalogue.claims]
    # People drop the paper's name, and write Theorem 1 for thm1.
    wanted = re.sub(
        r"\s|(?<=cor)ollary|(?<=prop)osition", "", name.lower().replace("theorem", "thm")
    )
    spellings = {id.lower(): id for id in ids} | {id.lower().partition("/")[2]: id for id in ids}
    near = difflib.get_close_matches(wanted, spellings, n=3, cutoff=0.4)
    hint = ", ".join(dict.fromkeys(spellings[spelling] for spelling in near))
    return f"unknown id {name!r}; " + (f"nearest: {hint}" if hint else "see `lemmalab list`")
