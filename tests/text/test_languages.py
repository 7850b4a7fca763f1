import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchorlens import AnchorlensError
from anchorlens.datasets.corpus import find_corpus
from anchorlens.text.forms import forms_of, lemma_of
from anchorlens.text.languages import ENGLISH, get_language, guess_language
from anchorlens.text.matching import WordMatcher
from anchorlens.text.targets import occurrences, only_usages
from anchorlens.text.words import sentences_of, word_spans, words_of


def test_codes_name_languages():
    assert get_language("EN-gb") == ENGLISH
    both = get_language("en, zh_CN,en")
    assert (both.code, both.name) == ("en,zh", "English and Chinese")


@pytest.mark.parametrize(
    ("code", "message"),
    [("xx", "'xx' is not a language code"), ("French", "it is fr"), ("en,", "'' is not"), (3, "not int")],
)
def test_an_unknown_code_is_refused(code, message):
    with pytest.raises(AnchorlensError, match=message):
        get_language(code)


@pytest.mark.parametrize(
    ("code", "first", "second", "words"),
    [
        ("fr", "Les avocats plaident demain.", "Cet avocat est trop mûr.", ["avocats", "avocat"]),
        ("fr", "L'avocat plaide.", "Il coupe l’avocat.", ["avocat", "avocat"]),
        ("fr", "Les chevaux courent.", "Un cheval dort.", ["chevaux", "cheval"]),
        ("zh", "他在银行工作。", "这家银行关门了。", ["银行", "银行"]),
        ("zh", "这个[好]。", "天气很好。", ["好", "好"]),
        ("en,zh", "The banks closed.", "这个bank很远。", ["banks", "bank"]),
    ],
)
def test_the_shared_word_is_found(code, first, second, words):
    assert [usage.word for usage in only_usages([first, second], get_language(code))] == words


def test_part_of_a_word_is_not_a_shared_word():
    with pytest.raises(AnchorlensError, match="share no content word"):
        only_usages(["我喝水。", "水果很甜。"], get_language("zh"))
    assert occurrences("caf", "Un café.", get_language("fr")) == ()


def test_a_language_without_a_lemmatiser_matches_exact_words():
    vietnamese = get_language("vi")
    assert (forms_of("Played", vietnamese), lemma_of("Played", vietnamese)) == ({"played"}, "played")


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("zh", "😀我们喜欢北京的iPhone，𠮷 3", ["我们", "喜欢", "北京", "的", "iPhone", "𠮷", "3"]),
        ("ja", "日本語のテーブル", ["日本語", "の", "テーブル"]),
        ("th", "ฉันชอบกินข้าว", ["ฉัน", "ชอบ", "กิน", "ข้าว"]),
        ("en,zh", "The child's 学校", ["The", "child", "学校"]),
    ],
)
def test_unspaced_text_gives_real_words(code, text, words):
    assert words_of(text, get_language(code)) == words


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.text("at1'é 北京大学𠮷のテーกิน。"))
def test_words_are_the_same_when_counted_between_spaces(text):
    chinese = get_language("zh")
    between_spaces = []
    for string in text.split():
        between_spaces += words_of(string, chinese)
    assert [text[start:end] for start, end in word_spans(text, chinese)] == between_spaces


def test_chinese_words_agree_with_a_treebanks_far_more_than_without_a_segmenter(public_data):
    import gzip

    import conllu

    path = Path(os.environ["ANCHORLENS_DATA"], "languages/zh_gsdsimp-ud-dev.conllu.gz")
    sentences = conllu.parse(gzip.decompress(path.read_bytes()).decode())[:200]

    def share_right(language):
        right = []
        for sentence in sentences:
            forms = {token["form"] for token in sentence}
            right += [word in forms for word in words_of(sentence.metadata["text"], language)]
        return sum(right) / len(right)

    assert share_right(ENGLISH) < 0.4 < 0.7 < share_right(get_language("zh"))


def test_the_language_chooses_the_abbreviations_and_counts_in_the_digest(tmp_path):
    text = "Er kam am 3. Mai an. Dann ging er."
    (tmp_path / "a").write_text(text)
    german = find_corpus([tmp_path], language=get_language("de"))
    assert list(german.sentences()) == ["Er kam am 3. Mai an.", "Dann ging er."] != list(sentences_of(text))
    assert german.digest() != find_corpus([tmp_path]).digest()


@pytest.mark.parametrize(
    ("code", "text", "fits"),
    [
        ("en", "他在银行工作。", False),
        ("zh", "He works at a bank.", False),
        ("fr", "Москва стоит на реке.", False),
        ("en", "The word 水 means water.", True),
        ("zh", "我喜欢iPhone。", True),
        ("ja", "テーブルを買う", True),
        ("en,zh", "他在银行工作。", True),
        ("ar", "اللغة العَرَبية", True),
        ("en", "1999", True),
    ],
)
def test_text_in_another_script_is_noticed(code, text, fits):
    assert (get_language(code).mismatch(text) is None) == fits


def test_a_corpus_in_another_script_says_so(tmp_path):
    (tmp_path / "a").write_text("他在银行工作。", encoding="utf-8")
    warning = "Most of this text, such as “他在银行工作”, is not in a script that is used for English."
    assert find_corpus([tmp_path]).describe()[-1] == warning


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The harbour was quiet before the boats came back."),
        ("fr", "Les avocats plaident demain. Cet avocat est trop mûr."),
        ("zh", "我们喜欢北京的大学"),
        ("ja", "日本語のテーブルを買いました"),
    ],
)
def test_a_language_is_guessed(code, text):
    assert guess_language([text]) == get_language(code)


@pytest.mark.parametrize("texts", [["12 34"], []])
def test_no_language_is_guessed_without_words(texts):
    with pytest.raises(AnchorlensError, match="Give its code"):
        guess_language(texts)


@pytest.mark.parametrize(("typed", "code"), [("fra", "fr"), ("ger", "de"), ("fil", "fil"), ("yue", "yue")])
def test_a_three_letter_code_names_its_language(typed, code):
    assert get_language(typed).code == code


def test_turkish_has_two_letters_i():
    matcher = WordMatcher(['"ılık"', '"ilik"'], get_language("tr"))
    assert [match.word for match in matcher.find("ILIK su, İLİK ve Ilık.")] == ['"ılık"', '"ilik"', '"ılık"']


def test_a_wide_space_before_a_full_stop_is_kept():
    assert "".join(sentences_of("vitamin A\u00a0. Next")).replace(" ", "") == "vitaminA\u00a0.Next"
