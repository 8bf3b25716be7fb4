"""The modules beside an author's file that it imports, which travel with it to workers."""

import ast
import importlib.util
import sys
from collections.abc import Mapping
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from itertools import takewhile
from pathlib import Path

Helpers = tuple[tuple[str, bytes], ...]
"""Each module's path, relative to the folder that imports start from, and its contents."""

_RELATIVE = "."

# A module of one of these names would replace the library for lemmalab too.
_LIBRARIES = {"cvxpy", "flint", "hypothesis", "loky", "matplotlib", "numba", "numpy", "scipy"}


def package_of(path: Path, text: str) -> str:
    """Return the name of the package that the file lies in, if it imports from that package."""
    folders = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), path.parents))
    names = _imported_names(text)
    if _RELATIVE in names:
        return ".".join(folder.name for folder in reversed(folders)) or path.parent.name
    if folders and folders[-1].name in names:
        return ".".join(folder.name for folder in reversed(folders))
    return ""


def _start(path: Path, package: str) -> Path:
    return path.parents[package.count(".") + 1 if package else 0]


def collect(path: Path, text: str, package: str) -> Helpers:
    """Return what the file at `path`, which holds `text`, imports from its folder at any depth."""
    folder = _start(path, package)
    helpers: dict[Path, bytes] = {}
    waiting: list[str | bytes] = [text]
    while waiting:
        names = _imported_names(waiting.pop()) - {"lemmalab", _RELATIVE, path.stem}
        for name in names | {package.partition(".")[0]} - {""}:
            if _is_installed(folder, name):
                continue
            if name in _LIBRARIES or name in sys.stdlib_module_names:
                _refuse_shadow(folder, name)
                continue
            for helper in [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]:
                if helper not in helpers:
                    helpers[helper] = helper.read_bytes()
                    waiting.append(helpers[helper])
    if helpers:  # the whole folder then goes on the import path
        for name in sorted(_LIBRARIES):
            _refuse_shadow(folder, name)
    return tuple(sorted((str(file.relative_to(folder)), data) for file, data in helpers.items()))


def _imported_names(source: str | bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # reported, with its line, when the file is loaded
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [node.module for node in imports if node.module and not node.level]
    relative = {_RELATIVE for node in imports if node.level}
    return {name.partition(".")[0] for name in names} | relative


def _is_installed(folder: Path, name: str) -> bool:
    """A file in a checkout of lemmalab lies beside the very packages that are installed."""
    return folder.resolve() == Path(__file__).resolve().parents[2] and (folder / name).is_dir()


def _refuse_shadow(folder: Path, library: str) -> None:
    for module in (folder / f"{library}.py", folder / library / "__init__.py"):
        if module.is_file():
            raise ValueError(f"{module} would hide the library {library}; rename it")


def roots(helpers: Helpers) -> set[str]:
    """Return the names under which the modules are imported."""
    return {Path(name).parts[0].removesuffix(".py") for name, _ in helpers}


def paths(helpers: Helpers, path: Path, package: str) -> set[str]:
    return {str(_start(path, package) / name) for name, _ in helpers}


def offer(helpers: Helpers, path: Path, package: str) -> None:
    """Make the modules importable as they were read, whatever their files hold by now."""
    if not helpers:
        return
    folder, own = _start(path, package), roots(helpers)
    for stale in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[stale]
    files = {folder / name: data for name, data in helpers}
    others = [each for each in sys.meta_path if getattr(each, "files", None) != files]
    sys.meta_path[:] = [_Snapshot(folder, files), *others]
    # For the imports that reading the source does not reveal.
    sys.path[:] = [str(folder), *(each for each in sys.path if each != str(folder))]


class _Snapshot(SourceLoader):
    """Imports modules from memory."""

    def __init__(self, folder: Path, files: Mapping[Path, bytes]) -> None:
        self.folder, self.files = folder, files

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if self.get_filename(name):
            return importlib.util.spec_from_loader(name, self)
        stem = self.folder.joinpath(*name.split("."))
        if any(file.is_relative_to(stem) for file in self.files) and not PathFinder.find_spec(name):
            spec = ModuleSpec(name, None)
            spec.submodule_search_locations = [str(stem)]
            return spec
        return None

    def get_filename(self, name: str) -> str:
        stem = self.folder.joinpath(*name.split("."))
        places = (stem / "__init__.py", stem.with_suffix(".py"))
        return next((str(place) for place in places if place in self.files), "")

    def get_data(self, path: str) -> bytes:
        return self.files[Path(path)] if Path(path) in self.files else Path(path).read_bytes()
