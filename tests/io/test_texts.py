"""Texts as linguists bring them. Each file in cases/texts stands for a kind, and has another of its kind beside it."""

import zipfile

import pytest

import anchorlens
from anchorlens import AnchorlensError, find_usages
from anchorlens.cli.main import main
from anchorlens.datasets.collection import find_collection
from anchorlens.datasets.pair_files import files_at, read_files
from anchorlens.text.languages import ENGLISH
from anchorlens.words.embedding import read_usages
from support import ROOT

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CASES = ROOT / "tests" / "cases" / "texts"
THREE = [
    "The [plane] was late again this morning.",
    "He lifted his [plane] from the bench.",
    "No [plane] ever lands here on time.",
]
MARKED = {
    "dictionary_examples.tsv": [
        r"\[The joiner\] tooke his [playne] to the doore.",
        "He smoothed it with a [plane] of iron.",
        "One plane was sharper than the other [plane].",
    ],
    "usages_under_a_title.csv": ["One [plane] hit another plane.", THREE[1], "A [plane] flew over the bay."],
    "usages.csv.gz": ["One [plane] hit another plane.", THREE[1], "A [plane] flew over the bay."],
    "concordance_export.csv": [
        "The joiner ran his [plane] along the edge of the board",
        "We watched the last [plane] leave before the other planes came in",
        "Both lines lie in one [plane] and so they must meet",
    ],
    "concordance_short_left.tsv": [
        "He ran his [plane] along the edge of the board",
        "The last [plane] left before the other planes came in",
        "In one [plane] the two lines must meet",
    ],
}
PLANES = MARKED | {
    "posts_with_class.csv": THREE,
    "timed_transcript.tsv": THREE,
    "speeches_with_cues.csv": THREE,
    "chat_with_speakers.txt": [
        rf"\[{who}\] {usage}" for who, usage in zip(["Host", "Guest", "Host"], THREE, strict=True)
    ],
    "articles_in_html.csv": THREE,
    "long_sentences_wrapped.txt": [
        "When the rain had at last given over, and the carts had been brought in from the lower meadow, the old joiner "
        "took his [plane] from the shelf where it had lain since the spring, and set about the door of the barn."
    ],
    "wrapped_with_one_long_line.txt": ["He took the [plane] from its shelf, and he began to smooth the board."],
    "tagged_targets.txt": [
        "the joiner take up his [plane] and smooth the board with great care",
        "the two line lie in the same [plane] and so they must meet at last",
        "we hear the [plane] pass over the town a little before the dawn",
    ],
    "underscore_italics.txt": ["He said that the [plane] was late.", "It was a very old [plane], too."],
    "masked_full_text.txt": [
        "The joiner lifted his [plane] from the bench .",
        "We saw the [plane]",
        "No [plane] ever lands here on time .",
    ],
    "essay.pdf": THREE[:1],
    "essay.docx": THREE[:1],
    "articles.xlsx": THREE[:2],
    "vertical.vrt": ["The [plane] was late."],
    "novel_tei.xml": THREE[:1],
}


@pytest.mark.parametrize("name", PLANES)
def test_each_case_gives_its_usages(name):
    assert find_usages(CASES / name, "plane") == PLANES[name]


@pytest.mark.parametrize("name", MARKED)
def test_a_table_of_usages_is_embedded_as_it_is_searched(name):
    assert [usage.marked for usage in read_usages(CASES / name, ENGLISH).usages] == MARKED[name]


@pytest.mark.parametrize(
    ("name", "word", "expected"),
    [
        ("book_with_licence.txt", "work", ["His [work] began before the sun was over the hill."]),
        ("hyphens_at_line_ends.txt", "interest", ["He saw that the [interest] had not been paid."]),
        ("hyphens_at_line_ends.txt", "plan", ["He made a [plan] at once."]),
        ("typeset_letters.txt", "field", ["The first [field] was ploughed.", "The second [field] lay fallow."]),
        ("typeset_letters.txt", "press", ["The [press] was stopped at noon."]),
        ("typeset_letters.txt", "interest", ["The bank raised its [interest] rate."]),
        ("typeset_letters.txt", "plan", []),
    ],
)
def test_books_and_scans(name, word, expected):
    assert find_usages(CASES / name, word) == expected


def test_a_books_preview_begins_with_the_book(capsys):
    main(["anchors", str(CASES / "book_with_licence.txt"), "--preview"])
    assert "It begins:\n  His work began" in capsys.readouterr().err


def test_a_bad_row_is_named_and_the_rest_are_kept():
    with pytest.warns(UserWarning, match="one_bad_row.csv, line 3"):
        usages = find_usages(CASES / "one_bad_row.csv", "plane")
    assert usages == ["Our [plane] left an hour late.", "Two [planes] crossed the bay."]


def test_nested_tags_mark_the_word_and_are_removed():
    pairs = read_files(files_at(CASES / "bold_italic_pairs.csv")).pairs.pairs
    assert [(pair.first.marked, pair.second.marked) for pair in pairs] == [
        ("The [play] opens tonight.", "What a [play] at first base!"),
        ("One [bank] bought another bank.", "She sat on the [bank]."),
    ]
    scores = anchorlens.load("elmo-small").score(CASES / "bold_italic_pairs.csv").after
    assert scores.tolist() == pytest.approx([0.622, 0.594], abs=0.001)


def each(template):
    texts = [usage.replace("[", "").replace("]", "") for usage in THREE]
    return "".join(template.format(n=number, text=text) + "\n" for number, text in enumerate(texts, 1))


