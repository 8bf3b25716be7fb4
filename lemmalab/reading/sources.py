"""The files of a paper, from a file, a folder or an archive. Nothing outside it is read."""

import gzip
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

MOST_BYTES = 5_000_000
"""The limit on the LaTeX of one paper. Figures do not count."""

TEX, ARCHIVES = (".tex", ".ltx", ".latex"), (".gz", ".tgz", ".tar", ".zip")
_MOST_UNPACKED, _MOST_MEMBERS = 500_000_000, 20_000
_FIGURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif", ".svg", ".bib", ".bst")
_CONTENT = re.compile(r"\\(?:input|include|subfile)\b|\\begin\{(?:th|lem|pro|cor)")

Fetch = Callable[[str], str | None]
_Member = tuple[str, int, str, Callable[[], IO[bytes] | gzip.GzipFile | None]]
"""A name, a size, the target if it is a link, and a way to open it."""


@dataclass(frozen=True)
class Sources:
    """`fetch` gives the text of a file, or None. Names are relative to the paper's folder.

    others: the files that start a document of their own, such as a supplement.
    """

    main: str
    fetch: Fetch
    others: tuple[str, ...] = ()


def is_source(path: Path) -> bool:
    """Whether it is named as LaTeX or as an archive is."""
    return path.name.lower().endswith(TEX + ARCHIVES)


def folder_of(path: Path) -> Path:
    """What leads from the working folder to the paper's files. Those of an archive have no path."""
    return path if path.is_dir() else Path() if path.suffix.lower() in ARCHIVES else path.parent


def sources(path: Path) -> Sources:
    if path.is_dir():
        inside = (e for e in path.rglob("*") if e.suffix.lower() in TEX and not e.is_symlink())
        return _chosen(path, [e.relative_to(path).as_posix() for e in inside], _folder(path))
    if not path.is_file():
        raise ValueError(f"{path}:1: there is no such file")
    if path.suffix.lower() in ARCHIVES:
        texts = _archive(path)
        return _chosen(path, [name for name in texts if name.lower().endswith(TEX)], texts.get)
    path = path.resolve()
    return Sources(path.name, _folder(path.parent))


def escapes(name: str) -> bool:
    """Whether a relative name leads out of its folder."""
    return posixpath.isabs(name) or posixpath.normpath(name).split("/")[0] == ".."


def too_large(name: str) -> ValueError:
    return ValueError(f"{name}:1: the source is over the limit of {MOST_BYTES // 10**6} MB")


def _folder(root: Path) -> Fetch:
    def fetch(name: str) -> str | None:
        try:
            file = (root / name).resolve()
            if not file.is_file():
                return None
            if not file.is_relative_to(root.resolve()):
                raise ValueError(f"{name}:1: the file is a link out of the paper's folder")
            if file.stat().st_size > MOST_BYTES:
                raise too_large(name)
            return file.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise ValueError(f"{name}:1: {error.strerror}") from None

    return fetch


def _members(path: Path) -> Iterator[_Member]:
    """arXiv packs a paper of one file with gzip alone, whatever it calls the result."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                yield info.filename, info.file_size, "", partial(zipped.open, info)
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as archive:
            for member in archive:
                opened = partial(archive.extractfile, member) if member.isfile() else lambda: None
                yield member.name, member.size, member.linkname, opened
    else:
        name = re.sub(r"(\.tar|\.tex)?\.\w+$", "", path.name) + ".tex"
        with gzip.open(path) as file:
            yield name, 0, "", lambda: file


def _archive(path: Path) -> Mapping[str, str]:
    texts, unpacked = {}, 0
    try:
        for count, (name, size, link, opened) in enumerate(_members(path)):
            if escapes(name) or escapes(posixpath.join(posixpath.dirname(name), link)):
                raise ValueError(f"{path}:1: {name} escapes the archive's folder")
            if (unpacked := unpacked + size) > _MOST_UNPACKED or count >= _MOST_MEMBERS:
                raise ValueError(f"{path}:1: the archive is over 500 MB or 20,000 files")
            if not name.lower().endswith(_FIGURES) and (file := opened()):
                if len(data := file.read(MOST_BYTES + 1)) <= MOST_BYTES:
                    texts[posixpath.normpath(name)] = data.decode("utf-8-sig", errors="replace")
                elif name.lower().endswith((*TEX, ".sty")):
                    raise too_large(name)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise ValueError(f"{path}:1: this is not a readable archive") from None
    return texts


def _chosen(path: Path, names: list[str], fetch: Fetch) -> Sources:
    """Of the files that start a document: that nearest the top, named main, or with most in it."""
    if not names:
        raise ValueError(f"{path}:1: there is no .tex file in it")
    ranks = []
    for name in names:
        text = re.sub(r"(?<!\\)%.*", "", fetch(name) or "")
        is_part = re.search(r"\\documentclass[^{]*\{(standalone|subfiles)\}", text)
        if len(names) == 1 or (re.search(r"\\begin\s*\{document\}", text) and not is_part):
            is_usual = Path(name).stem.lower() in ("main", "ms", "paper")
            ranks.append((name.count("/"), not is_usual, -len(_CONTENT.findall(text)), name))
    if not ranks:
        raise ValueError(f"{path}:1: no file has a \\begin{{document}}; name the main file")
    main, *others = (rank[-1] for rank in sorted(ranks))
    return Sources(main, fetch, tuple(others))
