"""The commands that make runs, bundles and models, and export them."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from typer import Argument, Context, Option

from anchorlens.cli import options as o
from anchorlens.errors import AnchorlensError
from anchorlens.io.progress import note
from anchorlens.teaching.bilm.settings import TrainingSettings

if TYPE_CHECKING:
    from anchorlens.building.request import BuildRequest
    from anchorlens.teaching.figures import ProbeScore

DEFAULTS = TrainingSettings()
Out = Annotated[Path, Option(help="The folder to write.")]
Guides = Annotated[
    list[str],
    Option(
        metavar="NAME=SOURCE",
        help="A vector file, gensim-data name, spaCy pipeline, run, BUNDLE:GUIDE, model, corpus or topics:GUIDE.",
    ),
]
NoMaps = Annotated[bool, Option("--no-maps", help="Skip the UMAP maps.")]
MaxTokens = Annotated[int | None, o.count("The most tokens that the model is given.")]


def build(
    context: Context,
    model: Annotated[str, Argument(help="A hub name or a folder.")],
    out: Out,
    corpus: Annotated[list[str], Option(help="Files, folders or globs. The default is English Wikipedia.")] = [],
    guide: Guides = [],
    language: Annotated[str | None, Option(help="A code such as fr, or en,zh. It is otherwise guessed.")] = None,
    size: Annotated[Literal["quick", "full"], Option(help="Minutes, or ten times that.")] = "quick",
    words: Annotated[int | None, o.count("The most frequent words get anchors.")] = None,
    max_tokens: MaxTokens = None,
    run: Annotated[str | None, Option(help="Where to keep the anchors, in place of the cache.")] = None,
    no_maps: NoMaps = False,
    format: o.Format = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    layers: o.Layers = None,
    echo: o.Echo = None,
    template: o.Template = None,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    json: o.Json = False,
) -> None:
    """Build a bundle from a model's name. The same command resumes a stopped build."""
    from anchorlens.building.request import BuildRequest
    from anchorlens.datasets.corpus import Reading

    request = BuildRequest(
        str(out),
        model,
        corpus=tuple(corpus),
        reading=Reading(format, text_column, encoding),
        language=language,
        size=size,
        words=words,
        max_tokens=max_tokens,
        layers=o.layers_of(layers),
        echo=echo,
        template=template,
        run=run,
        guides=o.parse_guides(guide),
        maps=not no_maps,
        device=device,
        dtype=dtype,
        command=context.obj,
    )
    _run_build(request, json)


def fit(
    context: Context,
    anchors: Annotated[str, Argument(help="A finished anchor run, or a bundle whose kept anchors are used.")],
    guide: Guides,
    out: Out,
    terms: Annotated[list[str], Option(metavar="NAME=TEXT", help="A guide's credit and licence.")] = [],
    keep: Annotated[int, o.count("Anchors to keep for maps and neighbours.")] = 10_000,
    recipe: Annotated[Literal["paper", "standardised", "blended"] | None, Option(help="What it opens with.")] = None,
    no_maps: NoMaps = False,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    json: o.Json = False,
) -> None:
    """Fit a run's anchors to guides, and write a bundle."""
    from anchorlens.building.request import BuildRequest

    request = BuildRequest(
        str(out),
        anchors=anchors,
        guides=o.parse_guides(guide),
        terms=o.parse_named(terms, "--terms"),
        recipe=recipe,
        keep=keep,
        maps=not no_maps,
        device=device,
        dtype=dtype,
        command=context.obj,
    )
    _run_build(request, json)


def _run_build(request: "BuildRequest", json: bool) -> None:
    from anchorlens.building import pipeline

    manifest = pipeline.build(request, o.report_download).manifest
    shared = {name: info.shared for name, info in manifest.guides.items()}
    result = {"bundle": request.out, "words": manifest.totals.words, "kept": manifest.kept, "shared": shared}
    o.emit(json, result, f"Wrote {request.out}. Open it with: anchorlens app --bundle {request.out}")


