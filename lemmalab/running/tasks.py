"""The jobs that workers get: a task of a check, or a paper's preparation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lemmalab.declaring.budgets import Context, Task
from lemmalab.running import claims_file, helper_modules
from lemmalab.running.catalogue import Address
from lemmalab.running.fingerprints import imported_files, opened_files, watch_files
from lemmalab.running.plans import work
from lemmalab.running.reach import reach

Work = Callable[[], tuple[Any, dict[str, str]]]


@dataclass(frozen=True)
class CheckJob:
    """One task of a check. It starts from the author's file as that was loaded."""

    address: Address
    context: Context
    task: Task

    @property
    def packages(self) -> tuple[str, ...]:
        return self.address.packages

    def load(self) -> Work:
        check, file = self.address.resolve(), self.address.file
        if file is None:
            return lambda: (work(check, self.context, self.task), {})
        watch_files()
        code = check.function, check.options
        helpers = helper_modules.roots(file.helpers)
        described = helper_modules.paths(file.helpers, file.path, file.package)

        def isolated() -> tuple[Any, dict[str, str]]:
            before = reach(code, helpers)
            done = work(check, self.context, self.task)
            files = imported_files(self.packages) | opened_files()
            if not before.digest or before.names & helpers or before != reach(code, helpers):
                claims_file.load.cache_clear()
            return done, {path: each for path, each in files.items() if path not in described}

        return isolated


@dataclass(frozen=True)
class Preparation:
    """A paper's `prepare`."""

    function: Callable[[], object]
    packages: tuple[str, ...] = ()

    def load(self) -> Work:
        return lambda: (self.function(), {})
