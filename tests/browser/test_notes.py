"""Nothing that is typed about a pair is lost."""

import pytest
from playwright.sync_api import expect

from anchorlens.datasets.starter import starter_pairs
from anchorlens.workspace.notebook import Notebook
from support import free_port
from support.browser import APP, serving, settle, type_into, visit

PAIR = starter_pairs().keys[0]


@pytest.fixture
def serve(tmp_path):
    port = free_port()
    return lambda: serving(APP, tmp_path, port, HF_HUB_OFFLINE=1, HF_HOME=tmp_path)


def test_a_note_is_saved_after_a_restart_and_half_of_one_outlasts_a_reload(page, serve, tmp_path):
    note = page.get_by_label("Add a note")
    with serve() as address:
        visit(page, f"{address}/flips?pairs=starter&pair={PAIR}")
        note.press_sequentially("Half a")
        page.reload()
        expect(note).to_have_value("Half a")
        note.press_sequentially(" thought")
        note.blur()
        expect(page.locator(".al-note")).to_have_text("Half a thought")
        settle(page)
    expect(note).to_be_disabled()
    with serve():
        note.fill("After the restart")
        note.blur()
        expect(page.locator(".al-note")).to_have_count(2)
        saved = {note.text for note in Notebook(tmp_path / "desk").notes()[PAIR]}
        assert saved == {"Half a thought", "After the restart"}


def test_a_typed_tag_is_saved_as_typed(page, serve, tmp_path):
    notebook = Notebook(tmp_path / "desk")
    notebook.retag(starter_pairs().pairs[1], ["not metaphor"])
    with serve() as address:
        visit(page, f"{address}/flips?pairs=starter&pair={PAIR}")
        type_into(page, "Tags", "metaphor")
        expect(page.locator(".st-key-open_pair").get_by_text("metaphor", exact=True)).to_be_visible()
        assert notebook.tags()[PAIR] == ["metaphor"]
