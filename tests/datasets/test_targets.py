import json

import pytest

from anchorlens.datasets.pair_files import read_files


def read(*rows):
    return read_files({"pairs": "\n".join(map(json.dumps, rows)).encode()})


def first_marked(sentence, **more):
    file = read({"sentence1": sentence, "sentence2": "A <b>fan</b>."} | more)
    return file.pairs.pairs[0].first.marked


@pytest.mark.parametrize("tag", ["b", "strong", "t", "word", "target", "B"])
@pytest.mark.parametrize("more", [{}, {"word": "fan"}])
def test_a_tag_marks_the_target_and_is_removed(tag, more):
    assert first_marked(f"One fan met a <{tag}> fan </{tag}>.", **more) == "One fan met a [fan]."


def test_a_tag_outranks_a_search_for_the_word():
    assert first_marked("Er <t>war</t> sein Gast.", word="sein") == "Er [war] sein Gast."


def test_brackets_are_text_in_a_tagged_file_and_tags_in_a_bracketed_one():
    tagged = {"sentence1": "A <word>fan</word>.", "sentence2": "A <word>fan</word>."}
    assert read(tagged, tagged | {"sentence1": "A <word>fan</word> [1]."}).pairs.pairs[1].first.text == "A fan [1]."
    assert first_marked("A <b>big</b> [fan].") == "A <b>big</b> [fan]."


@pytest.mark.parametrize("span", ["2-5", "5-8", "2-12"])
def test_offsets_may_count_the_tags_or_not(span):
    assert first_marked("A <b>fan</b> spun.", range1=span) == "A [fan] spun."


def test_offsets_that_disagree_with_the_tags_are_named():
    file = read({"sentence1": "A <b>fan</b> spun.", "sentence2": "A <b>fan</b>.", "range1": "13-17"})
    assert (file.pairs.pairs[0].first.marked, "disagree" in file.doubts[0].cause) == ("A [fan] spun.", True)


@pytest.mark.parametrize(
    "offsets",
    [
        {"span1": [14, 17]},
        {"offsets_1": "(14, 17)"},
        {"position1": "14:17"},
        {"sentence1_start": 14, "sentence1_end": 17},
        {"usage_a": {"span": {"begin": 14, "end": 17}}},
        {"start1": 14},
        {"token_idx1": 4},
    ],
    ids=str,
)
def test_ways_to_write_offsets(offsets):
    assert first_marked("One fan met a fan.", word="fan", **offsets) == "One fan met a [fan]."


@pytest.mark.parametrize(
    ("span", "marked"), [("3-7,11-13", "We [gave] it [+up] up"), ("11-13,14-16", "We gave it [up up]")]
)
def test_a_target_keeps_all_its_parts(span, marked):
    assert first_marked("We gave it up up", range1=span) == marked


@pytest.mark.parametrize(("codec", "size"), [("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)])
def test_offsets_in_characters_utf16_units_or_bytes(codec, size):
    rows = []
    for left in ("🎉 Our ", "Café 😅😅 au ", "The ", "🐶🐶🐶🐶 a "):
        start = len(left.encode(codec)) // size
        rows.append({"s1": f"{left}fan is on it", "s2": "[fan]", "start1": start, "end1": start + 3})
    file = read(*rows)
    assert ([pair.first.word for pair in file.pairs.pairs], file.doubts) == (["fan"] * 4, [])


@pytest.mark.parametrize(("sentence", "span"), [("A pitch.", "3-7"), ("Un café noir", "3-6"), ("Наш ключ", "5-8")])
def test_a_span_that_cuts_a_word_is_named_without_a_word_column(sentence, span):
    assert "cuts a word" in read({"s1": sentence, "s2": "[a]", "range1": span}).doubts[0].cause


@pytest.mark.parametrize(
    ("word", "sentence", "span", "doubted"),
    [
        ("fan", "The fan was left on all night.", "12-16", True),
        ("Maus", "Die Katze fing eine Maus.", "15-19", True),
        ("字母", "这个字母不发音。", "3-5", True),
        ("aller", "Nous irons demain à la plage.", "5-10", False),
        ("key", "Он потерял ключ.", "11-15", False),
        ("bank", "Elle est assise sur la rive du fleuve.", "23-27", False),
    ],
)
def test_only_spans_that_seem_to_miss_the_word_are_doubted(word, sentence, span, doubted):
    file = read({"word": word, "s1": sentence, "s2": f"[{word}]", "range1": span})
    assert bool(file.doubts) is doubted


@pytest.mark.parametrize(
    "unknown", [{"from_a": 4}, {"position1": 1}, {"wo": "4-7"}, {"x": 4}, {"where": {"lo": 4}}], ids=str
)
def test_unused_columns_that_look_like_offsets_are_named(unknown):
    row = {"id": 1, "word": "fan", "s1": "The fan spun.", "s2": "My fan wept.", "year": 1990, "date": "2019-05"}
    file = read(row | unknown, row | unknown)
    assert f"not used: “{next(iter(unknown))}" in file.doubts[0].cause
    assert file.doubts[0].cause.count("“") == 1
    assert read(row, row).doubts == []
