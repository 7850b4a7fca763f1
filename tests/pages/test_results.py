"""The Results and Sweep pages, with no dataset and no model."""

import pytest


@pytest.mark.parametrize(
    ("page", "address", "phrase"),
    [
        ("results", {}, "Against centred vectors, a static guide"),
        ("results", {"tab": "Scores"}, "Before, published"),
        ("results", {"tab": "Scores", "encoder": "elmo-small", "measure": "wic", "over": "raw"}, "Gains of elmo-small"),
        ("results", {"tab": "Scores", "encoder": "bert-large-cased"}, "After, RoBERTa, published"),
        ("results", {"tab": "Controls", "measure": "auc"}, "fastText concatenated, published"),
        ("results", {"tab": "Beyond the paper"}, "smollm2-135m"),
        ("sweep", {}, "Choosing the best on other pairs"),
        ("sweep", {"tab": "Pairs that all get wrong"}, "Every system misjudges"),
    ],
)
def test_each_tab_opens(visited, page, address, phrase):
    app = visited(page, **address)
    shown = [element.value for element in (*app.markdown, *app.subheader)] + [e.proto.body for e in app.get("html")]
    assert phrase in " ".join(shown)
    assert not app.warning
