import json
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from lemmalab import HeatMap, Plot, Series
from lemmalab.evidence import measures
from lemmalab.reporting.charts import exponent_plot, rate_plot, shared_plot
from lemmalab.reporting.drawing import draw, draw_all
from lemmalab.reporting.graph import BOX_HEIGHT, graph
from lemmalab.reporting.reading import read
from lemmalab.storing.results import parse

X = [1.0, 2.0, 4.0]
PLOT = Plot(
    "A <b> & $title$",
    "size",
    "error",
    [
        Series("band", X, X, low=[0.5, 1, 2], high=[2, 4, 8]),
        Series("bars", X, [1, np.nan, 0], "points", low=[-1, 0, 0], high=[2, 1, 1]),
        Series("runs", X, [X, X[::-1]], "faint"),
        Series("region", X, [1, 3, 1], "area"),
        Series("", X, X, "dashed"),
    ],
    log_x=True,
    log_y=True,
).as_json()


def rate(record):
    return measures.read("rate", record["evidence"])


def labels(figure):
    root = ElementTree.fromstring(draw(figure, "svg"))
    return [text.text for text in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    ("format", "start"), [("png", b"\x89PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")]
)
def test_each_format_repeats_exactly(format, start):
    first = draw(PLOT, format)
    assert first.startswith(start)
    assert first == draw(PLOT, format)


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="format"):
        draw(PLOT, "gif")


def test_every_label_is_drawn_as_the_text_that_it_is():
    expected = {"A <b> & $title$", "size", "error", "band", "bars", "runs", "region"}
    assert expected <= set(labels(PLOT))


def test_a_heat_map_labels_its_cells_and_its_scale():
    heat_map = HeatMap("map", "s", "N", "loss", [5, 10], [15, 3000], [[1, 2], [np.inf, 4]])
    assert {"5", "10", "15", "3000", "s", "N", "loss"} <= set(labels(heat_map.as_json()))


@pytest.mark.parametrize("y", [[0, 0, 0], [None] * 3, [2, 2, 2], [1e-200, 1, 1e200]])
def test_awkward_values_on_logarithmic_axes(y):
    plot = Plot("title", "x", "y", [Series("a", X, y)], log_x=True, log_y=True)
    assert "title" in labels(plot.as_json())


def test_a_malformed_figure_says_so_and_spares_the_others():
    uneven = Plot("uneven", "x", "y", [Series("a", X, [1, 2])]).as_json()
    (apology, sound), _ = draw_all([uneven, PLOT], [True, True])
    assert b"could not be drawn" in apology
    assert sound == draw(PLOT, "svg")


def test_a_rate_plot_has_points_fit_and_prediction_against_the_regressor(make):
    regressor = [1.0, 4.0, 16.0, 64.0]
    intervals = [[0.1, 0.4]] * 4
    record = make.sweep("c", slope=-0.25, regressor=regressor, mean_intervals=intervals)
    plot = json.loads(json.dumps(rate_plot(rate(record), "Lemma 1"), allow_nan=False))
    points, fit, prediction = plot["series"]
    assert (points["x"], points["low"], points["high"]) == (regressor, [0.1] * 4, [0.4] * 4)
    assert plot["title"] == "Lemma 1: error against n"
    assert fit["label"].replace("\N{MINUS SIGN}", "-") == "fit: slope -0.250 (-0.260 to -0.240)"
    assert fit["y"] == pytest.approx([points["y"][0], points["y"][-1]])
    assert prediction["y"][1] / prediction["y"][0] == pytest.approx(1 / 8)


def test_a_sweep_of_zeros_has_no_fit(make):
    record = make.sweep("c", means=[0, 0, 0, 0])
    record["evidence"]["slope"] = "NaN"
    assert len(rate_plot(rate(record), "Lemma 1")["series"]) == 1
    assert "n" in labels(rate_plot(rate(record), "Lemma 1"))


def test_sweeps_drawn_together_share_an_axis_label_and_can_be_told_apart(make):
    def legend(*quantities):
        sweeps = {f"no{i}": rate(make.sweep("c", quantity=q)) for i, q in enumerate(quantities)}
        plot = shared_plot("title", sweeps)
        return plot["y_label"], [s["label"].partition(":")[0] for s in plot["series"] if s["label"]]

    assert legend("risk, direct", "risk, two-stage") == ("risk", ["direct", "two-stage"])
    assert legend("risk", "risk") == ("risk", ["no0", "no1"])


def test_a_diverging_slope_is_named_and_does_not_flatten_the_chart_of_exponents(make):
    sweeps = [make.sweep("a"), make.sweep("b", "refuted", slope=26.0)]
    plot = exponent_plot([(sweep["verdict"], rate(sweep)) for sweep in sweeps])
    drawn = {series["label"]: list(series["y"]) for series in plot["series"]}
    assert (drawn["holds"], drawn["refuted"]) == ([-0.48], [0.25])
    assert "no. 2 (+26.000)" in plot["caption"]


def test_an_arrow_names_its_part_and_is_tainted_only_by_that_part(make):
    parts = [make.check("u", part="upper"), make.check("l", "refuted", part="lower")]
    uses = {"uses": ["p/a"], "uses_parts": {"p/a": ["upper", "lower"]}}
    user = make.claim(
        "p/b", make.check("c", part="remark"), part_uses={"remark": ["p/a#lower"]}, **uses
    )
    claims = read(parse(make.results(make.claim("p/a", *parts), user)))
    arrows = graph(claims, {claim.id: claim for claim in claims}).arrows
    assert {arrow.label: arrow.tainted for arrow in arrows} == {"upper": False, "lower": True}
    assert arrows[0].place != arrows[1].place


def test_the_graph_runs_left_to_right_without_overlap_and_survives_a_cycle(make):
    uses = {"a": "", "b": "a", "c": "ab", "d": "acz", "e": "a", "x": "y", "y": "x"}
    records = [make.claim(f"p/{id}", uses=[f"p/{u}" for u in used]) for id, used in uses.items()]
    claims = read(parse(make.results(*records)))
    layout = graph(claims, {claim.id: claim for claim in claims})
    x = {node.id[2:]: node.x for node in layout.nodes}
    assert x["a"] < x["b"] < x["c"] < x["d"]
    assert x["z"] < x["d"]
    assert len(layout.arrows) == 8
    for one, other in combinations(layout.nodes, 2):
        assert abs(one.x - other.x) > one.width or abs(one.y - other.y) > BOX_HEIGHT
