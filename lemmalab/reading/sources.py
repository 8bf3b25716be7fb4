"""The files of a paper, from a file, a folder or an archive. Nothing outside it is read."""

import posixpath
import tarfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MOST_BYTES = 5_000_000
"""The limit on the LaTeX of one paper. Figures do not count."""

_MOST_UNPACKED = 500_000_000
_MOST_MEMBERS = 20_000
_FIGURES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif", ".svg", ".bib", ".bst")


@dataclass(frozen=True)
class Sources:
    """`fetch` gives the text of a file, or None. Names are relative to the paper's folder."""

    main: str
    fetch: Callable[[str], str | None]


def sources(path: Path) -> Sources:
    """Open a .tex file, a folder or a .tar.gz."""
    if path.is_dir():
        fetch = _folder(path)
        names = [each.relative_to(path).as_posix() for each in path.rglob("*.tex")]
        inside = [each for each in names if (path / each).resolve().is_relative_to(path.resolve())]
        return Sources(_main(path, inside, fetch), fetch)
    if not path.is_file():
        raise ValueError(f"{path}:1: there is no such file")
    if path.name.endswith((".tar.gz", ".tgz", ".tar")):
        texts = _archive(path)
        names = [name for name in texts if name.endswith(".tex")]
        return Sources(_main(path, names, texts.get), texts.get)
    path = path.resolve()
    return Sources(path.name, _folder(path.parent))


def escapes(name: str) -> bool:
    """Whether a relative name leads out of its folder."""
    return posixpath.isabs(name) or posixpath.normpath(name).split("/")[0] == ".."


def too_large(name: str) -> ValueError:
    return ValueError(f"{name}:1: the source is over the limit of {MOST_BYTES // 10**6} MB")


def _folder(root: Path) -> Callable[[str], str | None]:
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


def _archive(path: Path) -> dict[str, str]:
    texts, unpacked = {}, 0
    try:
        with tarfile.open(path) as archive:
            for count, member in enumerate(archive):
                target = posixpath.join(posixpath.dirname(member.name), member.linkname)
                if escapes(member.name) or escapes(target):
                    raise ValueError(f"{path.name}:1: {member.name} escapes the archive's folder")
                unpacked += member.size
                if unpacked > _MOST_UNPACKED or count >= _MOST_MEMBERS:
                    raise ValueError(f"{path.name}:1: the archive is over 500 MB or 20,000 files")
                name = posixpath.normpath(member.name)
                if member.size > MOST_BYTES and name.endswith((".tex", ".sty")):
                    raise too_large(name)
                wanted = member.isfile() and not name.lower().endswith(_FIGURES)
                if wanted and member.size <= MOST_BYTES and (file := archive.extractfile(member)):
                    texts[name] = file.read().decode("utf-8-sig", errors="replace")
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise ValueError(f"{path.name}:1: this is not a readable .tar.gz archive") from None
    return texts


def _main(path: Path, names: list[str], fetch: Callable[[str], str | None]) -> str:
    """The file that starts a document: the one nearest the top, named main, or longest."""

    def rank(name: str) -> tuple[bool, int, bool, int, str]:
        lines = [line.partition("%")[0] for line in (fetch(name) or "").splitlines()]
        whole = any(
            "\\documentclass" in line and "standalone" not in line and "subfiles" not in line
            for line in lines
        )
        return not whole, name.count("/"), Path(name).stem != "main", -len(lines), name

    if not names:
        raise ValueError(f"{path.name}:1: there is no .tex file in it")
    best = min(map(rank, names))
    if best[0] and len(names) > 1:
        raise ValueError(f"{path.name}:1: no file has a \\documentclass; name the main file")
    return best[-1]
