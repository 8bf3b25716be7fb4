"""The modules beside an author's file that it imports, which travel with it to workers."""

import ast
import importlib
import sys
import tempfile
from pathlib import Path

OWN_PACKAGES = ("lemmalab", "sims", "theory")

Helpers = tuple[tuple[str, bytes], ...]
"""Each module's path, relative to the author's file, and its contents."""

# A module of one of these names would replace the library for lemmalab too.
_LIBRARIES = {"cvxpy", "flint", "hypothesis", "joblib", "matplotlib", "numba", "numpy", "scipy"}


def collect(path: Path, text: str) -> Helpers:
    """Return what the file at `path`, which holds `text`, imports from its folder at any depth."""
    folder = path.parent
    helpers: dict[Path, bytes] = {}
    waiting: list[str | bytes] = [text]
    while waiting:
        for name in _imported_names(waiting.pop()) - {*OWN_PACKAGES, path.stem}:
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
    names += [
        node.module
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module and not node.level
    ]
    return {name.partition(".")[0] for name in names}


def _refuse_shadow(folder: Path, library: str) -> None:
    for module in (folder / f"{library}.py", folder / library / "__init__.py"):
        if module.is_file():
            raise ValueError(f"{module} would hide the library {library}; rename it")


def offer(helpers: Helpers, folder: Path) -> None:
    """Make the modules importable: from `folder`, or from a copy if it lacks them."""
    if not helpers:
        return
    if not all(_holds(folder / name, data) for name, data in helpers):
        folder = Path(tempfile.mkdtemp(prefix="lemmalab-"))
        for name, data in helpers:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    roots = {Path(name).parts[0].removesuffix(".py") for name, _ in helpers}
    for stale in [name for name in sys.modules if name.partition(".")[0] in roots]:
        del sys.modules[stale]
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data
