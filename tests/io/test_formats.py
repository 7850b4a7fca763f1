import csv
import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from anchorlens import AnchorlensError
from anchorlens.cli.main import main
from anchorlens.datasets.corpus import Reading, find_corpus
from anchorlens.text.words import words_of

CASES = Path(__file__).parents[1] / "cases" / "corpora"
FOUR = [
    "The harbour was quiet before the boats came back.",
    "A cold wind pushed the clouds over the hills.",
    "Nobody had repaired the fence since the storm.",
    "The baker opens her shop before the sun is up.",
]


def corpus_of(tmp_path, text, name="corpus.dat", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return find_corpus([tmp_path / name], reading=Reading(**options))


def read(tmp_path, text, name="corpus.dat", **options):
    return list(corpus_of(tmp_path, text, name, **options).sentences())


def each(template):
    return "".join(template.format(number=number, text=text) + "\n" for number, text in enumerate(FOUR, 1))


def count_distinct_words(corpus):
    return len(set(words_of(" ".join(corpus.paragraphs()))))


@pytest.mark.parametrize("name", ["articles.csv", "numbered-sentences.txt", "shard.jsonl.zst", "shard.parquet"])
def test_the_cases_with_four_sentences(name):
    corpus = find_corpus([CASES / name])
    steps = []
    assert list(corpus.sentences(steps.append)) == FOUR
    assert count_distinct_words(corpus) == 29
    assert sum(steps) == corpus.size


def test_a_treebank_gives_its_sentences():
    corpus = find_corpus([CASES / "treebank.conllu"])
    assert list(corpus.sentences()) == ["The ferry left early.", "A gull stole the bread."]
    assert count_distinct_words(corpus) == 9


def test_a_treebank_without_text_lines_is_put_together_from_its_words(tmp_path):
    words = [("1", "Dr.", "_"), ("2-3", "du", "_"), ("2", "de", "_"), ("3", "le", "_"), ("3.1", "x", "_"),
             ("4", "port", "SpaceAfter=No"), ("5", ".", "_"), ("6", "Oui", "_")]  # fmt: skip
    lines = ["\t".join([number, form, *"_" * 7, notes]) for number, form, notes in words]
    assert read(tmp_path, "\n".join(lines)) == ["Dr. du port. Oui"]
    with pytest.warns(UserWarning, match="line 1: The sentence is cut short"):
        read(tmp_path, "\n".join(lines)[:-6])


@pytest.mark.parametrize(
    "name",
    [
        "ud-ewt/en_ewt-ud-dev.conllu",
        "languages/fr_gsd-ud-test.conllu.gz",
        "languages/zh_gsdsimp-ud-test.conllu.gz",
    ],
)
def test_real_treebanks_agree_with_their_text_lines(public_data, tmp_path, name):
    path = Path(os.environ["ANCHORLENS_DATA"], name)
    data = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    lines = data.decode().split("\n")
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    assert list(find_corpus([path]).paragraphs()) == texts
    bare = corpus_of(tmp_path, "\n".join(line for line in lines if not line.startswith("#")))
    assert [text.split() for text in bare.paragraphs()] == [text.split() for text in texts]


LAYOUTS = {
    "tsv": "id\tText\n" + each("{number}\t{text}"),
    "semicolons under a title": "My export\n\nid;text;year\n" + each("{number};{text};1999"),
    "unusual names": "stars,review\n" + each("{number},{text}"),
    "no header": each("{number}\teng\t{text}"),
    "no header, commas": each('{number},"{text}",news'),
    "labels": each("__label__{number}\t{text}"),
    "two exports joined": "id,text\n" + each("{number},{text}") + "id,text\n",
    "a pasted table": "```csv\nid,text\n" + each("{number},{text}") + "```\n",
    "a pasted list under a title": "```\nMy export\n# 2025\n\n" + each("{number}\t{text}") + "```\n",
    "numbers with stops": each("{number}. {text}"),
    "numbers with spaces": each("{number} {text}"),
    "indented prose": each("\t{text}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tables_and_lists_give_only_their_text(tmp_path, layout):
    assert read(tmp_path, LAYOUTS[layout]) == FOUR


def test_a_table_of_one_column(tmp_path):
    assert read(tmp_path, 'text\n"Yes, it is."\nNo, it is not.\n', "a.csv") == ["Yes, it is.", "No, it is not."]


@pytest.mark.parametrize(
    "lines",
    [
        ["At dawn, we left.", "By noon, it rained.", "At dusk, we slept."],
        ["1914 was a hard year.", "12 men came back.", "300 did not."],
        ["Text", "This is where it starts.", "It goes on."],
        ["<unk> went to town.", "It was <unk> there."],
        ['"Go," she said.', '"Now," he said.'],
        ["[1] is a note on this.", "It is short."],
    ],
)
def test_prose_is_not_taken_for_structure(tmp_path, lines):
    assert read(tmp_path, "\n".join(lines)) == lines


@pytest.mark.parametrize("delimiter", ",\t;")
def test_quoted_cells_may_be_long_and_hold_anything(tmp_path, delimiter):
    texts = ['She said "no"; twice, too.\nThen she left.', "word " * 40_000, "Last one."]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([("text", "id"), *zip(texts, "123", strict=True)])
    assert list(corpus_of(tmp_path, saved.getvalue()).paragraphs()) == "\n".join(texts).split("\n")


def test_stray_quotes_swallow_no_rows(tmp_path):
    texts = ['"It opens here', "and goes on", 'to end here"', '"Go," she said.']
    rows = [f"{number}\t{text}" for number, text in enumerate(texts)]
    assert list(corpus_of(tmp_path, "\n".join(["id\ttext", *rows])).paragraphs()) == texts


def test_a_row_of_the_wrong_width_is_named(tmp_path):
    with pytest.warns(UserWarning, match="line 6: It has 3 cells, and the header 2"):
        assert read(tmp_path, "text,id\n" + each("{text},{number}") + "Well, no.,5\n") == FOUR


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_an_unclear_text_column_is_asked_for(tmp_path, form):
    frame = pd.DataFrame({"id": range(4), "question": FOUR[::-1], "answer": FOUR})
    getattr(frame, f"to_{form}")(tmp_path / "a", index=False)
    with pytest.raises(AnchorlensError, match=r"several columns of sentences.*“id”, “question”, “answer”"):
        find_corpus([tmp_path]).describe()
    with pytest.raises(AnchorlensError, match="no column “reply”"):
        find_corpus([tmp_path], reading=Reading(text_column="reply")).describe()
    for column in ("Answer", "3"):
        assert list(find_corpus([tmp_path], reading=Reading(text_column=column)).sentences()) == FOUR


def test_a_json_field_can_be_chosen(tmp_path):
    assert read(tmp_path, each('{{"text": "no", "lead": "{text}"}}'), text_column="lead") == FOUR


def test_a_cut_parquet_file_is_named(tmp_path):
    (tmp_path / "a").write_bytes((CASES / "shard.parquet").read_bytes()[:-30])
    with pytest.raises(AnchorlensError, match="damaged Parquet"):
        find_corpus([tmp_path]).describe()


def test_wikiextractors_json_loses_its_entities_and_other_json_keeps_them(tmp_path):
    text = 'Tea\n\nTea &amp; toast&amp;nbsp;cost &lt; 5.&lt;br&gt;See [[wikt:tea|tea]] &lt;a href="x"&gt;now&lt;/a&gt;.'
    article = {"id": "1", "revid": "2", "url": "u", "title": "Tea", "text": text}
    assert read(tmp_path, json.dumps(article)) == ["Tea & toast\xa0cost < 5.", "See tea now."]
    assert read(tmp_path, json.dumps({"text": "Type &amp; here."})) == ["Type &amp; here."]


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("A [[wikt:gull|gull]] and a [[wikt:tern]] flew.", "A gull and a tern flew."),
        ("[[File: a b.png|thumb|left|A [[cup]].]]It rained.", "It rained."),
        ("&lt;center&gt;[[Image:a.jpg|200px|Cup]]&lt;/center&gt;It rained.", "It rained."),
        ("[[Fichier:a.jpg|vignette|Tasse]]Il pleut.[[Catégorie:Eau]]", "Il pleut."),
        pytest.param("&lt;b&gt;a " * 20_000, None, id="unclosed tags"),
        pytest.param("[http://a b " * 20_000, None, id="unclosed links"),
        ("She saw [[CSI:Miami]] and [[:fr:Paris|Paris]].[[de:Paris]]", "She saw CSI:Miami and Paris."),
    ],
)
def test_links_in_a_dump_leave_what_a_reader_sees(tmp_path, wikitext, prose):
    dump = f"<mediawiki><page><revision><text>{wikitext}</text></revision></page></mediawiki>"
    assert read(tmp_path, dump) == ([prose] if prose else [])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ((CASES / "sense_tagged.xml").read_text(), "XML"),
        ("<doc id='1'>\n<p>Some text.</p>\n</doc>", "XML"),
        (json.dumps(FOUR, indent=1), "JSON"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello.\n", "subtitles"),
        ("(S (NP (DT The) (NN gull)) (VP (VBD flew)))", "parse trees"),
        ("The/DT gull/NN flew/VBD past/RB ./.", "a tag on each word"),
        ("Ann NNP B-PER\nsaw VBD O\nthe DT O\ngull NN O\n. . O\n", "one word a line"),
        ((CASES.parent / "guides" / "tagged_words.txt").read_text(), "word vectors"),
    ],
    ids=range(8),
)
def test_other_structure_is_refused_by_name_unless_it_is_said_to_be_text(tmp_path, text, kind):
    with pytest.raises(AnchorlensError, match=kind):
        read(tmp_path, text)
    assert " ".join(corpus_of(tmp_path, text, format="text").paragraphs()).split() == text.split()


