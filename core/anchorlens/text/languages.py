"""Languages. What is known of each comes from libraries, so a new one usually needs no line here."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import regex

from anchorlens.errors import AnchorlensError

# Nearly any two sentences share one of these, so they are compared only when marked.
ENGLISH_STOP_WORDS = frozenset(
    """a an the this that these those some any each every no all both i me my you your he him his she her it its
    we us our they them their who whom whose which what when where why how there here am is are was were be been
    being have has had having do does did not don't doesn't didn't isn't wasn't can't won't would should could
    shall and or but nor so if than then as because while of in on at to for from by with without about into
    onto over under up down out off after before very too also""".split()  # noqa: SIM905
)
# Written without spaces between words, which ICU's dictionaries find.
UNSPACED = frozenset({"zh", "ja", "th", "lo", "km", "my", "yue", "wuu", "lzh"})
NO_LANGUAGE = ("und", "mul", "zxx")  # the codes for unknown, several and none
DOTLESS_I = frozenset({"tr", "az", "crh", "gag"})
# Where a library files a language under another code, or it has more than its one likeliest script.
_LEMMATIZER_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}
_STOP_WORD_CODES = {"nb": "no", "nn": "no"}
_SCRIPTS = {
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "ja": ["Hani", "Hira", "Kana"],
    "ko": ["Hang", "Hani"],
    "sr": ["Cyrl", "Latn"],
}

_RUN_OF_LETTERS = regex.compile(r"(?V1)\p{Han}|\p{L}[[\p{L}\p{M}]--\p{Han}]*")
SAMPLE_SENTENCES = 200
SAMPLE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Language:
    """One language, or several for a corpus that mixes them. Make one with `get_language`."""

    codes: tuple[str, ...]

    @property
    def code(self) -> str:
        """What to store, and to give `get_language` again."""
        return ",".join(self.codes)

    @property
    def name(self) -> str:
        return " and ".join(_english_names()[code] for code in self.codes)

    @cached_property
    def is_unspaced(self) -> bool:
        """Whether its words must be found by a segmenter."""
        return not UNSPACED.isdisjoint(self.codes)

    @cached_property
    def sentence_code(self) -> str:
        """The splitter's rules. Those of a spaced language know its abbreviations, and every script's full stop."""
        spaced = [code for code in self.codes if code not in UNSPACED]
        return (spaced or self.codes)[0]

    @cached_property
    def lemmatizer_codes(self) -> tuple[str, ...]:
        """The dictionaries that simplemma has for it. With none, only exact words match."""
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        wanted = [_LEMMATIZER_CODES.get(code, code) for code in self.codes]
        return tuple(code for code in wanted if code in SUPPORTED_LANGUAGES)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        words: set[str] = set()
        for code in self.codes:
            words |= _stop_words(code)
        return frozenset(words)

    def lower(self, text: str) -> str:
        """In lower case, with every character where it was. Turkish pairs I with ı, and İ with i."""
        if self.codes[0] in DOTLESS_I:
            text = text.replace("I", "ı")
        return text.replace("İ", "i").lower()

    def mismatch(self, text: str) -> str | None:
        """A sentence for the user, if most of the text's words are in a script that this language does not use."""
        words = _RUN_OF_LETTERS.findall(text[:SAMPLE_CHARACTERS])
        foreign = [word for word in words if not self._letter.match(word)]
        if len(foreign) <= len(words) / 2:
            return None
        example = regex.match(r"[\p{L}\p{M}]{1,12}", text[text.index(foreign[0]) :])
        assert example is not None
        return f"Most of this text, such as “{example[0]}”, is not in a script that is used for {self.name}."

    @cached_property
    def _letter(self) -> regex.Pattern[str]:
        properties = []
        for code in self.codes:
            properties += [rf"\p{{Script_Extensions={script}}}" for script in _scripts(code)]
        return regex.compile("|".join(properties))


ENGLISH = Language(("en",))


def get_language(code: str) -> Language:
    """The language with an ISO 639 code such as `fr` or `fil`, or those of several, as in `en,zh`."""
    if not isinstance(code, str):
        raise AnchorlensError(f"A language is a code such as en or fr, not {type(code).__name__}.")
    codes = dict.fromkeys(_checked_code(part) for part in code.split(","))
    language = Language(tuple(codes))
    return ENGLISH if language == ENGLISH else language


def guess_language(sentences: Iterable[str]) -> Language:
    """The likeliest language of the first sentences, as a default to show. Where none is likely, the user must say."""
    import py3langid

    sample = " ".join(islice(sentences, SAMPLE_SENTENCES))[:SAMPLE_CHARACTERS]
    if not _RUN_OF_LETTERS.search(sample):
        raise AnchorlensError("The corpus begins with no words, so its language cannot be told. Give its code.")
    code, _ = py3langid.classify(sample)
    with suppress(AnchorlensError):
        language = get_language(code)
        if not language.mismatch(sample):
            return language
    raise AnchorlensError("The corpus's language cannot be told from its first sentences. Give its code, such as fr.")


def _checked_code(typed: str) -> str:
    """A region, as in `pt-BR`, changes nothing here."""
    code = typed.strip().lower().replace("_", "-").partition("-")[0]
    if code == "en":
        return code
    from babel.core import get_global

    if len(code) == 3:  # the shortest code is used: fr for fra
        code = get_global("language_aliases").get(code, code).partition("_")[0]
    if code in _english_names():
        return code
    codes_by_name = {name.lower(): known for known, name in _english_names().items()}
    if code in codes_by_name:
        raise AnchorlensError(f"Give a language by its ISO 639 code. For {typed.strip()} it is {codes_by_name[code]}.")
    raise AnchorlensError(
        f"{typed.strip()!r} is not a language code. Give an ISO 639 code such as en, fr or zh, "
        "or several with commas: en,zh."
    )


@cache
def _english_names() -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in Locale("en").languages.items() if len(code) <= 3 and code not in NO_LANGUAGE}


def _scripts(code: str) -> list[str]:
    """ISO 15924 codes."""
    from babel.core import get_global, parse_locale

    script = parse_locale(get_global("likely_subtags").get(code, code))[2] or "Latn"
    return _SCRIPTS.get(code) or _SCRIPTS.get(script) or [script]


def _stop_words(code: str) -> frozenset[str]:
    if code == "en":
        return ENGLISH_STOP_WORDS
    from stopwordsiso import stopwords

    return frozenset(stopwords(_STOP_WORD_CODES.get(code, code)))