OF_THE_SAME_KINDS = {
    "a target that is a topic": "target,text\n" + each("Climate change,{text}"),
    "a target that is the word": "target,text\n" + each("plane,{text}"),
    "times in seconds": "start;end;text\n" + each("{n};1{n};{text}"),
    "a location": "text\tlocation\n" + each("{text}\t51.{n}, 0.1{n}"),
    "a text that is an id": "text,sentence\n" + each("A{n},{text}"),
    "a cue on each row": "id,text\n" + each("{n},{text} [inaudible]"),
    "an article with bold words": "id,body\n" + each("{n},<div><h1><b>News</b></h1><p>{text}</p></div>"),
    "a JSON list": "[" + each('{{"id": {n}, "text": "{text}"}},').rstrip(",\n") + "]",
    "a concordance with no header": "a\tThe\tplane\twas late again this morning.\nb\tHe lifted his\tplane\tfrom the "
    "bench.\nc\tNo\tplane\tever lands here on time.\n",
    "a web page": "<!DOCTYPE html><title>A plane</title><nav>plane</nav><script>plane()</script>" + each("<p>{text}"),
    "TEI with notes and corrections": "<TEI><text><p>The pla-<lb break='no'/>ne was <note>A plane.</note>late again "
    "this <choice><sic>mroning</sic><corr>morning</corr></choice>.</p><lg><l>He lifted his plane</l><l>from the bench."
    "</l></lg><p>No plane ever lands here on time.</p></text></TEI>",
    "two books": "".join(
        f"A plane.\n*** START OF THIS PROJECT GUTENBERG ***\n{book}\nEnd of Project Gutenberg's Plane\nA plane.\n"
        for book in each("{text}").split("\n", 1)
    ),
    "a page's end inside a sentence": "The plane was late again this\n\nmorning. He lifted his plane\nfrom the "
    "bench. No plane ever\nlands here on time.",
}


@pytest.mark.parametrize("kind", OF_THE_SAME_KINDS)
def test_other_files_of_the_same_kinds(tmp_path, kind):
    (tmp_path / "a").write_text(OF_THE_SAME_KINDS[kind], encoding="utf-8")
    assert [usage.removesuffix(r" \[inaudible\]") for usage in find_usages(tmp_path / "a", "plane")] == THREE


def test_a_hyphen_of_the_words_own_stays(tmp_path):
    (tmp_path / "a").write_text("He was, they say, a well-\nknown man. And the whole plan-\net had heard of him.")
    assert find_usages(tmp_path / "a", '"known"') == ["He was, they say, a well-[known] man."]


def test_a_search_for_a_word_that_is_not_the_marked_one_says_so():
    with pytest.warns(UserWarning, match="only those count, and these are “plane”"):
        assert find_usages(CASES / "usages.csv.gz", "bench") == []


def test_a_zip_is_a_folder_and_a_file_in_it_that_is_not_text_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "texts.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(CASES / "essay.docx", "old/essay.docx")
        archive.write(CASES / "articles.xlsx", "new/articles.xlsx")
        archive.write(ROOT / "docs" / "map.png", "new/cover.png")
        archive.writestr("__MACOSX/._essay.docx", b"\0\5")
    found = find_collection([tmp_path / "texts.zip"]).search(["plane"])["plane"]
    assert [usage.marked for usage in found.usages] == THREE[:2] + THREE[:1]
    assert found.column("folder") == ["new", "new", "old"]
    assert [cause.partition(", which")[0] for cause in found.left_out] == [
        "texts.zip/new/cover.png: It is not text, but of the type image/png"
    ]


@pytest.mark.parametrize(("member", "kind"), [("ppt/presentation.xml", "PowerPoint"), ("content.xml", "OpenDocument")])
def test_anything_else_is_refused_by_its_name(tmp_path, member, kind):
    with zipfile.ZipFile(tmp_path / "a", "w") as archive:
        for name in ("mimetype", member):
            archive.writestr(name, "<a/>")
    with pytest.raises(AnchorlensError, match=kind):
        find_usages(tmp_path / "a", "plane")
    with pytest.raises(AnchorlensError, match="subtitles"):
        find_usages(CASES / "styled_subtitles.ass", "plane")


@pytest.mark.parametrize(
    ("encoding", "language", "usage"),
    [
        ("cp1254", "tr", "Bugün [hava] çok güzel, dışarı çıkıp yürüyüş yapacağız."),
        ("cp1250", "pl", "Wczoraj mój [pies] biegał po łące i gonił żółte motyle."),
        ("cp1257", "lt", "Šiandien labai gražus [oras], todėl eisime pasivaikščioti į mišką."),
    ],
)
def test_a_code_page_is_told_and_can_be_overruled(tmp_path, capsys, encoding, language, usage):
    word = usage.partition("[")[2].partition("]")[0]
    (tmp_path / "a").write_text(usage.replace(f"[{word}]", word), encoding=encoding)
    assert find_usages(tmp_path / "a", word, language=language) == [usage]
    assert find_usages(tmp_path / "a", word, language=language, encoding="latin-1") != [usage]
    main(["anchors", str(tmp_path / "a"), "--preview", "--encoding", encoding])
    assert f"Windows-{encoding[2:]}" in capsys.readouterr().err


def test_a_list_of_usages_keeps_its_marks_under_a_title(tmp_path):
    (tmp_path / "a.txt").write_text("For Monday\n" + "\n".join(MARKED["usages.csv.gz"]))
    with pytest.warns(UserWarning, match="line 1: No word is marked"):
        assert find_usages(tmp_path / "a.txt", "plane") == MARKED["usages.csv.gz"]
