from importlib import import_module
from unittest.mock import Mock

import pytest


@pytest.fixture
def interpreted(monkeypatch):
    """Give a kernel as plain Python, where its helpers can be called and indices are checked."""

    def interpret(name):
        module = import_module(f"theory.estimators.{name}_kernel")
        for attribute, function in list(vars(module).items()):
            if hasattr(function, "py_func"):
                monkeypatch.setattr(module, attribute, function.py_func)
        return module

    return interpret


@pytest.fixture
def spy(monkeypatch):
    """Record the calls of a module's function, which still runs."""

    def watch(module, name):
        mock = Mock(wraps=getattr(module, name))
        monkeypatch.setattr(module, name, mock)
        return mock

    return watch
