"""The page in Chromium, used as a reader would use it."""

import io
import re
import shutil
from pathlib import Path

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(files, tmp_path_factory):
    path = tmp_path_factory.mktemp("browser") / "index.html"
    path.write_bytes(files["index.html"])
    return path.as_uri()


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER).new_context().new_page()


@pytest.fixture
def page(tab, address):
    errors = []

    def note(error):
        errors.append(error)

    tab.on("pageerror", note)
    tab.goto("about:blank")
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(media="null")
    tab.goto(address)
    yield tab
    tab.remove_listener("pageerror", note)
    assert not errors


def named(page, id):
    return page.locator(f"[id='{id}']")


def shown(page):
    """The claims in the table, which are also those whose sections can be seen."""
    rows = page.locator("tr[data-claim]:visible").evaluate_all("a => a.map(e => e.dataset.claim)")
    assert rows == page.locator("article:visible").evaluate_all("a => a.map(e => e.id)")
    return rows


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def test_the_first_screen_names_each_main_result_with_its_status_and_rate(page):
    paper = page.locator(".paper").first
    box = paper.bounding_box()
    assert box["y"] + box["height"] <= 800
    expect(paper.locator("li").first).to_contain_text(re.compile("Theorem 1.*affected"))
    expect(paper).to_contain_text("error falls like n\N{MINUS SIGN}0.48, as stated")
    expect(paper).to_contain_text("Proposition 1 (part 3): The bound exceeds the box.")
    expect(page.get_by_text("authors have not confirmed").first).to_be_in_viewport()


def test_a_large_report_shows_the_figures_and_the_font_that_lie_beside_it(tab):
    tab.goto((Path(__file__).parents[3] / "reports/full/index.html").as_uri())
    images = tab.locator("img[src^='figures/']").evaluate_all("a => a.map(e => e.naturalWidth)")
    assert images
    assert all(images)
    assert tab.evaluate("document.fonts.load('1em \"lemmalab maths\"').then(f => f.length)") == 1


def test_a_finding_is_whole_where_its_link_lands(page):
    page.get_by_role("link", name="Proposition 1 (part 3)").click()
    finding = named(page, "p/prop1/printed")
    expect(finding.locator("summary")).to_be_in_viewport()
    text = finding.inner_text()
    for words in (
        *("The volume is", "left side 46/3, right side 23/6", "0.1234567890123"),
        *("Take the positive part.", "Clip the corner first.", "Also refuted by again"),
        *("lemmalab verify p/prop1/printed --profile standard --seed 7", "return r < 1, r"),
    ):
        assert words in text
    links = finding.locator("a").evaluate_all("a => a.map(e => e.getAttribute('href'))")
    source = "https://example.org/source/theory/prop1.py#L12"
    assert {"https://example.org/paper", source, "#install"} <= set(links)


def test_the_embedded_font_draws_a_root_over_its_whole_fraction(page):
    session = page.context.new_cdp_session(page)
    session.send("DOM.enable")
    session.send("CSS.enable")
    root = {"nodeId": session.send("DOM.getDocument")["root"]["nodeId"]}
    letter = session.send("DOM.querySelector", root | {"selector": "article msqrt mi"})
    named(page, "p/prop1").scroll_into_view_if_needed()
    page.evaluate("document.fonts.ready")
    settle(page)
    [font] = session.send("CSS.getPlatformFontsForNode", letter)["fonts"]
    assert font["isCustomFont"]
    # The radical's ink, left of the fraction, must reach down to the denominator.
    radical = named(page, "p/prop1").locator("msqrt")
    ink = imread(io.BytesIO(radical.screenshot()))[:, :, 0] < 0.6
    whole, below = radical.bounding_box(), radical.locator("mfrac > :last-child").bounding_box()
    left = radical.locator("mfrac").bounding_box()["x"] - whole["x"]
    assert ink[int(below["y"] - whole["y"] + below["height"] / 2) :, : int(left)].any()


def test_aligned_lines_show_no_ampersand_and_meet_at_their_relations(page):
    table = named(page, "p/thm1").locator(".statement mtable")
    assert "&" not in table.text_content()
    equal, at_most = (table.get_by_text(sign).bounding_box() for sign in "=≤")
    assert equal["x"] == pytest.approx(at_most["x"], abs=1)
    assert equal["y"] < at_most["y"]


@pytest.mark.parametrize(
    ("field", "value", "claims"),
    [
        ("search", "OKAPIS tried", ["p/thm1"]),
        ("search", "Thm 1", ["p/thm1"]),
        ("search", "Eq. 13", ["q/eq13"]),
        ("search", "Eq.(13),", ["q/eq13"]),
        ("search", "Theorem: 1.", ["p/thm1"]),
        ("search", "“tried-on” okapis?", ["p/thm1"]),
        ("search", "regularization", ["p/prop1"]),
        ("search", "Figure 2", ["q/eq13"]),
        ("search", "Theorem 13", []),
        ("status", "affected", ["p/thm1", "p/cor1"]),
        ("status", "step", ["p/thm1"]),
        ("paper", "q", ["q/eq13", "q/fig4"]),
    ],
)
def test_search_and_filters_narrow_the_table_and_the_sections(page, field, value, claims):
    (page.fill if field == "search" else page.select_option)(f"#{field}", value)
    assert shown(page) == claims


