"""What the explorer's browser tests share."""

import csv
import io
from pathlib import Path

from playwright.sync_api import expect
from serving import MARKUP

from semkin.explanation import number

DOCUMENTS = {
    "pets": "Dogs and cats sleep a lot.",
    "roads": f"The automobile halted. {MARKUP}",
    "fruit": "Apples ripen in autumn.",
    "long": "Mild weather. " * 4000 + "Then a violin played.",
}

expect.set_options(timeout=60_000)  # A first request may wait for kernels to compile.


def expect_score(page, score):
    expect(page.locator(".figure svg text").first).to_have_text(number(score))


def expect_rest(page):
    expect(page.locator(".result")).to_have_attribute("aria-busy", "false")


def downloaded(page, button):
    """The name and the text of the file that a button saves."""
    click = page.get_by_role("button", name=button).click
    if page.context.browser.browser_type.name != "firefox":
        with page.expect_download() as saved:
            click()
        return saved.value.suggested_filename, Path(saved.value.path()).read_text("utf-8-sig")
    # Firefox does not report every download to its driver, so watch the folder.
    click()
    for _ in range(600):
        files = list(page.downloads.iterdir())
        if len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size:
            text = files[0].read_text("utf-8-sig")
            files[0].unlink()
            return files[0].name, text
        page.wait_for_timeout(100)
    raise AssertionError("nothing was saved")


def downloaded_csv(page):
    """The file's name and its rows."""
    name, text = downloaded(page, "Download CSV")
    return name, list(csv.reader(io.StringIO(text)))
