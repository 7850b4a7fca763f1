import json

import pytest


def canvas_data(app):
    (canvas,) = app.get("bidi_component")
    return json.loads(canvas.proto.json or canvas.proto.mixed.json)


def test_an_unknown_word_leaves_the_map_standing(visited):
    app = visited("map", word="tthe")
    assert "Close spellings: the" in app.warning[0].value.replace("\\", "").replace("\u2060", "")
    assert canvas_data(app)["marks"][0]["word"] == "play"


@pytest.mark.parametrize(
    "address",
    [
        {"at": "x", "zoom": "x", "frame": "1,1,0,0", "lasso": "after,1,2,3", "colour": "x", "drawn": "-1"},
        {"frame": "0,0,1e300,1", "lasso": "after,nan,0,1,0,1,1"},
        {"frame": "0,0", "lasso": "nowhere,0,0,1,0,1,1"},
    ],
)
def test_nonsense_in_the_address_gives_the_opening_view(visited, address):
    data = canvas_data(visited("map", **address))
    assert set(data["state"].values()) == {""}
    assert (data["colouring"], data["count"], data["lassoed"]) == ("region", 5000, [])
