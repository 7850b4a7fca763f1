import os
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.datasets.collection import Collection
from anchorlens.datasets.dictionary import read_dictionary
from anchorlens.datasets.pasted import read_pasted
from anchorlens.datasets.starter import starter_usages
from anchorlens.datasets.wordnet import WordNet

INSTALLED = os.environ.get("WNSEARCHDIR")
MICE = [one.usage.marked for one in starter_usages() if one.word == "mouse"]  # six animals, then six devices
SAWS = ["He cut the plank with a rusty [saw].", "The [saw] has sharp teeth.", "I [saw] her at the station."]
OWN = pd.DataFrame(
    [("mouse", "animal", "a small rodent with a long tail"), ("mouse", "device", "a pointing device for a computer")],
    columns=["word", "sense", "definition"],
)


@pytest.fixture
def lens(roberta):
    return anchorlens.load()


def test_wordnets_files_are_read_from_a_zip(tmp_path):
    lines = ['00000000 05 n 02 Sea_Cow 0 dugong(p) 1 000 | a slow beast; "it grazed"; "two dugongs"  \n']
    lines.append(f"{len(lines[0]):08} 05 n 01 dugong 0 000 | a kind of boat  \n")
    with zipfile.ZipFile(tmp_path / "w.zip", "w") as file:
        file.writestr("w/index.sense", f"dugong%1:06:00:: {len(lines[0]):08} 2 0\ndugong%1:05:01:: 00000000 1 3\n")
        for part in ("noun", "verb", "adj", "adv"):
            file.writestr(f"w/data.{part}", "".join(lines))
    wordnet = WordNet(zipfile.Path(tmp_path / "w.zip", "w/"))
    beast, boat = wordnet("Dugong")
    assert beast[2:] == ("a slow beast", ("it grazed", "two dugongs"), 4, ("Sea Cow", "dugong"), "noun")
    assert (boat.definition, wordnet("dug")) == ("a kind of boat", [])


def test_a_saved_dictionary_may_name_each_headword_once(tmp_path):
    (tmp_path / "d.csv").write_text("Headword;Gloss;Examples\nVoler;fly;Il vole.|Je vole.\n;steal;\n", "utf-16")
    entries = read_dictionary(tmp_path / "d.csv")("voler")
    assert [entry[1:4] for entry in entries] == [("Voler 1", "fly", ("Il vole.", "Je vole.")), ("Voler 2", "steal", ())]
    with pytest.raises(AnchorlensError, match="needs the columns word and definition"):
        read_dictionary(OWN[["word", "sense"]])


def test_usages_get_the_users_senses_and_keep_their_columns(lens):
    table = lens.tag(pd.DataFrame({"text": [*MICE, "A [cat] sat."], "year": range(13)}), OWN)
    assert list(table.sense[:12]) == ["animal"] * 6 + ["device"] * 6
    assert table.iloc[12][["sense", "similarity"]].isna().all()
    assert list(table.year) == list(range(13))
    with pytest.raises(AnchorlensError, match="anchorlens data wordnet"):
        lens.tag(MICE)


def test_a_sense_that_the_dictionary_lacks_gets_no_definition(lens):
    table = lens.senses(MICE, dictionary=OWN[:1])
    assert list(table.definition) == [OWN.definition[0]] * 6 + [""] * 6
    assert table.name[0] == OWN.definition[0]
    assert set(lens.senses(MICE, count=1, dictionary=OWN).definition) == {""}


def test_plurals_are_no_sense_and_sentences_are_shown_as_written(lens):
    things = ["The army needs {}.", "They sold {} at the market.", "We saw {} there.", "He drew {} for fun."]
    usages = [text.format(form) for text in things for form in ("the [horse]", "the [horses]")]
    table = lens.senses(usages, count=2)
    assert (list(table.usage), list(table.sense[::2])) == (usages, list(table.sense[1::2]))


def test_saw_the_tool_is_not_see(lens):
    assert Collection(read_pasted("\n".join(SAWS))).survey().words == ["saw"]
    seeing = ["I can [see] the hills.", "You will [see] him soon.", "She [sees] a bird."]
    assert adjusted_rand_score(lens.senses(SAWS + seeing, count=2).sense, [0, 0, 1, 1, 1, 1]) == 1


@pytest.mark.skipif(not INSTALLED, reason="WNSEARCHDIR does not name a folder with WordNet")
def test_wordnet_tags_names_and_defines_on_compare(lens, monkeypatch, visited):
    monkeypatch.setenv("WNSEARCHDIR", INSTALLED)
    assert [sense[:5] for sense in lens.tag(SAWS).sense] == ["saw%1", "saw%1", "see%2"]
    change = lens.change(MICE[:6], MICE[6:])
    assert (change.direction, set(change.unmatched)) == ("gained", set(MICE[6:]))
    assert "electronic device" in change.sense
    (cards,) = [html.proto.body for html in visited("compare").get("html") if "al-definitions" in html.proto.body]
    assert cards.index("rodents") < cards.index("electronic device")


def test_search_finds_the_usages_most_like_one(lens, tmp_path):
    (tmp_path / "c.txt").write_text("\n".join(one.replace("[", "").replace("]", "") for one in MICE))
    for corpus in (tmp_path / "c.txt", MICE):
        found = lens.search("Drag the file with the [mouse].", corpus, k=6)
        assert set(found.usage) == set(MICE[6:])
        assert (np.diff(found.cosine) <= 0).all()
