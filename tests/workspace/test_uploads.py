import shutil
from pathlib import Path

import pytest

from anchorlens import AnchorlensError
from anchorlens.datasets.pair_files import read_files
from anchorlens.text.languages import get_language
from anchorlens.workspace import uploads
from anchorlens.workspace.uploads import keep_upload, kept_predictions, kept_uploads
from support import ROOT

FILES = {"mine.csv": b"old,new,verdict\nA [fan] spun.,My [fan] wept.,F\n"}
SENTENCES = {"sentence1": "old", "sentence2": "new"}


def kept_pair(workspace):
    (upload,) = kept_uploads(workspace).values()
    (pair,) = upload.read().pairs.pairs
    return pair.first.marked, pair.second.marked, pair.label


def test_corrections_are_kept_with_the_upload(tmp_path):
    with pytest.raises(AnchorlensError, match="no columns named"):
        keep_upload(tmp_path, FILES)
    assert kept_uploads(tmp_path) == {}
    upload = keep_upload(tmp_path, FILES, columns=SENTENCES)
    assert kept_pair(tmp_path) == ("A [fan] spun.", "My [fan] wept.", None)
    corrected = upload.correct(SENTENCES | {"label": "verdict"})
    assert kept_pair(tmp_path)[2] is False
    assert corrected != upload
    assert keep_upload(tmp_path, FILES) == corrected


def test_a_correction_that_fails_changes_nothing(tmp_path):
    upload = keep_upload(tmp_path, FILES, columns=SENTENCES)
    with pytest.raises(AnchorlensError, match="No row can be read"):
        upload.correct({"sentence1": "old", "sentence2": "verdict"})
    assert list(kept_uploads(tmp_path).values()) == [upload]


def test_a_stored_upload_with_corrections_opens(tmp_path):
    workspace = shutil.copytree(ROOT / "tests" / "stored" / "v2" / "desk", tmp_path / "desk")
    assert kept_pair(workspace) == ("A [fan] spun.", "My [fan] wept.", False)


def test_an_upload_of_the_first_version_can_be_corrected(tmp_path):
    workspace = shutil.copytree(ROOT / "tests" / "stored" / "v1" / "desk", tmp_path / "desk")
    first, second, _ = kept_pair(workspace)
    (upload,) = kept_uploads(workspace).values()
    upload.correct({"sentence1": "sentence2", "sentence2": "sentence1"})
    assert kept_pair(workspace)[:2] == (second, first)


def test_keeping_a_file_and_showing_it_is_one_reading(tmp_path, monkeypatch):
    readings = []
    monkeypatch.setattr(uploads, "read_files", lambda *given: readings.append(given) or read_files(*given))
    keep_upload(tmp_path, FILES, columns=SENTENCES)
    kept_pair(tmp_path)
    assert len(readings) == 1


@pytest.mark.parametrize("part", ["0", "upload.json"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("old,new\n[a],[b]")])
def test_uploading_again_mends_a_damaged_copy(tmp_path, part, damage):
    upload = keep_upload(tmp_path, FILES, columns=SENTENCES)
    damage(upload.folder / part)
    if part == "0":
        with pytest.raises(AnchorlensError, match="gone or damaged"):
            upload.files()
    assert keep_upload(tmp_path, FILES, columns=None if part == "0" else SENTENCES) == upload
    assert (list(kept_uploads(tmp_path).values()), upload.files()) == ([upload], FILES)


def test_an_upload_is_read_in_the_bundles_language(tmp_path):
    files = {"fr.csv": b"word,sentence1,sentence2\ncheval,Les chevaux courent.,Un cheval dort.\n"}
    with pytest.raises(AnchorlensError, match="no form of"):
        keep_upload(tmp_path, files)
    french = get_language("fr")
    assert keep_upload(tmp_path, files, language=french).read(french).pairs.pairs[0].first.word == "chevaux"


def test_stored_predictions_open_and_go_with_their_upload(tmp_path):
    workspace = shutil.copytree(ROOT / "tests" / "stored" / "v2" / "desk", tmp_path / "desk")
    (upload,) = kept_uploads(workspace).values()
    (kept,) = kept_predictions(workspace, upload.name)
    assert (kept.title, kept.read(upload.read().pairs, upload.read()).values.tolist()) == ("llm.txt", [0])
    upload.remove()
    assert kept_predictions(workspace, upload.name) == []
