"""The commands for one word's usages."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from anchorlens.cli import options as o
from anchorlens.errors import AnchorlensError
from anchorlens.io.progress import note, progress_bar

if TYPE_CHECKING:
    from anchorlens.datasets.collection import Collection
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.evaluation.system import System
    from anchorlens.text.concordance import Concordance
    from anchorlens.words.embedding import NamedUsages
    from anchorlens.words.meanings import Meanings

Word = Annotated[str, Argument(help="Every form of it is found; '\"word\"' finds that form alone.")]


Dictionary = Annotated[Path | None, Option(help="A table of word, sense, definition and examples, in WordNet's place.")]
Sample = Annotated[int, o.count("The most to sample.")]


def _meanings(system: "System", cache: "CachedEncoder", dictionary: Path | None, needed: bool = False) -> "Meanings":
    from anchorlens.words.meanings import Meanings
    from anchorlens.words.tagging import choose_dictionary

    chosen = choose_dictionary(dictionary, system.language, needed)
    return Meanings(system, lambda usages: cache.vectors(usages, usages[0].word if len(usages) > 20 else None), chosen)


def _sample(word: str, collection: "Collection", limit: int) -> tuple["Concordance", "NamedUsages"]:
    """A word's usages, each with its file and its row's other cells."""
    from anchorlens.datasets.collection import FOLDER
    from anchorlens.datasets.text_tables import Passage
    from anchorlens.words.embedding import NamedUsages
    from anchorlens.words.senses import check_occurs

    found = _search(collection, [word], limit)[word]
    check_occurs(word, found.usages)
    note(f"“{word}” occurs {found.forms.total():,} times, and {len(found.hits):,} are used.")
    fields = [{name: cell for name, cell in hit.fields.items() if name != FOLDER} for hit in found.hits]
    return found, NamedUsages(found.usages, [], passages=[Passage("", None, fields=cells) for cells in fields])


def _search(collection: "Collection", words: Sequence[str], limit: int) -> dict[str, "Concordance"]:
    from anchorlens.datasets.corpus import MAX_PROBLEMS_SHOWN, left_out_notice

    if doubts := collection.survey().doubts:
        note("\n  ".join([f"Rows used with a doubt: {len(doubts):,}.", *doubts[:MAX_PROBLEMS_SHOWN]]))
    with progress_bar("Searching", collection.size, "B") as bar:
        found = collection.search(words, limit, bar.update)
    if left_out := found[words[0]].left_out:
        note(left_out_notice(left_out))
    return found


def senses(
    word: Word,
    corpus: o.Corpus,
    usages: Sample = 500,
    count: Annotated[int | None, o.count("The number of senses, which is otherwise chosen.")] = None,
    space: o.Space = "after",
    dictionary: Dictionary = None,
    format: o.Format = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
) -> None:
    """Find a word's senses in a corpus, and print its usages with their senses as CSV."""
    from anchorlens.datasets.collection import find_collection
    from anchorlens.datasets.corpus import Reading
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.words.senses import check_found
    from anchorlens.words.tables import senses_table, with_own_columns

    system = o.open_system(bundle, guide, recipe, alpha)
    meanings = _meanings(system, CachedEncoder(system.bundle.encoder, device, dtype), dictionary)
    found, named = _sample(
        word, find_collection(corpus, system.language, Reading(format, text_column, encoding)), usages
    )
    check_found(found)
    table = with_own_columns(senses_table(meanings, found.usages, count, space).round(4), named)
    for (sense, name, definition), size in table.groupby(["sense", "name", "definition"]).size().items():
        lacking = " (no definition fits)" if meanings.dictionary and not definition else ""
        note(f"Sense {sense}, {size:,} usages: {name}{lacking}")
    o.emit_csv(list(table.columns), table.itertuples(index=False))


def tag(
    word: Word,
    corpus: o.Corpus,
    usages: Sample = 500,
    space: o.Space = "after",
    dictionary: Dictionary = None,
    format: o.Format = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
) -> None:
    """Give each of a word's usages its likeliest sense in WordNet or a dictionary, and print them as CSV."""
    from anchorlens.datasets.collection import find_collection
    from anchorlens.datasets.corpus import Reading
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.words.tables import tags_table, with_own_columns

    system = o.open_system(bundle, guide, recipe, alpha)
    meanings = _meanings(system, CachedEncoder(system.bundle.encoder, device, dtype), dictionary, needed=True)
    _, named = _sample(word, find_collection(corpus, system.language, Reading(format, text_column, encoding)), usages)
    table = with_own_columns(tags_table(meanings, named, space).round(4), named)
    if table["sense"].isna().all():
        raise AnchorlensError(f"The dictionary has no sense of “{word}”.")
    o.emit_csv(list(table.columns), table.itertuples(index=False))


