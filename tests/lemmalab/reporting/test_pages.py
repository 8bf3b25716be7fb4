import copy
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from lemmalab.reporting import render
from lemmalab.reporting.review import latex
from lemmalab.reporting.terminal import summarise


@pytest.fixture(scope="module", params=["index.html", "README.md"])
def page(request, files, make):
    source = files[request.param].decode()
    if request.param == "README.md":
        source = MarkdownIt().enable("table").render(source)
    return make.page(source)


def test_the_same_results_give_the_same_bytes_and_are_left_alone(sample, files):
    again = copy.deepcopy(sample)
    assert render(again) == files
    assert again == sample


def test_a_second_report_draws_only_the_figures_that_changed(sample, files):
    earlier = files | {
        "figures/p-cor1-both.svg": files["figures/p-cor1-both.svg"].replace(b"Both", b"Kept")
    }
    changed = copy.deepcopy(sample)
    changed["claims"][2]["checks"][2]["evidence"]["quantity"] = "loss"
    again = render(changed, lambda path: earlier.get(path, b""))
    assert b"Kept" in again["figures/p-cor1-both.svg"]
    assert b"loss" in again["figures/p-cor1-bent.svg"]


def test_every_link_leads_somewhere(page, files):
    anchors = page.values("id")
    assert len(anchors) == len(set(anchors))
    for address in page.values("href") + page.values("src"):
        path, _, anchor = address.partition("#")
        if path:
            assert path in files or path == "results.json" or path.startswith(("data:", "https:"))
        else:
            assert anchor in anchors


def test_the_web_page_loads_no_other_file(files, make):
    source = files["index.html"].decode()
    assert all(address.startswith("data:") for address in make.page(source).values("src"))
    assert not re.search(r"@import|url\((?!#|data:)", source)


def test_the_summary_has_the_findings_by_weight_and_no_control(page):
    summary = page.text[: page.text.index("All claims")]
    order = [
        "have not confirmed",
        "exceeds the box",
        "positive part",
        "(log d)^0.5",
        "A square is lost",
    ]
    places = [summary.index(words) for words in order]
    assert places == sorted(places)
    assert "Only a control" not in summary


@pytest.mark.parametrize(
    "words",
    [
        "left side 46/3, right side 23/6, confirmed in exact arithmetic",
        "largest ratio 0.75; smallest margin 0.25",
        "n = 100, 400, 1600, 6400; 32 replicates each",
        "512 trials; 3 failed",
        "gain: 0.2 (interval 0.1 to 0.3)",
        "lemmalab verify p/thm1/bound --profile standard --seed 7",
        "Affected in this run: Theorem 1, Corollary 1.",
        "rejected, as intended",
        "theory/somewhere.py",
        "Its constant has no name.",
        "Run lemmalab fetch first.",
        "rests on our reconstruction",
        "numpy 2.1.0",
        "sum of squares, for d <= 4. The rest of the domain was only searched.",
        "sum of squares, for all d.",
        "the bound is attained",
        "The line bends.",
        "can be improved.",
        "3 sweeps, controls included",
        "in our experiments, on the conditions listed",
    ],
)
def test_both_pages_say(page, words):
    assert words in page.text


def test_a_rare_event_and_a_widened_grid_are_told(make):
    rare = {"at_most": 1e-8, "estimate": 2e-9, "interval": [1e-9, 4e-9], "method": "splitting"}
    further = [{"sizes": [6400, 51200], "slope": -0.5, "interval": [-0.51, -0.49]}]
    checks = make.check("a", kind="probability", evidence=rare), make.sweep("b", widened=further)
    page = render(make.results(make.claim("p/a", *checks)))["index.html"].decode()
    assert "2×10⁻⁹ (interval 10⁻⁹ to 4×10⁻⁹)" in page
    assert "for n = 6,400 to 51,200" in page


def test_why_a_check_has_no_proof_is_told_to_its_author_alone(make):
    evidence = {"instances": 9, "unproved": "it calls dpotrf"}
    for id, told in (("p/a", False), ("mine/a", True)):
        files = render(make.results(make.claim(id, make.check("c", evidence=evidence))))
        assert (b"dpotrf" in files["index.html"]) == told


