import pytest
from tokenizers.pre_tokenizers import ByteLevel

from anchorlens.text.subwords import readable_subwords


@pytest.mark.parametrize(
    ("subwords", "text", "readable"),
    [
        (["Ġplay"], "a play", ["play"]),
        (["Ġcaf", "Ã©"], "a café", ["caf", "é"]),
        (["åĮ", "Ĺ", "äº", "¬"], "北京", ["北", "京"]),
        (["un", "##believ", "##able"], "Unbelievable", ["un", "believ", "able"]),
        (["cafe"], "Café", ["cafe"]),
        (["▁", "č", "as"], "ten čas", ["č", "as"]),
        (["č", "##as"], "Čas", ["č", "as"]),
        (["Ġ", "##urnal"], "Ġurnal", ["Ġ", "urnal"]),
        (["<0xE5>", "<0x8C>", "<0x97>"], "北", ["北"]),
        (["###"], "a ### b", ["###"]),
        (["play</w>"], "a play", ["play"]),
    ],
    ids=range(11),
)
def test_subwords_read_as_written(subwords, text, readable):
    assert readable_subwords(subwords, text) == readable


@pytest.mark.parametrize("word", ["naïve", "שלום", "كتاب", "игра", "😀", "čas"])
def test_a_word_in_single_bytes_comes_back_as_its_letters(word):
    ((written, _),) = ByteLevel(use_regex=False).pre_tokenize_str(word)
    assert readable_subwords(list(written), f"a {word}") == list(word)
