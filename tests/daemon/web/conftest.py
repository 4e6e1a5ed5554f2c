import os
import shutil

import pytest

from tests.support.web import Lab

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture
def lab(database, clock, tmp_path):
    """Call it with settings, to get a running inbox with the readers `one` and `two`."""
    opened = []

    def start(**settings):
        opened.append(Lab(tmp_path, clock, **settings))
        return opened[-1]

    yield start
    for running in opened:
        running.close()


@pytest.fixture
def web(lab):
    return lab()


@pytest.fixture(scope="module")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("no Chromium on PATH: install it to run the browser tests")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)  # a busy machine is no failure
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Gives a page in a new profile. A script error or a policy violation fails the test."""
    contexts, complaints = [], []

    def open_at(url, **options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda line: "Policy" in line.text and complaints.append(line.text))
        page.goto(url)
        if "/sign-in?t=" in url:
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url(lambda now: "/sign-in" not in now)
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert complaints == []
