"""One `verify`: from a selection of claims to its results."""

import time

from lemmalab.declaring.bounds import Key
from lemmalab.declaring.claims import Outcome
from lemmalab.evidence.records import BoundRecord, Results
from lemmalab.reporting.progress import Display
from lemmalab.running.assembly import Call, assemble
from lemmalab.running.catalogue import Catalogue
from lemmalab.running.composing import composed
from lemmalab.running.jobs import Workers
from lemmalab.running.resume import Store
from lemmalab.running.runner import Finished, Request, refuse_too_large, run_all

_INTERRUPTED = Outcome("skipped", "The run was interrupted; run it again to finish it.")


def verification(
    catalogue: Catalogue,
    call: Call,
    workers: Workers,
    store: Store,
    *,
    resume: bool,
    timeout: float,
) -> Results:
    """Run the checks, and then the bounds' neighbours. Ctrl-C keeps what has finished."""
    started = time.perf_counter()
    refuse_too_large(catalogue.entries, workers)
    requests = [Request(entry, call.context) for entry in catalogue.entries]
    done: dict[Request, Finished] = {}
    display = Display(timeout)

    def run(batch: list[Request]) -> list[Finished]:
        # Even a fresh run asks, since that fixes each key before a plan can change a global.
        done.update({each: kept for each in batch if (kept := store.find(each)) and resume})
        missing = [each for each in batch if each not in done]
        if done and batch is requests:
            count = f"{len(done)} of {len(batch)} checks"
            print(f"{count} are already done and unchanged; --fresh runs them again.", flush=True)
        display.total += len(missing)
        papers = catalogue.papers if batch is requests else []
        for each in run_all(missing, workers, papers=papers, timeout=timeout, watch=display.watch):
            done[each.request] = each
            store.save(each)
            display.finish(each)
        return [done[each] for each in batch]

    strengthened: dict[Key, BoundRecord] = {}
    interrupted = False
    try:
        with display:
            finished = run(requests)
            for each in composed(catalogue, finished, store, resume=resume):
                done[each.request] = each
            claims = [
                listed.claim
                for listed in catalogue.claims.values()
                if listed.claim.bounds
                and (call.strengthen or _by_default(call, listed.claim.id, catalogue))
            ]
            if claims:
                from lemmalab.running.strengthening import strengthen

                strengthened = strengthen(claims, finished, run)
    except KeyboardInterrupt:
        interrupted = True
    return assemble(
        catalogue,
        [done.get(each) or Finished(each, _INTERRUPTED) for each in requests],
        call,
        strengthened=strengthened,
        jobs=workers.count,
        seconds=time.perf_counter() - started,
        interrupted=interrupted,
    )


def _by_default(call: Call, claim: str, catalogue: Catalogue) -> bool:
    """The full profile strengthens an installed paper's claim, unless it replays only part."""
    whole = all(entry.check.claim.id != claim for entry in catalogue.left_out)
    installed = all(entry.typed is None for entry in catalogue.checks_of(claim))
    return call.context.profile == "full" and whole and installed and not call.bounds