def change(
    first: Annotated[list[str], Option(help="Files, folders or globs.")],
    second: Annotated[list[str], Option(help="The corpus to compare it with.")],
    words: Annotated[Path | None, Option(help="A file with one word a line. Without it, words are discovered.")] = None,
    usages: Annotated[int, o.count("The most to sample of each word from each corpus.")] = 100,
    max_tokens: Annotated[int, o.count("The most that the model reads to discover words.")] = 360_000,
    independent: Annotated[bool, Option("--independent", help="Each line of a file is a document of its own.")] = False,
    space: o.Space = "after",
    dictionary: Dictionary = None,
    format: o.Format = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
) -> None:
    """Rank words by how much their use differs between two corpora, and print the ranking as CSV."""
    from anchorlens.datasets.collection import find_collection
    from anchorlens.datasets.corpus import Reading
    from anchorlens.datasets.word_lists import read_word_list
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.io.source import Source
    from anchorlens.words.change import RANKING_COLUMNS, Group, ranking_rows, unmeasured_notice
    from anchorlens.words.discovery import discover
    from anchorlens.words.wording import ranking_notice

    listed = read_word_list(Source.at(words.expanduser(), encoding)) if words else []
    system = o.open_system(bundle, guide, recipe, alpha)
    cache = CachedEncoder(system.bundle.encoder, device, dtype)
    meanings = _meanings(system, cache, dictionary)
    reading = Reading(format, text_column, encoding)
    sides = [find_collection(side, system.language, reading, independent) for side in (first, second)]
    shifts: dict[str, float] = {}
    if listed := listed or sides[0].survey().words:  # a table of usages names its own words
        old, new = (_search(side, listed, usages) for side in sides)
        ranking = meanings.ranking({word: (Group.found(old[word]), Group.found(new[word])) for word in listed}, space)
    else:
        ranking, shifts = discover(sides, meanings, cache, space, max_tokens, usages)
    notice = unmeasured_notice(ranking)
    if ranking[0].change is None:
        raise AnchorlensError(notice)
    note(f"{ranking_notice(ranking)} {notice}".strip())
    rows = ranking_rows(ranking)
    if shifts:
        studied = {ranked.word for ranked in ranking}
        rows += [[word, *[None] * (len(RANKING_COLUMNS) - 1)] for word in shifts if word not in studied]
        rows = [[*row, round(shifts[str(row[0])], 3)] for row in rows]
    o.emit_csv([*RANKING_COLUMNS, *["anchor_shift"] * bool(shifts)], rows)


def embed(
    usage: Annotated[str | None, Argument(help="A text with a word in brackets: 'a Broadway [play]'.")] = None,
    model: Annotated[str | None, Option(help="For one usage: a hub name or a folder.")] = None,
    layers: o.Layers = None,
    pretokenized: Annotated[bool, Option("--pretokenized", help="The text is words split at white space.")] = False,
    echo: Annotated[bool, Option("--echo", help="Give the text twice, and take the word's second copy.")] = False,
    template: o.Template = None,
    usages: Annotated[Path | None, Option(help="A table with a text column, or one usage a line.")] = None,
    out: Annotated[Path | None, Option(help="For a file: the NumPy file to write.")] = None,
    space: o.Space | None = None,
    bundle: Annotated[str | None, Option(help="For a file: a shipped name or a folder.")] = None,
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    encoding: o.Encoding = None,
    json: o.Json = False,
) -> None:
    """Print one usage's raw vector under a model, or write the vectors of a file of usages under a bundle."""
    import numpy as np

    from anchorlens.evaluation.wording import CUT_NOTICE
    from anchorlens.io.files import atomic_file
    from anchorlens.io.stored import check_output_file
    from anchorlens.text import usage as marked
    from anchorlens.words.embedding import embed_usages, read_usages

    if (usage is None) == (usages is None):
        raise AnchorlensError("Give either a usage or --usages FILE.")
    if usages:
        _refuse(
            "a file, whose bundle decides that",
            model=model,
            layers=layers,
            pretokenized=pretokenized,
            echo=echo,
            template=template,
        )
        _refuse("a file, which is always embedded in float32", dtype=dtype not in ("auto", "float32"))
        if out is None:
            raise AnchorlensError("Name the file to write, as in --out vectors.npy.")
        check_output_file(out, [usages])
        system = o.open_system(bundle or "roberta-base", guide, recipe, alpha).on(device)
        space = space or "after"
        vectors = embed_usages(system, read_usages(usages, system.language, encoding=encoding), space)
        with atomic_file(out) as scratch, scratch.open("wb") as file:
            np.save(file, vectors)
        count, width = vectors.shape
        written = {"file": str(out), "usages": count, "width": width, "space": space, **o.system_settings(system)}
        return o.emit(json, written, f"Wrote {count:,} vectors ({space}) of width {width:,} to {out}.")

    _refuse("one usage, whose raw vector is printed", bundle=bundle, out=out, space=space, guide=guide)
    if model is None or usage is None:
        raise AnchorlensError("Name the model, as in --model FacebookAI/roberta-base.")
    typed = marked.pretokenized(marked.as_usage(usage)) if pretokenized else marked.as_usage(usage)
    from anchorlens.encoders.encoder import Encoder

    encoder = Encoder(
        model,
        o.layers_of(layers),
        device=device,
        dtype=dtype,
        echo=echo,
        template=template,
        pretokenized=pretokenized,
        report=o.report_download,
    )
    (embedding,) = encoder.encode([typed])
    if embedding.truncated:
        note(CUT_NOTICE)
    vector = embedding.vector.tolist()
    result = {"word": typed.word, "subwords": embedding.subwords, "cut": embedding.truncated, **encoder.spec.to_json()}
    o.emit(json, result | {"vector": vector}, " ".join(f"{value:.7g}" for value in vector))


def _refuse(case: str, **flags: object) -> None:
    for flag, value in flags.items():
        if value:
            raise AnchorlensError(f"--{flag} is not for {case}.")