def anchors(
    context: Context,
    corpus: o.Corpus,
    model: Annotated[str, Option(help="A hub name or a folder.")] = "",
    out: Annotated[Path | None, Option(help="The run's folder.")] = None,
    preview: Annotated[bool, Option("--preview", help="Show how the corpus is read, and stop.")] = False,
    words: Annotated[int, o.count("The most frequent words get anchors.")] = 200_000,
    contexts: Annotated[int, o.count("The most usages of a word.")] = 100,
    max_tokens: MaxTokens = None,
    language: o.Language = "en",
    format: o.Format = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    layers: o.Layers = None,
    echo: o.Echo = None,
    template: o.Template = None,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    json: o.Json = False,
) -> None:
    """Average each word's vectors over a corpus. The same command resumes a stopped run."""
    began = time.monotonic()
    from anchorlens.anchors.run import RunSettings, is_run
    from anchorlens.datasets.corpora import open_corpus
    from anchorlens.datasets.corpus import Reading
    from anchorlens.text.languages import get_language

    if not preview and not (model and out):
        raise AnchorlensError("Give both --model and --out, or --preview to see how the corpus is read.")
    skip = out if out and is_run(out) else None
    opened = open_corpus(corpus, Reading(format, text_column, encoding), get_language(language), skip)
    if os.environ.get("RANK", "0") == "0":  # under torchrun, one process speaks for all
        description = opened.describe()
        note("\n".join([*description, "If that is wrong, give --format, --text-column or --encoding."]))
        if preview and json:
            o.emit(json, {"description": description}, "")
    if preview or not out:
        return
    from anchorlens.anchors.extract import extract

    totals = extract(
        opened,
        model,
        out,
        RunSettings(words, contexts, max_tokens, dtype),
        layers=o.layers_of(layers),
        echo=echo,
        template=template,
        device=device,
        command=context.obj,
        show_progress=True,
        report=o.report_download,
    )
    if totals is not None:
        seconds = time.monotonic() - began
        text = "{words:,} anchors from {contexts:,} contexts and {tokens:,} tokens".format(**totals)
        resumed = f" ({totals['tokens_resumed']:,} tokens were done already)" if totals["tokens_resumed"] else ""
        o.emit(
            json,
            {**totals, "seconds": round(seconds, 2)},
            f"{text} in {seconds:,.0f} s{resumed}. Next: anchorlens fit {out} ...",
        )


def export(
    source: Annotated[str, Argument(help="A run or a bundle.")],
    out: Annotated[
        Path | None, Option(help="The anchors as word2vec text or Projector .tsv, or the whole bundle as a .zip.")
    ] = None,
    transform: Annotated[Path | None, Option(help="The transform, for anchorlens.load_transform.")] = None,
    space: Annotated[o.Space | None, Option(help="The default is after for a bundle, and raw for a run.")] = None,
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    json: o.Json = False,
) -> None:
    """Pack a bundle, or write its anchors for gensim or the TensorBoard Projector, or its transform."""
    from anchorlens.anchors.run import is_run
    from anchorlens.bundle.archive import write_archive
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.lens import Lens
    from anchorlens.words.export import anchors_in, write_anchors

    if out and not transform and out.suffix.lower() == ".zip":
        write_archive(open_bundle(source).folder, out)
        return o.emit(json, {"files": [str(out)]}, f"Wrote {out}. Open it with: anchorlens app --bundle {out}")
    if out and not transform:
        found = anchors_in(source, space, guide and guide.lower(), recipe, alpha)
        files = [str(path) for path in write_anchors(out, found)]
        words, width = found.vectors.shape
        result = {"files": files, "space": found.space, "words": words, "width": width}
        return o.emit(json, result, f"Wrote {words:,} anchors ({found.space}) to {' and '.join(files)}.")
    if out or not transform:
        raise AnchorlensError("Give either --out or --transform.")
    if is_run(Path(source)):
        raise AnchorlensError(f"{source} is a run, which has no transform yet. Fit it, and export the bundle.")
    if space:
        raise AnchorlensError("--space is for anchors. A saved transform gives both before and after.")
    system = o.open_system(source, guide, recipe, alpha)
    saved = Lens(system).transform
    saved.save(transform)
    encoder = system.bundle.encoder
    text = f"Wrote {transform}. It takes vectors from {encoder.model}, {encoder.layer_names}."
    o.emit(json, {"files": [str(transform)], "alpha": saved.alpha, **saved.origin}, text)


