"""The Results page, with no dataset and no model."""

import pytest
from msgspec.structs import replace

from anchorlens.results.shipped import shipped_results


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
        ({"tab": "A better recipe?"}, 0, "is decided by a margin of"),
        ({"tab": "Set-up"}, 0, "no XLNet"),
        ({"tab": "Blended"}, 0, "What each part adds"),
    ],
    ids=range(11),
)
def test_each_tab_opens(visited, address, charts, phrase):
    app = visited("results", **address)
    shown = [element.value for element in (*app.markdown, *app.subheader)] + [e.proto.body for e in app.get("html")]
    assert (len(app.get("plotly_chart")), phrase in " ".join(shown), len(app.warning)) == (charts, True, 0)


@pytest.mark.parametrize("tab", ["Beside the paper", "Guide, alpha and size", "Controls", "A better recipe?", "Set-up"])
def test_an_encoder_may_have_one_guide_and_no_controls(visited, monkeypatch, tab):
    results = shipped_results()
    systems = dict(results.systems)
    for key in ("raw", "before/paper", "after/sgns/paper/0.5"):
        systems[f"another/{key}"] = systems[f"roberta-base/{key}"]
    setup = replace(results.encoders["roberta-base"], shared={"sgns": 100})
    extended = replace(results, encoders=results.encoders | {"another": setup}, systems=systems)
    monkeypatch.setattr("pages.results.shipped_results", lambda: extended)

    app = visited("results", tab=tab, encoder="another")
    shown = [element.value for element in app.subheader]
    shown += [element.proto.body for element in app.get("html")]
    shown += [element.proto.spec for element in app.get("plotly_chart")]
    assert ("another" in " ".join(shown)) == (tab not in ("Controls", "A better recipe?"))
