"""The Results page, with no dataset and no model."""

import pytest


@pytest.mark.parametrize(
    ("address", "charts", "phrase"),
    [
        ({}, 5, "Before, published"),
        ({"encoder": "roberta-base"}, 5, "The daughter pair"),
        ({"encoder": "bert-large-cased"}, 5, "After, RoBERTa, published"),
        ({"tab": "Six claims"}, 0, "6. Normalising and centring"),
        ({"tab": "Guide, alpha and size", "with": "standardised", "measure": "wic", "over": "raw"}, 3, "Corpus size"),
        ({"tab": "Controls", "measure": "auc"}, 1, "Top components removed"),
        ({"tab": "Controls", "encoder": "bert-large-cased"}, 1, "Controls for bert-large-cased"),
        ({"tab": "A better recipe?"}, 0, "our guides differ"),
        ({"tab": "Set-up"}, 0, "no XLNet"),
    ],
    ids=range(9),
)
def test_each_tab_opens(visited, address, charts, phrase):
    app = visited("results", **address)
    shown = [element.value for element in (*app.markdown, *app.subheader)] + [e.proto.body for e in app.get("html")]
    assert (len(app.get("plotly_chart")), phrase in " ".join(shown), len(app.warning)) == (charts, True, 0)