@pytest.mark.parametrize(("ratio", "tight"), [(1.0, True), (0.99, False)])
def test_a_bound_is_called_tight_only_if_an_instance_attains_it(make, outputs, ratio, tight):
    check = make.check("c", bounds=["p/a#top"], evidence={"instances": 9, "worst_ratio": ratio})
    claim = make.claim("p/a", check, bounds=[{"name": "top", "formula": "s", "latex": "s"}])
    assert {"attains the bound" in text for text in outputs(make.results(claim))} == {tight}


def test_a_users_text_stays_text(page):
    assert "<script>document.title = 'broken'</script>" in page.text
    assert "1337" not in re.sub(r"data:\S+", "", page.text)
    assert not page.values("onerror")
    assert "injected" not in page.values("class")
    assert [tag for tag, _ in page.elements].count("script") <= 1


def test_figures_are_well_formed_files_and_pages_of_the_pdf(files):
    svgs = [path for path in files if path.endswith(".svg")]
    assert {"exponents", "p-cor1-in-n", "p-cor1-both", "p-cor1-remark", "uses.p"} <= {
        path.removeprefix("figures/").removesuffix(".svg") for path in svgs
    }
    for path in svgs:
        tags = {
            element.tag.partition("}")[2] for element in ElementTree.fromstring(files[path]).iter()
        }
        assert "text" in tags
        assert not tags & {"script", "img"}
    assert len(re.findall(rb"/Type /Page\b", files["figures/figures.pdf"])) == 4
    assert set(re.findall(r"figures.pdf#page=(\d+)", files["index.html"].decode())) == set("1234")


def test_figures_with_awkward_names_get_a_file_each_inside_the_folder(make):
    run = make.results(make.claim("../a", make.sweep("b.c"), make.sweep("B-c")))
    paths = [path for path in render(run) if path.startswith("figures/a-")]
    assert len(paths) == 2
    assert all(re.fullmatch(r"figures/[\w-]+(\.\d+)?\.svg", path) for path in paths)


def test_a_run_without_figures_is_two_files(make):
    files = render(make.results(make.claim("mine/a", make.check("a"))))
    assert set(files) == {"index.html", "README.md"}
    assert b"authors" not in files["index.html"]


def test_a_released_results_file_shows_every_check(make):
    path = Path(__file__).parents[2] / "fixtures" / "results-format-1.json"
    record = json.loads(path.read_bytes())
    page = make.page(render(record)["index.html"].decode())
    ids = {check["id"] for claim in record["claims"] for check in claim["checks"]}
    assert ids <= set(page.values("id"))
    assert "not finite" not in page.text


@pytest.fixture
def outputs(capsys):
    """The page and its twin as far as the table of claims, the terminal's summary and the LaTeX."""

    def of(run):
        summarise(run)
        pages = [render(run)[name].decode() for name in ("index.html", "README.md")]
        texts = [page.partition("All claims")[0] for page in pages]
        return [" ".join(text.split()) for text in (*texts, capsys.readouterr().out, latex(run))]

    return of


def test_a_regression_is_never_reported_as_all_clear(make, outputs):
    broken = make.check("b", "holds", role="control")
    for text in outputs(make.results(make.claim("p/a", make.check("a"), broken))):
        assert "The reason for b." in text


def test_every_output_says_that_the_run_was_interrupted(make, outputs):
    claim = make.claim("p/a", make.check("a"), make.check("b", "skipped"))
    assert all("interrupted" in text for text in outputs(make.results(claim, interrupted=True)))
    assert not any("interrupted" in text for text in outputs(make.results(claim)))


def test_a_refuted_variant_is_no_finding_and_affects_nothing(make, outputs):
    variant = {"formula": "s/77", "latex": "s/77"}
    bound = {"name": "top", "formula": "s", "latex": "s", "replaced_by": variant}
    check = make.check("c", "refuted", expected="holds", bounds=["p/a#top"])
    user = make.claim("p/b", make.check("c"), uses=["p/a"])
    for text in outputs(make.results(make.claim("p/a", check, bounds=[bound]), user)):
        assert "say nothing about the paper as printed" in text
        assert "variant refuted" in text
        assert "77" in text.rpartition("</style>")[2]
        assert not re.search(r"\baffected\b|have not confirmed", text.rpartition("</style>")[2])
