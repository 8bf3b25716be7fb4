"""Back and the formulas in a second engine. Mozilla's own client drives the installed Firefox."""

import shutil
import socket

import pytest

BROWSER = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs firefox on PATH")
driver = pytest.importorskip("marionette_driver", reason="needs marionette-driver")


@pytest.fixture(scope="module")
def firefox(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    (folder / "index.html").write_bytes(files["index.html"])
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    client = driver.marionette.Marionette(
        bin=BROWSER, port=port, headless=True, workspace=str(folder), gecko_log=str(folder / "log")
    )
    try:
        client.start_session()
        client.navigate((folder / "index.html").as_uri())
        client.execute_async_script("document.fonts.ready.then(() => arguments[0]())")
        yield client
    finally:
        client.cleanup()


def test_fractions_roots_and_aligned_lines_are_laid_out(firefox):
    def box(selector):
        return firefox.find_element("css selector", selector).rect

    root = "[id='p/prop1'] msqrt"
    whole, above, below = (box(root + part) for part in ("", " mfrac > *", " mfrac > :last-child"))
    assert whole["y"] <= above["y"] < below["y"] < whole["y"] + whole["height"]
    assert whole["x"] + 5 < above["x"] < below["x"]
    signs = firefox.find_elements("css selector", "[id='p/thm1'] mtable mo")
    equal, at_most = (sign.rect for sign in signs if sign.get_property("textContent") in "=≤")
    assert equal["x"] == pytest.approx(at_most["x"], abs=1)
    assert equal["y"] < at_most["y"]
    assert firefox.execute_script("return [...document.fonts].map(f => f.status)") == ["loaded"]
    assert firefox.execute_script("return [...document.images].every(i => i.naturalWidth)")


def test_back_restores_the_position_and_the_filter(firefox):
    def position():
        return firefox.execute_script("return window.scrollY")

    search = firefox.find_element("id", "search")
    search.send_keys("Thm. 1")
    link = firefox.find_element("css selector", "[id='p/thm1'] a[href='#p/prop1']")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", [link])
    before = position()
    link.click()
    assert (position() != before, search.get_property("value")) == (True, "")
    firefox.go_back()
    driver.Wait(firefox, timeout=30).until(lambda _: search.get_property("value") == "Thm. 1")
    assert position() == pytest.approx(before, abs=2)