def test_corrections_count_in_the_digest_and_their_absence_does_not():
    path = CASES / "articles.csv"
    released = hashlib.sha256(hashlib.sha256(path.read_bytes()).hexdigest().encode()).hexdigest()
    assert find_corpus([path]).digest() == released
    corrections = [{}, {"format": "csv"}, {"format": "text"}, {"text_column": "url"}, {"text_column": "text"}]
    assert len({find_corpus([path], reading=Reading(**options)).digest() for options in corrections}) == 5
    with pytest.raises(AnchorlensError, match="not a corpus format"):
        find_corpus([path], reading=Reading(format="xml"))


def test_the_description_gives_the_format_the_columns_and_three_sentences():
    assert find_corpus([CASES / "articles.csv"]).describe() == [
        "articles.csv is read as CSV, in the encoding UTF-8.",
        "The text is in the column “text”.",
        "Columns not used: “id”, “url”, “section”.",
        "It begins:",
        *(f"  {sentence}" for sentence in FOUR[:3]),
    ]


def test_each_kind_of_file_is_described_once(tmp_path):
    (tmp_path / "a").write_text("One\x1b[0m.")
    (tmp_path / "b").write_text("Two.")
    (tmp_path / "c").write_text("Three.", encoding="utf-16")
    assert find_corpus([tmp_path]).describe() == [
        "a and 1 more are read as plain text, in the encoding UTF-8.",
        "It begins:",
        "  One [0m.",
        "c is read as plain text, in the encoding UTF-16.",
        "It begins:",
        "  Three.",
    ]


