"""Real Chromium or Firefox, and a server of WordNet with a small index."""

import os
import shutil
from urllib.parse import urlencode

import pytest
from browsing import DOCUMENTS
from playwright.sync_api import sync_playwright
from serving import serving

import semkin
from semkin.documents.space import DocumentSpace


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    with sync_playwright() as playwright:
        if os.environ.get("SEMKIN_BROWSER") == "firefox":
            # This channel drives an unpatched Firefox, over WebDriver BiDi.
            path = shutil.which("firefox")
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, downloads_path=downloads
            )
            return
        names = (
            "chromium-headless-shell",
            "chromium",
            "chromium-browser",
            playwright.chromium.executable_path,
        )
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            stop = pytest.fail if os.environ.get("SEMKIN_REQUIRE_BROWSER") == "1" else pytest.skip
            stop("Chromium is not installed")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def space():
    return DocumentSpace().fit(DOCUMENTS.values(), DOCUMENTS)


@pytest.fixture(scope="session")
def wordnet_url(space, tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    space.save(folder)
    with serving("--index", str(folder)) as server:
        yield server.url


@pytest.fixture
def page(browser, wordnet_url, downloads):
    """A page that must raise no error, keep to its policy and ask no other server."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda note: "Security Policy" in note.text and faults.append(note.text))
    page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
    page.open = lambda view, url=wordnet_url, **state: page.goto(f"{url}#{view}?{urlencode(state)}")
    page.downloads = downloads
    page.set_default_timeout(60_000)  # A first request may wait for kernels to compile.
    yield page
    page.close()
    for file in downloads.iterdir():
        file.unlink()
    assert not faults


@pytest.fixture
def wn():
    return semkin.wordnet()
