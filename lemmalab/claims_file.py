"""An author's file of claims, held as text so that any worker can load the same code."""

import ast
import hashlib
import linecache
import sys
import tokenize
from collections import UserDict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmalab import helper_modules
from lemmalab.helper_modules import OWN_PACKAGES, Helpers
from theory.checking import Check, Claim, check, inequality
from theory.checking.failures import CheckFailure, explain


@dataclass(frozen=True)
class ClaimsFile:
    """The file's text, and that of the modules beside it that it imports."""

    path: Path
    text: str
    helpers: Helpers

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
    return ClaimsFile(path, text, helper_modules.collect(path, text))


def authors_checks(value: Any) -> list[Check]:
    """Return the checks that `value` is or lists, but for built-in ones that an author imported."""
    if type(value) is dict:
        value = list(value.values())
    values = value if type(value) in (list, tuple) else [value]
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
    helper_modules.offer(file.helpers, file.path.parent)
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
