"""A whole run in its folder: plan, encode, and resume after a stop."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from anchorlens.anchors.checkpoint import RunningSums
from anchorlens.anchors.distributed import ProcessGroup, join_process_group
from anchorlens.anchors.encode import encode_plan
from anchorlens.anchors.plan import Budget, Plan, make_plan
from anchorlens.anchors.run import (
    CHECKPOINT,
    PLAN,
    CorpusInfo,
    Hardware,
    RunManifest,
    RunSettings,
    is_run,
    read_run_manifest,
    write_run_manifest,
)
from anchorlens.encoders.devices import dtype_name
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.spec import Report, no_report
from anchorlens.errors import AnchorlensError
from anchorlens.text.corpus import Corpus
from anchorlens.text.languages import get_language
from anchorlens.utils.files import locked
from anchorlens.utils.outputs import check_outside_stored_folders, visible_entries


def extract(
    corpus: Corpus,
    model: str,
    out: Path,
    settings: RunSettings,
    *,
    layers: Sequence[int] | None = None,
    echo: bool | None = None,
    template: str | None = None,
    device: str = "auto",
    command: str = "",
    show_progress: bool = False,
    report: Report = no_report,
) -> dict[str, int] | None:
    """Make or finish the run in `out`. Returns its totals, or None in any process but the main one."""
    with join_process_group(device) as group, ExitStack() as held:
        group.run_on_main(lambda: _claim(out, held))
        if echo is None and is_run(out):
            echo = read_run_manifest(out).encoder.echo
        encoder = Encoder(
            model, layers, device=str(group.device), dtype=settings.dtype, echo=echo, template=template, report=report
        )
        tokens_resumed = _plan_and_encode(corpus, encoder, out, settings, command, group, show_progress)
        if not group.is_main:
            return None
        totals = read_run_manifest(out).totals
        assert totals is not None
        return {
            "words": totals.words,
            "contexts": totals.contexts,
            "tokens": totals.tokens,
            "tokens_resumed": tokens_resumed,
        }


def extract_with(encoder: Encoder, corpus: Corpus, out: Path, settings: RunSettings, command: str) -> None:
    """As `extract`, in one process that has its encoder loaded already."""
    with ExitStack() as held:
        _claim(out, held)
        _plan_and_encode(corpus, encoder, out, settings, command, ProcessGroup(encoder.device), show_progress=True)


def _plan_and_encode(
    corpus: Corpus,
    encoder: Encoder,
    out: Path,
    settings: RunSettings,
    command: str,
    group: ProcessGroup,
    show_progress: bool,
) -> int:
    """Returns the tokens that were done already."""
    manifest = group.run_on_main(lambda: _begin(out, corpus, encoder, settings, command, show_progress))
    if manifest.totals:
        return manifest.totals.tokens
    return _encode(out, manifest, encoder, group, show_progress)


def _claim(out: Path, held: ExitStack) -> None:
    """Lock the folder, refusing one that holds other things."""
    check_outside_stored_folders(out)
    if is_run(out):
        read_run_manifest(out)  # it refuses another program's run.json
    elif visible_entries(out):
        raise AnchorlensError(f"{out} exists and is not an anchor run. Choose a new or empty folder.")
    held.enter_context(locked(out))


def _begin(
    out: Path, corpus: Corpus, encoder: Encoder, settings: RunSettings, command: str, show_progress: bool
) -> RunManifest:
    """The manifest of the run in `out`, which is planned first if it is new."""
    manifest = RunManifest(
        encoder=encoder.spec,
        corpus=CorpusInfo(corpus.digest(), len(corpus.files), corpus.size),
        settings=settings,
        computed=Hardware(encoder.device.type, dtype_name(encoder.dtype)),
        command=command,
        language=corpus.language.code,
    )
    if is_run(out):
        stored = read_run_manifest(out)
        _check_same_run(out, stored, manifest)
        if stored.totals or (out / PLAN).exists():
            return stored
        (out / CHECKPOINT).unlink(missing_ok=True)  # it counts the usages of a plan that is lost
    budget = Budget(settings.max_tokens, encoder.cost) if settings.max_tokens else None
    plan = make_plan(corpus, settings.words, settings.contexts, budget, out, show_progress)
    write_run_manifest(out, manifest)
    plan.save(out / PLAN)
    return manifest


def _check_same_run(out: Path, stored: RunManifest, wanted: RunManifest) -> None:
    old = stored.encoder.to_json() | asdict(stored.settings)
    new = wanted.encoder.to_json() | asdict(wanted.settings)
    changes = []
    for name in old | new:
        if old.get(name) != new.get(name):
            changes.append(f"{name} was {old.get(name)} and is now {new.get(name)}")
    if stored.language != wanted.language:
        changes.append(f"the language was {stored.language} and is now {wanted.language}")
    elif stored.corpus.digest != wanted.corpus.digest:
        changes.append("the corpus has changed")
    if changes:
        raise AnchorlensError(
            f"{out} holds a different run: {'; '.join(changes)}. "
            "Give the same corpus and settings to resume it, or choose another folder."
        )


def _encode(out: Path, manifest: RunManifest, encoder: Encoder, group: ProcessGroup, show_progress: bool) -> int:
    """Encode what is left of the plan, and save the anchors. Returns the tokens that were done already."""
    if not is_run(out):
        raise AnchorlensError(f"Process {group.rank} cannot see {out}. All machines must share that folder.")
    plan = Plan.load(out / PLAN, get_language(manifest.language))
    sums = RunningSums.empty(plan, encoder.width, group.device)
    if group.run_on_main((out / CHECKPOINT).exists):
        sums.restore(out / CHECKPOINT, group)
    tokens_resumed = sums.tokens
    encode_plan(plan, encoder, sums, group, lambda: sums.save(out / CHECKPOINT), show_progress)

    def finish() -> None:
        sums.finish(plan, manifest).save(out)
        (out / CHECKPOINT).unlink(missing_ok=True)
        (out / PLAN).unlink()

    group.run_on_main(finish)
    return tokens_resumed
