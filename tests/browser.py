"""A headless Chromium that opens local files only."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    """Gives open(path). A script's error or a request to any address fails the test."""
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    faults = []
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(offline=True, viewport={"width": 1200, "height": 900})
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))

        def open_file(path):
            page.goto(path.as_uri())
            return page

        yield open_file
        browser.close()
    assert not faults
