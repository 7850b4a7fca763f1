"""Version 3 changes only the manifests, so its folder is laid over version 2's."""

import shutil
from pathlib import Path

import anchorlens
from anchorlens.anchors.run import read_run
from anchorlens.building.saved_scores import PAIRS_FORMAT

HERE = Path(__file__).parent


def test_the_prompt_the_models_place_and_the_default_recipe_are_as_stored(tmp_path):
    for version in ("v2", "v3"):
        shutil.copytree(HERE / version, tmp_path, dirs_exist_ok=True)
    lens = anchorlens.load(tmp_path / "bundle")
    assert read_run(tmp_path / "run").encoder.prompt == lens.transform.origin["prompt"] == "query: "
    assert lens.model == str(tmp_path / "random")
    assert lens.neighbours("wordaa") == anchorlens.load(HERE / "v2/bundle", recipe="standardised").neighbours("wordaa")


def test_the_pairs_of_saved_thresholds_open():
    (pair,) = PAIRS_FORMAT.read(HERE / "v3/desk/thresholds/f93128b604351a95.json").pairs
    assert (pair.first.marked, pair.label) == ("She [gave] it [+up].", False)
