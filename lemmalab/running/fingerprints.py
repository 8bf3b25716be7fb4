"""Identifies the code and the libraries behind an outcome, so that a stale one is not reused."""

import hashlib
import importlib
import os
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

FILE_MODULES = "lemmalab_claims_"
"""The start of the name under which an author's file is loaded."""


@cache
def code_digest(packages: tuple[str, ...]) -> str:
    """Identify the engine's code, and that of a paper's `packages`."""
    digest = hashlib.sha256()
    for package in ("lemmalab", *packages):
        module = importlib.import_module(package)
        folders = map(Path, getattr(module, "__path__", []))
        paths = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
        for path in paths or [Path(str(module.__file__))]:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def distributions() -> list[str]:
    """Name everything that is installed, with its version."""
    return sorted({found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")})


def file_digest(path: str) -> str:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest() if os.path.isfile(path) else ""
    except OSError:
        return ""


_as_first_seen = cache(file_digest)
_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", str(Path(__file__).parents[1]))
_opened: set[str] = set()


@cache
def watch_files() -> None:
    """From now on, note each file that this process reads."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            path, is_read = os.path.abspath(arguments[0]), not arguments[2] & os.O_WRONLY
            is_code = path.endswith((".py", ".pyc"))
            if is_read and not (is_code or path.startswith(_LIBRARIES + _SYSTEM)):
                _opened.add(path)

    sys.addaudithook(note)


def opened_files() -> dict[str, str]:
    """Return digests of the files of data that were read. One check may keep them for the next."""
    return {path: _as_first_seen(path) for path in sorted(_opened)}


def imported_files(packages: tuple[str, ...]) -> dict[str, str]:
    """Return digests of the modules in this process that no version or other digest covers."""
    return _imported_files(packages, len(sys.modules), next(reversed(sys.modules)))


@cache
def _imported_files(packages: tuple[str, ...], *state_of_imports: object) -> dict[str, str]:
    paths = [
        getattr(module, "__dict__", {}).get("__file__")
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] not in ("lemmalab", "__main__", "__mp_main__", *packages)
        and not name.startswith(FILE_MODULES)
    ]
    return {
        path: _as_first_seen(path)
        for path in paths
        if isinstance(path, str) and not path.startswith(_LIBRARIES)
    }