def test_a_preview_needs_no_model_and_writes_nothing(tmp_path, capsys):
    main(["anchors", str(CASES / "articles.csv"), "--preview", "--text-column", "section", "--out", f"{tmp_path}/run"])
    printed = capsys.readouterr()
    assert "the column “section”" in printed.err
    assert printed.out == ""
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_endless_and_deeply_nested_records_are_refused_under_a_memory_cap(tmp_path):
    files = [
        '{"text": "A gull."} ' * 1_000_000,
        '{"text": [' + "[]," * 5_000_000 + "[]]}",
        '{"text": ' + "[" * 100_000,
        "[" * 100_000,
        "id,text\n1," + "ab," * 5_000_000,
        "<mediawiki>" + "<a>" * 5_000_000,
        '<mediawiki><a b="' + "a" * 20_000_000,
    ]
    for number, text in enumerate(files):
        (tmp_path / str(number)).write_text(text)
    script = """
import resource, sys
from anchorlens import AnchorlensError
from anchorlens.datasets.corpus import find_corpus
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300_000_000,) * 2)
for path in sys.argv[1:]:
    try:
        list(find_corpus([path]).sentences())
    except AnchorlensError:
        print("refused")
"""
    command = [sys.executable, "-c", script, *map(str, tmp_path.iterdir())]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert done.stdout.split() == ["refused"] * len(files), done.stderr
