"""A whole run in its folder: plan, encode, and resume after a stop."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import to_builtins

from anchorlens.anchors.checkpoint import RunningSums
from anchorlens.anchors.distributed import join_process_group
from anchorlens.anchors.encode import encode_plan
from anchorlens.anchors.plan import Budget, Plan, make_plan
from anchorlens.anchors.run import (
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
from anchorlens.encoders.loading import Report
from anchorlens.errors import AnchorlensError
from anchorlens.text.corpus import Corpus
from anchorlens.utils.files import PARTIAL, writing

PLAN = "plan.safetensors"
CHECKPOINT = "checkpoint.safetensors"
LOCK = ".lock"


def extract(
    corpus: Corpus,
    model: str,
    out: Path,
    settings: RunSettings,
    *,
    layers: Sequence[int] | None = None,
    device: str = "auto",
    command: str = "",
    show_progress: bool = False,
    report: Report = lambda stage, share: None,
) -> dict[str, int] | None:
    """Make or finish the run in `out`. Returns its totals, or None in a process that does not lead."""
    with join_process_group(device) as team, ExitStack() as held:
        team.from_leader(lambda: _claim(out, held))
        encoder = Encoder(model, layers, device=str(team.device), dtype=settings.dtype, report=report)

        def begin() -> RunManifest:
            corpus_info = CorpusInfo(corpus.digest(), len(corpus.files), corpus.size)
            hardware = Hardware(team.device.type, dtype_name(encoder.dtype))
            wanted = RunManifest(encoder.spec, corpus_info, settings, hardware, command)
            if is_run(out):
                return _unchanged(out, read_run_manifest(out), wanted)
            budget = Budget(settings.max_tokens, encoder.tokens.cost) if settings.max_tokens else None
            make_plan(corpus, settings.words, settings.contexts, budget, out, show_progress).save(out / PLAN)
            write_run_manifest(out, wanted)
            return wanted

        provenance = team.from_leader(begin)
        if provenance.totals:
            resumed = provenance.totals.tokens
        else:
            if not is_run(out):
                raise AnchorlensError(f"Process {team.rank} cannot see {out}. All machines must share that folder.")
            plan = Plan.load(out / PLAN)
            tally = RunningSums.empty(plan, encoder.width, team.device)
            if team.from_leader((out / CHECKPOINT).exists):
                tally.restore(out / CHECKPOINT, team)
            resumed = tally.tokens
            encode_plan(plan, encoder, tally, team, lambda: tally.save(out / CHECKPOINT), show_progress)
            team.from_leader(lambda: tally.finish(plan, provenance).save(out))
        if not team.leads:
            return None
        for name in (CHECKPOINT, PLAN):
            (out / name).unlink(missing_ok=True)
        return to_builtins(read_run_manifest(out).totals) | {"tokens_resumed": resumed}


def _claim(out: Path, held: ExitStack) -> None:
    """Lock the folder, refusing one that holds other things, and clear what a killed write left."""
    if out.exists() and not is_run(out):
        ours = out.is_dir() and all(p.name == PLAN or p.name.startswith(".") for p in out.iterdir())
        if not ours:
            raise AnchorlensError(f"{out} exists and is not an anchor run. Choose a new or empty folder.")
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(out / LOCK, timeout=0))
        except Timeout as error:
            raise AnchorlensError(f"Another process is working on {out}.") from error
        # safetensors writes through a scratch file of its own.
        for leftover in (*out.glob(f".*{PARTIAL}"), *out.glob(".tmp??????")):
            leftover.unlink()


def _unchanged(out: Path, manifest: RunManifest, asked: RunManifest) -> RunManifest:
    stored = json.loads(json.dumps(to_builtins(manifest)))
    wanted = json.loads(json.dumps(to_builtins(asked)))
    changes = [
        f"{name} was {stored[part].get(name)} and is now {value}"
        for part in ("encoder", "settings")
        for name, value in wanted[part].items()
        if stored[part].get(name) != value
    ]
    if stored["corpus"]["digest"] != wanted["corpus"]["digest"]:
        changes.append("the corpus has changed")
    if changes:
        raise AnchorlensError(
            f"{out} holds a different run: {'; '.join(changes)}. "
            "Give the same corpus and settings to resume it, or choose another folder."
        )
    return manifest
