"""The results file: building it, and reading it back with a clear message if it is damaged."""

import json
import platform
import shlex
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from theory.checking.budgets import Context
from theory.checking.claims import Finding, Role, Verdict

if TYPE_CHECKING:
    from lemmalab.running.runner import Finished

FORMAT = 1
Record = dict[str, Any]

_PACKAGES = ("lemmalab", "numpy", "scipy", "hypothesis", "numba", "cvxpy", "python-flint")


def versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _PACKAGES}


def command(selectors: Sequence[str], context: Context, data_dir: Path | None) -> str:
    """Return the `verify` command for a selection. `data_dir` is the folder as the user gave it."""
    words = ["lemmalab", "verify", *selectors]
    words += ["--profile", context.profile, "--seed", str(context.seed)]
    words += ["--data-dir", str(data_dir)] if data_dir else []
    words += ["--drop-preconditions"] if context.drop_preconditions else []
    return shlex.join(words)


def build(
    finished: Sequence["Finished"],
    context: Context,
    *,
    selectors: Sequence[str],
    data_dir: Path | None,
    jobs: int,
    seconds: float,
) -> Record:
    """Assemble the results of a run, with claims and checks in the order given."""
    claims: dict[str, Record] = {}
    for each in finished:
        entry, check = each.entry, each.entry.check
        claim = {**vars(check.claim), "source": entry.claim_source, "checks": []}
        named = [entry.typed, check.id] if entry.typed else [check.id]
        reads_data = check.method.kind == "experiment"
        claims.setdefault(check.claim.id, claim)["checks"].append(
            {
                "id": check.id,
                "kind": check.method.kind,
                "role": check.options.role,
                "finding": check.options.finding,
                "verdict": each.outcome.verdict,
                "reason": each.outcome.reason,
                "expected": check.expected,
                "description": check.description,
                "summary": check.options.summary,
                "repair": check.options.repair,
                "source": entry.source,
                "replay": command(named, context, data_dir if reads_data else None),
                "seconds": round(each.seconds, 3),
                "evidence": each.outcome.evidence,
            }
        )
    results = {
        "format": FORMAT,
        "seed": context.seed,
        "profile": context.profile,
        "command": command(selectors, context, data_dir),
        "environment": {
            "python": platform.python_version(),
            "platform": f"{platform.system()} {platform.machine()}",
            "packages": versions(),
            "jobs": jobs,
            "seconds": round(seconds, 1),
        },
        "claims": list(claims.values()),
    }
    return json.loads(dumps(results))  # exactly what `lemmalab report` will read


def dumps(results: Record) -> str:
    return json.dumps(results, allow_nan=False) + "\n"


_KINDS = ("inequality", "identity", "probability", "rate", "experiment")
_SHAPE = {
    "seed": int,
    "profile": str,
    "environment": dict,
    "claims": [
        {
            "id": str,
            "title": str,
            "statement": str,
            "uses": [str],
            "checks": [
                {
                    "id": str,
                    "kind": _KINDS,
                    "role": get_args(Role),
                    "finding": (*get_args(Finding), None),
                    "verdict": get_args(Verdict),
                    "expected": get_args(Verdict),
                    "evidence": dict,
                }
            ],
        }
    ],
}


def read(path: Path) -> Record:
    """Return the results stored at `path`, or raise `ValueError` saying what is wrong."""
    try:
        results = json.loads(path.read_bytes(), parse_constant=_refuse)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or is not JSON: {error}") from error
    version = results.get("format") if isinstance(results, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError(f"{path} is not a lemmalab results file: it has no format number")
    if version > FORMAT:
        raise ValueError(
            f"{path} has format {version}, and this lemmalab reads up to {FORMAT}; upgrade lemmalab"
        )
    if fault := _fault(results, _SHAPE, "results"):
        raise ValueError(f"{path} is damaged: {fault}")
    return results


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not allowed")


def _fault(value: Any, shape: Any, where: str) -> str | None:
    """Describe the first place where `value` departs from `shape`."""
    if isinstance(shape, tuple):
        return None if value in shape else f"{where} cannot be {value!r}"
    wanted: Any = shape if isinstance(shape, type) else type(shape)
    if not isinstance(value, wanted):
        return f"{where} is missing or is no {wanted.__name__}"
    parts = []
    if isinstance(shape, dict):
        parts = [(value.get(key), inner, f"{where}.{key}") for key, inner in shape.items()]
    elif isinstance(shape, list):
        parts = [(entry, shape[0], f"{where}[{index}]") for index, entry in enumerate(value)]
    return next(filter(None, (_fault(*part) for part in parts)), None)