def train_bilm(
    corpus: o.Corpus,
    out: Out,
    width: Annotated[int, o.count("Numbers in each direction's state.")] = DEFAULTS.width,
    cells: Annotated[int, o.count("Cells in each LSTM.")] = DEFAULTS.cells,
    vocabulary: Annotated[int, o.count("Commonest words that can be predicted.")] = DEFAULTS.vocabulary,
    epochs: Annotated[int, o.count("Passes over the corpus.")] = DEFAULTS.epochs,
    batch_words: Annotated[int, o.count("Words in each process's batch.")] = DEFAULTS.batch_words,
    max_tokens: Annotated[int | None, o.count("The most words and punctuation marks to read.")] = None,
    learning_rate: float = DEFAULTS.learning_rate,
    half: Annotated[bool, Option("--half", help="Store the weights in 16 bits.")] = False,
    language: o.Language = "en",
    format: o.Format = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    json: o.Json = False,
) -> None:
    """Train an ELMo language model on a corpus. The same command resumes a stopped run."""
    if vocabulary < 4:
        raise AnchorlensError("--vocabulary must be 4 or more, since it includes three markers.")
    if not 0 < learning_rate <= 1:
        raise AnchorlensError(f"--learning-rate must be above 0 and at most 1; it was {learning_rate}.")
    if dtype == "float16":
        raise AnchorlensError("Training runs in float32 or bfloat16. To store the weights in 16 bits, give --half.")
    from anchorlens.anchors.distributed import join_process_group
    from anchorlens.datasets.corpora import open_corpus
    from anchorlens.datasets.corpus import Reading
    from anchorlens.teaching.bilm import run
    from anchorlens.text.languages import get_language

    settings = TrainingSettings(width, cells, vocabulary, epochs, max_tokens, batch_words, learning_rate, dtype)
    opened = open_corpus(corpus, Reading(format, text_column, encoding), get_language(language), out)
    with join_process_group(device) as group:
        record = run.train_bilm(
            opened, out, settings, group.device, "float16" if half else "float32", show_progress=True
        )
    if record is not None:
        text = (
            f"Trained on {record.words:,} words. Held-out perplexity: {record.forward:.1f} forward and "
            f"{record.backward:.1f} backward. Next: anchorlens build {out} --out BUNDLE"
        )
        o.emit(json, msgspec.to_builtins(record), text)


def probe(
    task: Literal["questions", "entailment", "roles", "coreference", "entities", "sentiment"],
    features: Annotated[
        Literal["mix", "static", "before", "after"], Option(help="What joins the static vectors.")
    ] = "mix",
    static: Annotated[str | None, Option(help="Static vectors to use in place of the guide's.")] = None,
    labels: Annotated[int | None, o.count("Train on only so many examples.")] = None,
    shuffle: Annotated[bool, Option("--shuffle", help="The control: deal the training labels at random.")] = False,
    mix_at_output: Annotated[bool, Option("--mix-at-output", help="Also give the head's classifier a mix.")] = False,
    bundle: o.Bundle = "roberta-base",
    guide: o.Guide = None,
    recipe: o.Recipe = None,
    alpha: o.Alpha = 0.5,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    json: o.Json = False,
) -> None:
    """Train a small head for one of ELMo's six tasks on a bundle's frozen vectors."""
    if mix_at_output and features != "mix":
        raise AnchorlensError("--mix-at-output needs --features mix.")
    from anchorlens.guides.reading import read_table
    from anchorlens.teaching.features import TaskEncoder
    from anchorlens.teaching.probe import Probe, majority
    from anchorlens.teaching.task_data import TASKS

    system = o.open_system(bundle, guide, recipe, alpha).on(device)
    note(f"{TASKS[task].title}: {TASKS[task].question} ({TASKS[task].credit})")
    splits = TASKS[task].load()
    encoder = TaskEncoder(splits, system, read_table(static) if static else None, dtype)
    score = Probe(splits, encoder.vectors(features)).run(labels, shuffle, mix_at_output).score
    baseline = majority(splits).value
    result = {"task": task, "features": features, **o.system_settings(system), "test": len(splits.test)}
    o.emit(
        json, result | msgspec.to_builtins(score) | {"majority": baseline}, _describe(score, len(splits.test), baseline)
    )


def _describe(score: "ProbeScore", test: int, baseline: float) -> str:
    accuracy = score.accuracy
    lines = [
        f"Accuracy: {accuracy.value:.1%} (95% interval {accuracy.low:.1%} to {accuracy.high:.1%}) "
        f"on {test:,} examples, after training on {score.labels:,}.",
        f"Always giving the commonest label: {baseline:.1%}.",
        "Dev accuracy by epoch: " + " ".join(f"{value:.1%}" for value in score.by_epoch),
    ]
    if len(score.weights) > 1:
        weights = " ".join(f"{weight:.2f}" for weight in score.weights)
        lines.append(f"Layer weights from 0 up: {weights}. Gamma: {score.gamma:.2f}.")
    return "\n".join(lines)