def test_back_restores_the_position_and_the_filter_that_a_link_cleared(page):
    page.fill("#search", "Thm 1")
    link = named(page, "p/thm1").get_by_role("link", name="Proposition 1").first
    link.scroll_into_view_if_needed()
    settle(page)
    position = page.evaluate("scrollY")
    link.click()
    expect(named(page, "p/prop1").locator("h3")).to_be_in_viewport()
    assert page.evaluate("scrollY") != position
    page.go_back()
    expect(page.locator("#search")).to_have_value("Thm 1")
    assert shown(page) == ["p/thm1"]
    settle(page)
    assert page.evaluate("scrollY") == pytest.approx(position, abs=2)


def test_back_returns_to_a_place_far_from_the_address_and_from_another_page(page):
    named(page, "p/prop1/printed").locator("summary b").first.click()
    link = named(page, "unchecked").get_by_role("link", name="Theorem 1")
    link.scroll_into_view_if_needed()
    position = page.evaluate("scrollY")
    link.click()
    named(page, "p/prop1/printed").locator("summary b").first.click()
    page.go_back()
    page.wait_for_function("at => Math.abs(scrollY - at) < 2", arg=position)
    page.goto("about:blank")
    page.go_back()
    page.wait_for_function("at => Math.abs(scrollY - at) < 2", arg=position)


def test_ctrl_click_leaves_the_page_where_it_is(page, address):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Proposition 1 (part 3)").click(modifiers=["ControlOrMeta"])
    expect(named(opened.value, "p/prop1/printed")).to_have_attribute("open", "")
    opened.value.close()
    assert (page.url, page.evaluate("scrollY")) == (address, 0)


@pytest.mark.parametrize("fragment", ["%", "%E0%A4%A", "a[b='"])
def test_a_malformed_address_leaves_the_page_working(page, address, fragment):
    page.goto("about:blank")
    page.goto(f"{address}#{fragment}")
    page.fill("#search", "okapis")
    assert shown(page) == ["p/thm1"]


def test_every_check_links_to_itself_and_the_address_follows_the_one_opened(page, sample):
    ids = {check["id"] for claim in sample["claims"] for check in claim["checks"]}
    links = "a => a.map(e => [e.closest('details').id, e.getAttribute('href')])"
    assert dict(page.locator("summary .self").evaluate_all(links)) == {id: f"#{id}" for id in ids}
    named(page, "p/thm1/cauchy").locator("summary b").first.click()
    expect(page).to_have_url(re.compile("#p/thm1/cauchy$"))


def test_a_rates_link_opens_its_check_with_its_plot(page):
    page.locator(".paper .rate a").first.click()
    plot = named(page, "p/cor1/in-n").get_by_alt_text("Corollary 1: error against n")
    expect(plot).to_be_in_viewport()
    assert page.locator("img").evaluate_all("a => a.every(image => image.naturalWidth)")


def test_the_graph_has_a_key_and_marks_what_rests_on_a_false_result(page):
    graph = page.locator(".graph").first
    looks = "a => a.map(e => [e.dataset.node, e.dataset.look])"
    assert dict(graph.locator("[data-node]").evaluate_all(looks)) == {
        "p/prop1": "false",
        "p/thm1": "affected",
        "p/cor1": "false",
        "p/absent": "other",
    }
    expect(graph.locator(".key")).to_contain_text("rests on something false")


def printed(page):
    page.emulate_media(media="print")
    return page.locator("main").inner_text()


def test_printing_gives_a_digest_with_what_was_not_checked(page):
    text = printed(page)
    assert not named(page, "p/thm1").is_visible()
    assert all(words in text for words in ("Take the positive part.", "Its constant has no name."))
    assert "left side 46/3" not in text
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) <= 3


def test_printing_keeps_what_is_open(page):
    for id in ("p/prop1/printed", "p/thm1/cauchy"):
        named(page, id).locator("summary b").first.click()
    text = printed(page)
    for words in ("left side 46/3", "Clip the corner first.", "The reason for cauchy."):
        assert words in text


def test_printing_obeys_the_filter(page):
    page.fill("#search", "Eq. 13")
    text = printed(page)
    assert page.locator("article:visible").count() == 1
    assert page.locator(".finding:visible").count() == 0
    assert "lemmalab fetch" in named(page, "unchecked").inner_text()
    assert "Its constant has no name." not in text


def test_printing_in_full_opens_the_checks_and_says_what_the_filter_left_out(page):
    page.fill("#search", "Thm 1")
    page.check("#everything")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    text = page.locator("main").inner_text()
    assert "it leaves out 5 of the 6 claims" in text
    assert "The reason for cauchy." in text


def test_nothing_is_cut_off_on_a_phone_with_every_check_open(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.locator("details").evaluate_all("a => a.forEach(details => details.open = true)")
    page.evaluate("document.fonts.ready")
    page.wait_for_function("() => document.querySelector('math[style]')")
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    edges = "a => a.map(e => e.getBoundingClientRect()).flatMap(box => [box.left, box.right])"
    reached = page.locator("math:visible, nav a").evaluate_all(edges)
    assert 0 <= min(reached) < max(reached) <= 375


def test_a_users_markup_stays_text(page):
    assert page.title() == "lemmalab report"
    assert page.locator(".injected, [onerror], math [href], a[href=nowhere]").count() == 0
    statement = named(page, "mine/markup").locator(".statement")
    expect(statement).to_contain_text("<script>document.title = 'broken'</script>")
