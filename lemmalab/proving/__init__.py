"""Proofs. Any search may propose one, and the checker in `kernel` decides. See docs/proofs.md."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmalab.proving.dispatch import Attempt, prove
    from lemmalab.proving.whole import composed
    from lemmalab.proving.worst_cases import worst_case

__all__ = ["Attempt", "composed", "prove", "worst_case"]
_HOMES = {"composed": "whole", "worst_case": "worst_cases"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that loading the checker loads no prover."""
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES.get(name, 'dispatch')}"), name)
    raise AttributeError(f"module 'lemmalab.proving' has no attribute {name!r}")
