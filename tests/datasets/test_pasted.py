import pytest

from anchorlens import AnchorlensError
from anchorlens.datasets.pasted import read_pasted


def read(pasted, word=""):
    return [(passage.text.marked, *passage.fields.values()) for passage in read_pasted(pasted, word).passages]


def test_lines_give_usages_and_labels():
    assert read("river | By the [shore].\r\n\n Banks and a bank.", "bank") == [
        ("By the [shore].", "river"),
        ("[Banks] and a bank.",),
        ("Banks and a [bank].",),
    ]
    with pytest.raises(AnchorlensError, match="Line 2: It has no brackets around a word, and no form of “bank”"):
        read("a bank\nnothing", "bank")


@pytest.mark.parametrize(
    "pasted",
    [
        'a bat that flies about in the dark\tA bat flew.\nclub\tHis "bat" broke.',
        'A bat flew.\ta bat that flies about in the dark\r\n"His ""bat"" broke."\tclub\r\n',
        'label\tsentence\t\na bat that flies about in the dark\tA [bat] flew.\t\nclub\tHis "bat" broke.\t',
        'A [bat] flew. | a bat that flies about in the dark\nHis "bat" broke. | club',
    ],
)
def test_labels_on_either_side(pasted):
    assert read(pasted) == [("A [bat] flew.", "a bat that flies about in the dark"), ('His "[bat]" broke.', "club")]


@pytest.mark.parametrize("word", ["bank", ""])
def test_footnotes_and_sic_are_text(word):
    assert read("We sat on the bank of the river.[12]\nThe bank [sic] raised rates.\nA [bank] shut.[3]", word) == [
        (r"We sat on the [bank] of the river.\[12\]",),
        (r"The [bank] \[sic\] raised rates.",),
        (r"A [bank] shut.\[3\]",),
    ]


def test_a_label_on_every_line_is_not_the_word():
    assert read("animal | The mole dug a hole.\nanimal | Moles are blind.") == [
        ("The [mole] dug a hole.", "animal"),
        ("[Moles] are blind.", "animal"),
    ]
