import gzip
import tracemalloc
from dataclasses import replace

import pytest

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.datasets.collection import find_collection
from anchorlens.datasets.word_lists import read_word_list
from anchorlens.io.source import Source
from anchorlens.text.usage import as_usage


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / "texts" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("language", "word", "text", "forms"),
    [
        (
            "en",
            "plane",
            "Planes land. An airplane, a _plane_, the plane's wing, plane2, planning.",
            "Planes plane plane",
        ),
        ("en", "planes", "A plane and two planes.", "plane planes"),
        ("en", '"planes"', "A plane and two planes.", "planes"),
        ("en", "leave", "She left the leaves, leaving a leaf.", "left leaves leaving"),
        ("en", "building", "They built buildings.", "buildings"),
        ("en", "mouse", "The mouse's mice.", "mouse mice"),
        ("en", "can", "İ can’t, but you can.", "can"),
        ("en", "colour|color", "Colours or color.", "Colours color"),
        ("en", "ice cream", "Ice cream on ice.", "Ice cream"),
        ("fr", "école", "L'école, deux e\u0301coles, un écolier.", "école e\u0301coles"),
        ("fr", "été", "C'est l'été.", "été"),
        ("zh", "花", "花费很高。她喜欢花和音乐。", "花"),
    ],
)
def test_every_form_is_found_and_no_other_word(write, language, word, text, forms):
    found = anchorlens.find_usages(write("a.txt", text), word, language=language)
    assert " ".join(as_usage(usage).word for usage in found) == forms


def test_a_usage_is_its_own_sentence_with_real_brackets_kept(write):
    path = write("a.txt", "It rained all day. " * 200 + "The plane [sic] left. Then it was dry.\nNo more.")
    assert anchorlens.find_usages([path], "plane") == [r"The [plane] \[sic\] left."]
    assert anchorlens.find_usages(str(path), "zeppelin") == []


def test_the_sample_is_even_repeatable_and_grows_by_adding(write):
    path = write("a.txt", "\n".join(f"A plane number {number}." for number in range(4000)))
    sample = anchorlens.find_usages(path, "plane", 400)
    numbers = [int(usage.split()[-1][:-1]) for usage in sample]
    assert numbers == sorted(set(numbers))
    assert [70 < sum(number // 1000 == quarter for number in numbers) < 130 for quarter in range(4)] == [True] * 4
    assert set(anchorlens.find_usages(path, "plane", 50)) < set(sample)


def test_memory_does_not_follow_the_corpus(write):
    peaks = []
    for lines in (1, 10_000, 25_000):
        collection = find_collection(
            [write("a.txt", "A plane flew over the town and out to the open sea again.\n" * lines)]
        )
        tracemalloc.start()
        assert collection.search(['"plane"'], 20)['"plane"'].forms == {"plane": lines}
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]


def test_folders_and_columns_are_groupings(write):
    write("old/a.txt", "A plane surface.")
    folder = write("new/deep/b.txt", "The plane landed.\nPlanes fly.").parents[2]
    assert find_collection([folder]).search(["plane"])["plane"].column("folder") == ["new", "new", "old"]

    table = write("t.csv", 'Genre,text\nNews,"No plane [1] came. Then two planes did."\nnews,A plane.\nLaw,Planes.\n')
    collection = find_collection([table])
    assert collection.survey().groupings == {"Genre": ["Law", "News"]}
    news, law = collection.search_groups(["plane"], "Genre", ["News", "Law"], 10)["plane"]
    assert ([usage.text for usage in news.usages][1:], len(law.hits)) == (["Then two planes did.", "A plane."], 1)


def test_a_table_of_usages_keeps_its_marks_and_names_bad_offsets(write):
    rows = [
        "plane_nn\t1\tA plane. Another plane.\t17:22",
        "plane_nn\t2\tA plane.\t40:45",
        "tip_vb\t2\tTip a plane.\t0:3",
    ]
    path = write("uses.csv", "\n".join(["lemma\tgrouping\tcontext\tindexes_target_token", *rows]))
    survey = find_collection([path]).survey()
    assert (survey.words, list(survey.groupings)) == (["plane", "tip"], ["grouping"])
    with pytest.warns(UserWarning, match="uses.csv, line 3"):
        assert anchorlens.find_usages(path, "plane") == ["A plane. Another [plane]."]


def test_saved_usages_can_be_read_again(write):
    usages = ["A [plane] and a plane.", r"Two [planes] \[sic\]."]
    assert anchorlens.find_usages(write("saved.txt", "\n".join(usages)), "plane") == usages


def test_an_articles_usages_share_a_document(write):
    path = write("wiki", '<doc title="A">\nA plane.\nA plane.\n</doc>\n<doc title="B">\nA plane.\n</doc>\n')
    assert [usage.document[1][1] for usage in anchorlens.find_usages(path, "plane")] == [1, 1, 2]


def test_text_that_unpacks_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"No such word.\n" * 100_000))
    with pytest.raises(AnchorlensError, match="unpacks to over"):
        replace(find_collection([tmp_path / "a.gz"]), max_size=1000).search(["plane"])


@pytest.mark.parametrize(
    ("word", "limit", "message"), [(" ", 5, "not a word"), (7, 5, "must be text"), ("a", 0, "1 or")]
)
def test_bad_arguments_get_a_sentence(write, word, limit, message):
    with pytest.raises(AnchorlensError, match=message):
        anchorlens.find_usages(write("a.txt", "A plane."), word, limit)


@pytest.mark.parametrize(
    "text",
    [
        "# targets\nplane_nn\t0.8\r\n tip, Plane ;ice cream\n\n",
        "plane, tip, ice cream",
        "plane_nn\t0.8\ntip_vb\t0.1\nice_cream\t0.5",
        "id,lemma,change\n1,plane,0.8\n2,tip,0.1\n3,ice cream,0.5",
    ],
)
def test_a_word_list_is_read_as_people_write_it(text):
    assert read_word_list(Source.of("list", text)) == ["plane", "tip", "ice cream"]
    with pytest.raises(AnchorlensError, match="limit is 2"):
        read_word_list(Source.of("list", text), 2)


@pytest.mark.parametrize(("independent", "expected"), [(False, 2), (True, 6)])
def test_a_file_is_one_document_unless_its_lines_are_independent(write, independent, expected):
    files = [write(name, "A plane flew.\n\nThe plane fell.\n\nNo plane came.") for name in ("a.txt", "b.txt")]
    usages = anchorlens.find_usages(files, "plane", independent=independent)
    assert len({usage.document for usage in usages}) == expected


def test_a_treebank_says_where_its_documents_begin(write):
    sentence = "# text = plane\n1\tplane\tplane\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
    path = write("a.conllu", f"# newdoc id = a\n{sentence}{sentence}# newdoc\n{sentence}")
    first, second, third = (usage.document for usage in anchorlens.find_usages(path, "plane"))
    assert first == second != third


@pytest.mark.parametrize("name", ["long.jsonl", "long.jsonl.gz"])
def test_a_json_line_past_the_limit_is_refused(tmp_path, name):
    line = b'{"text": "' + b"a plane " * 2_250_000 + b'"}\n'
    (tmp_path / name).write_bytes(gzip.compress(line, 1) if name.endswith("gz") else line)
    with pytest.raises(AnchorlensError, match="too long to be one record"):
        anchorlens.find_usages(tmp_path / name, "plane")
