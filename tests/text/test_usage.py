import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchorlens import AnchorlensError
from anchorlens.text.targets import only_usages, read_sentences, shared_words
from anchorlens.text.usage import Usage, as_usage, pretokenized


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("a Broadway [play]", ("a Broadway ", "play", "")),
        ("[ice cream]  van", ("", "ice cream", "  van")),
        ("un[happy]", ("un", "happy", "")),
        ("a [ play ] b", ("a  ", "play", "  b")),
        (r"\[SEP\] a [play] C:\x", ("[SEP] a ", "play", r" C:\x")),
    ],
)
def test_brackets_mark_a_span(typed, parts):
    assert as_usage(typed).parts == parts


@settings(derandomize=True, max_examples=300, database=None, deadline=None)
@given(st.text("a[]\\ é"), st.text("a[]\\é", min_size=1), st.text("a[]\\ é"))
def test_any_usage_can_be_typed(left, word, right):
    usage = Usage(left + word + right, len(left), len(left + word))
    assert as_usage(usage.marked) == usage


@pytest.mark.parametrize(
    ("typed", "message"),
    [(" ", "empty"), ("a play", "No word is marked"), ("a [play", "pair up"), ("[a] [b]", "More than one"),
     ("a [ ] b", "brackets are empty"), ("[a]" + "b" * 200_000, "limit"), (None, "must be text")],
    ids=range(7),
)  # fmt: skip
def test_bad_marks_name_the_cause(typed, message):
    with pytest.raises(AnchorlensError, match=message):
        as_usage(typed)


def test_pretokenized_puts_one_space_before_every_word():
    assert pretokenized(as_usage("[Plays]\t open  .")).parts == (" ", "Plays", " open .")


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("The play opens.", "They played the match.", ["play", "played"]),
        ("I know the way.", "She knew it.", ["know", "knew"]),
        ("Mice ran.", "The mouse's tail", ["Mice", "mouse"]),
        ("Cut it.", "He is cutting bread.", ["Cut", "cutting"]),
        ("A [break] at last", "It broke at last", ["break", "broke"]),
        ("An [ice cream] van", "No Ice cream left", ["ice cream", "Ice cream"]),
        ("a [cat]", "a [dog]", ["cat", "dog"]),
    ],
)
def test_the_shared_word_is_found(first, second, words):
    assert [usage.word for usage in only_usages([first, second])] == words


def test_every_choice_is_offered():
    options = shared_words(read_sentences(["Dogs play a play.", "A dog plays."]))
    assert [(o.word, [len(places) for places in o.occurrences]) for o in options] == [
        ("Dogs", [1, 1]),
        ("play", [2, 1]),
    ]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("The car is red.", "She is caring.", "share no content word"),
        ("a [play]", "a game", "Sentence 2 marks no word"),
        ("a [play]", "", "Sentence 2: The sentence is empty"),
        ("play a play", "a play", "Sentence 1 has “play” 2 times"),
        ("dogs play", "play dog", "several words"),
    ],
)
def test_an_unclear_word_is_not_guessed(first, second, message):
    with pytest.raises(AnchorlensError, match=message):
        only_usages([first, second])
