import shutil

import pytest

from anchorlens import AnchorlensError
from anchorlens.workspace.uploads import keep_upload, kept_uploads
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
