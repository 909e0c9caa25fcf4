"""Fixtures that open pages in headless Chromium."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.pages import REFERENCE


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "the tests need Chromium, which `nox` installs"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test if the page logs an error or asks for anything."""
    page, problems = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())

    def visit(path):
        address = Path(path).resolve().as_uri()
        own = (address, "blob:", "data:")
        page.on("request", lambda ask: ask.url.startswith(own) or problems.append(ask.url))
        page.goto(address)
        page.wait_for_selector(".main-svg")
        return page

    yield visit
    page.close()
    assert problems == []


@pytest.fixture
def keccak(cli, visit):
    shutil.copy(REFERENCE, "results.json")
    assert cli("report", ".").status == 0
    return visit("index.html"), {p["id"]: p for p in json.loads(REFERENCE.read_text())["points"]}
