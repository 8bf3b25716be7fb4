"""An author's file of claims, held as text so that any worker can load the same code."""

import ast
import hashlib
import linecache
import sys
import tokenize
from collections import UserDict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from lemmalab.declaring.claims import Check, Claim, check
from lemmalab.declaring.failures import CheckFailure, explain
from lemmalab.declaring.papers import Paper, registered
from lemmalab.judging.inequalities import inequality
from lemmalab.running import helper_modules
from lemmalab.running.fingerprints import FILE_MODULES
from lemmalab.running.helper_modules import Helpers

Declared = TypeVar("Declared", Check, Claim, Paper)


@dataclass(frozen=True)
class ClaimsFile:
    """The file's text, and that of the modules beside it that it imports.

    `package` is the dotted name of the package that it lies in, if it imports from there.
    """

    path: Path
    text: str
    package: str
    helpers: Helpers

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.path.name, self.text, self.helpers)).encode()).hexdigest()

    @cached_property
    def effects(self) -> list[str]:
        """Its statements, and its helpers', that may do more than give a name to something."""
        try:
            modules = [ast.parse(self.text), *(ast.parse(text) for _, text in self.helpers)]
        except SyntaxError:
            return [self.digest]
        return [ast.dump(each) for module in modules for each in module.body if _acts(each)]


def _acts(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef() | ast.Expr(ast.Constant()) | ast.Assign([ast.Name()]):
            return False
    return True


def read(path: Path) -> ClaimsFile:
    try:
        with tokenize.open(path) as file:
            text = file.read()
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error
    except (SyntaxError, UnicodeDecodeError) as error:
        raise ValueError(f"cannot read {path} as Python source; save it as UTF-8") from error
    path = path.absolute()
    package = helper_modules.package_of(path, text)
    return ClaimsFile(path, text, package, helper_modules.collect(path, text, package))


def is_script(name: str) -> bool:
    """Say whether a module of this name is there to be run, and holds no claims."""
    return name in ("__main__", "conftest", "setup", "tests")


def declared(values: Iterable[Any], kind: type[Declared]) -> list[Declared]:
    """Return the checks, claims or papers that `values` are, or list in a container."""
    found = []
    for value in values:
        members = value.values() if type(value) is dict else value
        listed = members if type(value) in (dict, list, tuple) else [value]
        found += [each for each in listed if isinstance(each, kind)]
    return found


def is_installed(item: Check | Claim, own_modules: set[str]) -> bool:
    """Say whether an author merely imported `item` from an installed paper."""
    claim = item.claim if isinstance(item, Check) else item
    module = item.function.__module__ if isinstance(item, Check) else item.module
    papers = {point.name for point in registered()}
    return claim.id.partition("/")[0] in papers and module.partition(".")[0] not in own_modules


@dataclass(frozen=True)
class Loaded:
    checks: list[Check]
    claims: list[Claim]
    papers: list[Paper]


class _Names(UserDict[str, Any]):
    """A module's names, noting all that one is ever bound to, as in a loop."""

    def __init__(self, module: ModuleType, own_modules: set[str]) -> None:
        self.data, self.own_modules = vars(module), own_modules
        self.found: dict[Any, Check | Claim] = {}

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = value
        self.note([value])

    def note(self, values: list[Any]) -> None:
        # `lemma = check(...)(lemma)` keeps the method, and replaces the check.
        found: dict[Any, Check | Claim] = {id(each): each for each in declared(values, Claim)}
        found |= {(id(each.method), each.function): each for each in declared(values, Check)}
        self.found |= {k: v for k, v in found.items() if not is_installed(v, self.own_modules)}


@cache
def load(file: ClaimsFile) -> Loaded:
    """Run the file and return what it declares. What fails to load becomes a check that says why.

    Statements run one at a time, so that a faulty declaration does not stop the ones after it.
    """
    module = ModuleType(f"{FILE_MODULES}{file.digest[:16]}")
    module.__file__ = name = str(file.path)
    module.__package__ = file.package
    sys.modules[module.__name__] = module
    linecache.cache[name] = (len(file.text), None, file.text.splitlines(keepends=True), name)
    helper_modules.offer(file.helpers, file.path, file.package)
    names = _Names(module, {module.__name__, *helper_modules.roots(file.helpers)})
    try:
        flags = compile(file.text, name, "exec").co_flags  # carries `from __future__` imports
        statements = ast.parse(file.text).body
    except SyntaxError as error:
        names.found[None], statements = _failed(file, "load", error, 1), []
    for statement in statements:
        try:
            exec(compile(ast.Module([statement], []), name, "exec", flags), names.data, names)
        except (Exception, SystemExit) as error:
            function = statement.name if isinstance(statement, ast.FunctionDef) else None
            names.found[statement] = _failed(file, function or "load", error, statement.lineno)
            if function is None:
                break
    names.note(list(names.values()))  # lists may have grown since they were bound
    found = list(names.found.values())
    claims = [each.claim if isinstance(each, Check) else each for each in found]
    return Loaded(declared(found, Check), claims, declared(names.values(), Paper))


def _failed(file: ClaimsFile, name: str, error: BaseException, line: int) -> Check:
    reason = explain(error, file.path, line)

    @check(claim=Claim(id=f"{file.path.stem}/{name}", title=name, statement=""))
    @inequality()
    def loads() -> None:
        raise CheckFailure(reason)

    return loads


def load_failure(found: Check) -> str | None:
    """Return the message of a check that stands in for code that did not load."""
    if found.function.__module__ == __name__:
        try:
            found()
        except CheckFailure as failure:
            return str(failure)
    return None
