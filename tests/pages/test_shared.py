"""What a guest of a shared app may and may not do."""

import sys
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.runtime.context import StreamlitHeaders
from streamlit.testing.v1 import AppTest

from anchorlens import AnchorlensError
from anchorlens.encoders.service import ModelService
from anchorlens.io.paths import workspace_folder
from anchorlens.workspace import guests, hosting
from anchorlens.workspace import guests as owner
from anchorlens.workspace.uploads import keep_upload
from support.cards import cosines_shown

HEADER = b"sentence1,sentence2\n"
ROW = b"a [cat],the [cat]\n"


@pytest.fixture
def shared(monkeypatch):
    monkeypatch.setenv(hosting.SHARED_VARIABLE, "1")
    monkeypatch.setattr(ModelService, "start", lambda *_, **__: pytest.fail("a model was asked for"))


@pytest.mark.parametrize(
    ("host", "private"),
    {"127.0.0.1": True, "::1": True, "localhost": True, "0.0.0.0": False, "::": False, "": False, None: False}.items(),
)
def test_only_loopback_is_private(host, private):
    assert hosting.is_loopback(host) == private


def test_a_guest_starts_no_build(visited, shared):
    build = visited("build")
    assert ("starts no builds" in build.info[0].value, len(build.button), len(build.text_input)) == (True, 0, 0)


def test_a_guest_types_only_against_the_chosen_models(visited, shared, tiny_bundle, monkeypatch):
    monkeypatch.setenv(hosting.TYPING_VARIABLE, str(tiny_bundle))
    app = visited("compare")
    assert len(cosines_shown(app)) == 3
    app.text_input("compare_s1").set_value("A new [play].").run()
    assert ("has not opened" in app.info[0].value, len(cosines_shown(app))) == (True, 0)


def test_a_guest_sees_neither_the_owners_uploads_nor_another_guests(visited, shared):
    names = [
        keep_upload(desk, {"secret.csv": HEADER + ROW}).name for desk in (workspace_folder(), guests.guest_folder("a"))
    ]
    app = visited("flips", pairs=names[0])
    assert "secret.csv" not in app.selectbox("flips_pairs").options
    assert "not kept here" in app.info[0].value


def test_a_guests_files_are_bounded(tmp_path, monkeypatch):
    desk = guests.guest_folder(key := guests.new_key())
    with pytest.raises(AnchorlensError, match="Nothing is kept under that key"):
        guests.known_key(key)
    for data, message in ((HEADER + ROW * 5001, "5,000 rows"), (HEADER + b"x" * 2_000_000, "2 MB")):
        with pytest.raises(AnchorlensError, match=message):
            keep_upload(desk, {"big.csv": data}, hosting.GUEST)
    for rows in range(1, 6):
        keep_upload(desk, {"small.csv": HEADER + ROW * rows}, hosting.GUEST)
    with pytest.raises(AnchorlensError, match="5 files are kept"):
        keep_upload(desk, {"small.csv": HEADER + ROW * 6}, hosting.GUEST)
    assert (guests.known_key(f" {key.upper()} "), key in str(desk)) == (key, False)
    with pytest.raises(AnchorlensError, match="may total 20 MB"):
        guests.check_room(desk, guests.MAX_GUEST_BYTES)
    monkeypatch.setattr(guests, "MAX_GUESTS", 1)
    guests.check_room(desk)
    with pytest.raises(AnchorlensError, match="is full"):
        guests.check_room(guests.guest_folder(guests.new_key()))


LOCAL = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize(
    ("headers", "direct"),
    [
        (LOCAL, True),
        ({"Host": "[::1]:8501"}, True),
        ({}, False),
        ({"Host": "class.example"}, False),
        ({"Host": "[broken"}, False),
        (LOCAL | {"Origin": "https://class.example"}, False),
        (LOCAL | {"X-Forwarded-For": "192.0.2.1"}, False),
        (LOCAL | {"x-forwarded-proto": "https"}, False),
        (LOCAL | {"Forwarded": "for=192.0.2.1"}, False),
        (LOCAL | {"X-Real-Ip": "192.0.2.1"}, False),
    ],
    ids=str,
)
def test_only_positive_evidence_makes_an_owner(headers, direct):
    assert hosting.is_direct_visit(headers) == direct


def who_is_visiting():
    import streamlit as st

    from pages.shared import visitor

    st.text("guest" if visitor.is_guest() else "owner")
    if notice := visitor.notice():
        st.warning(notice)


@pytest.fixture
def visit_with(monkeypatch):
    """Runs one visitor's script again, each time with the given headers."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit replaces it
    monkeypatch.setattr(st, "get_option", lambda name: "127.0.0.1")
    app = AppTest.from_function(who_is_visiting, default_timeout=120)

    def visit(headers, cookies=()):
        context = SimpleNamespace(headers=StreamlitHeaders(headers.items()), cookies=dict(cookies), ip_address=None)
        monkeypatch.setattr(st, "context", context)
        return app.run()

    return visit


@pytest.mark.parametrize(("first", "role"), [(LOCAL, "owner"), (LOCAL | {"X-Real-Ip": "192.0.2.1"}, "guest")])
def test_a_dropped_connection_changes_nobodys_role(visit_with, first, role):
    visits = [
        visit_with(headers, {owner.cookie_name(owner.owner_key()): owner.owner_key()}).text[0].value
        for headers in ({}, first, {})
    ]
    assert visits == ["guest", role, role]


def test_another_account_on_the_machine_is_a_guest(visit_with):
    app = visit_with(LOCAL, {owner.cookie_name(owner.owner_key()): guests.new_key()})
    assert (app.text[0].value, "open the link" in app.warning[0].value) == ("guest", True)
    assert (workspace_folder() / owner.KEY_FILE).stat().st_mode & 0o077 == 0


def test_a_guest_whose_cookies_are_stripped_is_told_once_they_have_something_to_lose(visit_with, shared):
    app = visit_with({"Host": "class.example"})
    assert not app.warning
    guests.guest_folder(app.session_state.guest.key).mkdir(parents=True)
    assert "Your key" in visit_with({"Host": "class.example"}).warning[0].value
