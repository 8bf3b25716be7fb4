"""A digest of all that an author's check can reach: its code, its data and its helpers.

It tells whether an edit to the file touched the check, and whether running the check changed
something that another might see.
"""

import hashlib
import pickle
from collections.abc import Collection
from dataclasses import fields
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from lemmalab.declaring.claims import Claim
from lemmalab.declaring.domain import Domain
from lemmalab.declaring.spaces import Space
from lemmalab.running.fingerprints import FILE_MODULES

_INDIRECT = {"globals", "vars", "eval", "exec", "import_module", "__import__", "modules"}
"""Code that names one of these may reach anything."""

_SURROUNDINGS = {"environ", "getenv", "exists", "is_file", "listdir", "iterdir", "glob", "scandir"}
"""Code that names one of these asks about things that no digest covers."""

_CODE = ("name", "code", "consts", "names", "varnames", "freevars", "cellvars", "exceptiontable")
_SIGNATURE = ("argcount", "posonlyargcount", "kwonlyargcount", "flags")


class Reach(NamedTuple):
    """digest: None if something cannot be looked into. names: all that the author's code uses."""

    digest: str | None
    names: frozenset[str]

    @property
    def asks_surroundings(self) -> bool:
        return bool(self.names & _SURROUNDINGS)


def reach(value: Any, helpers: Collection[str]) -> Reach:
    """`helpers` names the author's own modules, besides the files of claims."""
    digest = hashlib.sha256()
    pickler = _Describer(SimpleNamespace(write=digest.update))
    pickler.helpers, pickler.names = helpers, set()
    try:
        pickler.dump(value)
    except Exception:  # an object's own way of being pickled may raise anything
        return Reach(None, frozenset(pickler.names))
    is_open = pickler.names & _INDIRECT
    return Reach(None if is_open else digest.hexdigest(), frozenset(pickler.names))


class _Describer(pickle.Pickler):
    """Writes the author's objects by content, without line numbers. Nothing is ever loaded back."""

    helpers: Collection[str]
    names: set[str]

    def reducer_override(self, value: Any) -> Any:
        content = self._content(value)
        # As an object's state, the content may lead back to that object.
        return NotImplemented if content is None else (SimpleNamespace, (), [content])

    def _is_own(self, module: str) -> bool:
        return module.startswith(FILE_MODULES) or module.partition(".")[0] in self.helpers

    def _content(self, value: Any) -> Any:
        match value:
            case FunctionType():
                return self._function(value)
            case CodeType():
                return [getattr(value, f"co_{name}") for name in (*_CODE, *_SIGNATURE)]
            case ModuleType():
                return _public(vars(value)) if self._is_own(value.__name__) else value.__name__
            case type() if self._is_own(value.__module__):
                return value.__qualname__, value.__bases__, _public(vars(value))
            case staticmethod() | classmethod():
                return value.__func__
            case property():
                return value.fget, value.fset
            case MappingProxyType():
                return dict(value)
            case Claim():
                return [getattr(value, each.name) for each in fields(value) if each.compare]
            case Domain():
                return value.spaces, value.strategies
            case Space() if value.name:
                return value.name, value.sizes, value.arguments
        return value.__wrapped__ if hasattr(type(value), "cache_info") else None

    def _function(self, function: FunctionType) -> Any:
        code, known = function.__code__, function.__globals__
        is_own = self._is_own(known.get("__name__", ""))
        if not is_own and "<" not in code.co_qualname:
            return None
        codes, names = [code], list[str]()
        for each in codes if is_own else ():
            codes += [inner for inner in each.co_consts if isinstance(inner, CodeType)]
            names += each.co_names
        self.names.update(names)
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        reached = {name: known[name] for name in names if name in known and name != "__name__"}
        return code, reached, cells, function.__defaults__, function.__kwdefaults__, vars(function)


def _public(names: Any) -> dict[str, Any]:
    """Leave out what Python keeps about where a module or a class came from."""
    return {
        name: value
        for name, value in names.items()
        if not name.startswith(("__", "_abc_")) or isinstance(value, FunctionType)
    }
