"""What the releases offered keeps working."""

import importlib
from importlib import metadata
from pathlib import Path

import pytest

from lemmalab.cli import main
from lemmalab.running.selection import select

DECLARING = "Claim Sides Skipped check experiment identity inequality probability rate run spaces"
NAMES = {
    "lemmalab": f"{DECLARING} front Check HeatMap Outcome Plot Series precision regressed",
    "lemmalab.proving": "prove",
    "lemmalab.tracing": "Untraceable cases settle",
    "sims.datasets": "DamagedData Table load",
    "theory.estimators": "Fit compile_kernels direct group_lasso lasso lasso_gram lasso_gram_path "
    "lasso_path two_stage",
    "theory.multitask": "averaged_signs for_tasks kerdock_design orthogonal_design plain_lasso "
    "restricted_eigenvalue simplex_design thresholded_support",
    "theory.pareto": "adversarial_instance chebyshev excess_loss hypervolume linear "
    "norm_scalarisation pareto_set",
}
FLAGS = {
    "verify": "profile seed jobs scheduler resume data-dir drop-preconditions out",
    "sweep": "grid set profile seed jobs scheduler out",
    "report": "out",
    "fetch": "data-dir base-url",
    "front": "target group trade-off drop keep categorical split missing decimal encoding seed out",
}
IDS = (Path(__file__).parent / "fixtures" / "check-ids-4672b50.txt").read_text().split()


@pytest.mark.parametrize("module", NAMES)
def test_its_names_exist(module):
    found = importlib.import_module(module)
    assert [name for name in NAMES[module].split() if not hasattr(found, name)] == []


def test_it_says_its_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"lemmalab {metadata.version('lemmalab')}\n"


@pytest.mark.parametrize("command", FLAGS)
def test_its_flags_exist(command, capsys):
    assert main([command, "--help"]) == 0
    words = capsys.readouterr().out.split()
    assert [flag for flag in FLAGS[command].split() if f"--{flag}" not in words] == []


def test_each_of_its_check_ids_selects_that_check_or_its_successor():
    catalogue = select()
    successors = {old: new for paper in catalogue.papers for old, new in paper.successors.items()}
    present = {entry.check.id for entry in catalogue.entries}
    assert [id for id in IDS if successors.get(id, id) not in present] == []
    assert not present & set(successors)
    for old, new in successors.items():
        assert [entry.check.id for entry in select([old]).entries] == [new]
