"""An author's file of claims, held as text so that any worker can load the same code."""

import ast
import hashlib
import importlib
import linecache
import sys
import tempfile
import tokenize
from collections import UserDict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from theory.checking import Check, Claim, check, inequality
from theory.checking.failures import CheckFailure, explain

OWN_PACKAGES = ("lemmalab", "sims", "theory")


@dataclass(frozen=True)
class ClaimsFile:
    """The file's text, and that of the modules beside it that it imports, by relative path."""

    path: Path
    text: str
    helpers: tuple[tuple[str, bytes], ...]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.path.name, self.text, self.helpers)).encode()).hexdigest()


def read(path: Path) -> ClaimsFile:
    try:
        with tokenize.open(path) as file:
            text = file.read()
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error
    except (SyntaxError, UnicodeDecodeError) as error:
        raise ValueError(f"cannot read {path} as Python source; save it as UTF-8") from error
    path = path.absolute()
    helpers: dict[Path, bytes] = {}
    waiting: list[str | bytes] = [text]
    while waiting:
        for name in _imported_names(waiting.pop()) - {*OWN_PACKAGES, path.stem}:
            for helper in [*path.parent.glob(f"{name}.py"), *path.parent.glob(f"{name}/**/*.py")]:
                if helper not in helpers:
                    helpers[helper] = helper.read_bytes()
                    waiting.append(helpers[helper])
    relative = sorted((str(file.relative_to(path.parent)), data) for file, data in helpers.items())
    return ClaimsFile(path, text, tuple(relative))


def _imported_names(source: str | bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # reported, with its line, when the file is loaded
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}


def authors_checks(value: Any) -> list[Check]:
    """Return the checks that `value` is or lists, but for built-in ones that an author imported."""
    values = (
        value.values()
        if type(value) is dict
        else value
        if type(value) in (list, tuple)
        else [value]
    )
    return [
        each
        for each in values
        if isinstance(each, Check)
        and each.function.__module__.partition(".")[0] not in OWN_PACKAGES
    ]


class _Names(UserDict[str, Any]):
    """A module's names, noting every check that one is ever bound to, as in a loop."""

    def __init__(self, module: ModuleType) -> None:
        self.data = vars(module)
        self.checks: dict[Any, Check] = {}

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = value
        self.note(value)

    def note(self, value: Any) -> None:
        # `lemma = check(...)(lemma)` keeps the method, and replaces the check.
        self.checks |= {(id(each.method), each.function): each for each in authors_checks(value)}


@cache
def load(file: ClaimsFile) -> list[Check]:
    """Run the file and return its checks. What fails to load becomes a check that says why.

    Statements run one at a time, so that a faulty declaration does not stop the ones after it.
    """
    module = ModuleType(f"claims_{file.digest[:16]}")
    module.__file__ = name = str(file.path)
    sys.modules[module.__name__] = module
    linecache.cache[name] = (len(file.text), None, file.text.splitlines(keepends=True), name)
    _offer_helpers(file)
    try:
        flags = compile(file.text, name, "exec").co_flags  # carries `from __future__` imports
    except SyntaxError as error:
        return [_failed(file, "load", error, 1)]
    names = _Names(module)
    for statement in ast.parse(file.text).body:
        try:
            exec(compile(ast.Module([statement], []), name, "exec", flags), names.data, names)
        except (Exception, SystemExit) as error:
            declared = statement.name if isinstance(statement, ast.FunctionDef) else None
            names.checks[statement] = _failed(file, declared or "load", error, statement.lineno)
            if declared is None:
                break
    for value in names.values():  # lists may have grown since they were bound
        names.note(value)
    return list(names.checks.values())


def _offer_helpers(file: ClaimsFile) -> None:
    """Make the helper modules importable: in place, or from a copy on another machine."""
    if not file.helpers:
        return
    folder = file.path.parent
    if any(not (p := folder / name).is_file() or p.read_bytes() != d for name, d in file.helpers):
        folder = Path(tempfile.mkdtemp(prefix="lemmalab-"))
        for name, data in file.helpers:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    roots = {Path(name).parts[0].removesuffix(".py") for name, _ in file.helpers}
    for stale in [name for name in sys.modules if name.partition(".")[0] in roots]:
        del sys.modules[stale]
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


def _failed(file: ClaimsFile, name: str, error: BaseException, line: int) -> Check:
    reason = explain(error, file.path, line)

    @check(claim=Claim(id=f"{file.path.stem}/{name}", title=name, statement=""))
    @inequality()
    def loads() -> None:
        raise CheckFailure(reason)

    return loads


def load_failure(declared: Check) -> str | None:
    """Return the message of a check that stands in for code that did not load."""
    if declared.function.__module__ == __name__:
        try:
            declared()
        except CheckFailure as failure:
            return str(failure)
    return None
