import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.browser import APP, PATIENCE_MS, as_owner, serving

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        # Some charts need WebGL, which is drawn in software. Drawing the whole page that way too would be slow.
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu", "--enable-unsafe-swiftshader"])


@pytest.fixture
def page(chromium):
    """The owner in a new browser, which must ask nothing of any other host."""
    page = chromium.new_page(viewport={"width": 1400, "height": 1000}, reduced_motion="reduce")  # it saves time
    as_owner(page.context)
    requested = []
    page.set_default_timeout(PATIENCE_MS)
    page.on("request", lambda request: requested.append(request.url))
    yield page
    page.close()
    assert [url for url in requested if not url.startswith(("http://127.0.0.1:", "blob:", "data:"))] == []


@pytest.fixture(scope="session")
def app_address(tmp_path_factory, roberta):
    """One server for every test that needs nothing special: it has the model, and no public dataset."""
    with serving(APP, tmp_path_factory.mktemp("server")) as address:
        yield address
