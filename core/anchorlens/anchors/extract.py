"""A whole run in its folder: plan, encode, and resume after a stop."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from anchorlens.anchors.distributed import ProcessGroup, join_process_group
from anchorlens.anchors.encode import encode_plan
from anchorlens.anchors.plan import Budget, Plan, make_plan
from anchorlens.anchors.run import (
    CHECKPOINT,
    PLAN,
    AnchorRun,
    CorpusInfo,
    CorpusLocation,
    Hardware,
    RunManifest,
    RunSettings,
    is_run,
    read_run_manifest,
    remove_work_files,
    write_run_manifest,
)
from anchorlens.anchors.sums import RunningSums
from anchorlens.datasets.corpus import Corpus
from anchorlens.encoders.devices import dtype_name
from anchorlens.encoders.encoder import Encoder
from anchorlens.encoders.hub import full_name
from anchorlens.encoders.spec import Report, no_report
from anchorlens.errors import AnchorlensError
from anchorlens.io.files import locked, visible_entries
from anchorlens.io.stored import check_outside_stored_folders

CheckWords = Callable[[Sequence[str]], None]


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
        options = encoder_options(out, model, echo)
        encoder = Encoder(
            model, layers, device=str(group.device), dtype=settings.dtype, template=template, report=report, **options
        )
        tokens_resumed = _Extraction(corpus, encoder, out, settings, command, group, show_progress).run()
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


def extract_with(
    encoder: Encoder, corpus: Corpus, out: Path, settings: RunSettings, command: str, check_words: CheckWords
) -> None:
    """As `extract`, in one process that has its encoder loaded. `check_words` may refuse the planned anchors' words."""
    with ExitStack() as held:
        _claim(out, held)
        _Extraction(corpus, encoder, out, settings, command, ProcessGroup(encoder.device), True, check_words).run()


def encoder_options(out: Path | None, model: str, echo: bool | None) -> dict[str, Any]:
    """A run that was begun keeps its revision, prompt and echo, whatever a new one would get."""
    if out is None or not is_run(out):
        return {"echo": echo}
    stored = read_run_manifest(out).encoder
    options: dict[str, Any] = {"echo": stored.echo if echo is None else echo}
    if stored.model in (full_name(model), str(Path(model).expanduser().resolve())):
        options |= {"revision": stored.revision, "prompt": stored.prompt}
    return options


@dataclass(frozen=True)
class _Extraction:
    corpus: Corpus
    encoder: Encoder
    out: Path
    settings: RunSettings
    command: str
    group: ProcessGroup
    show_progress: bool
    check_words: CheckWords | None = None

    def run(self) -> int:
        """Returns the tokens that were done already."""
        manifest = self.group.run_on_main(self._begin)
        if manifest.totals:
            remove_work_files(self.out)
            return manifest.totals.tokens
        if not is_run(self.out):
            raise AnchorlensError(f"Process {self.group.rank} cannot see {self.out}. All machines must share it.")
        checkpoint = self.out / CHECKPOINT
        plan = Plan.load(self.out / PLAN, self.corpus.language)
        sums = RunningSums.empty(plan, self.encoder.width, self.group.device)
        if self.group.run_on_main(checkpoint.exists):
            sums.restore(checkpoint, self.group)
        tokens_resumed = sums.tokens
        encode_plan(plan, self.encoder, sums, self.group, checkpoint, self.show_progress)
        self.group.run_on_main(lambda: self._save(sums.finish(plan, manifest)))
        return tokens_resumed

    def _begin(self) -> RunManifest:
        """The run's manifest. A new run is planned first."""
        manifest = RunManifest(
            encoder=self.encoder.spec,
            corpus=CorpusInfo(self.corpus.digest(), len(self.corpus.files), self.corpus.size),
            settings=self.settings,
            computed=Hardware(self.encoder.device.type, dtype_name(self.encoder.dtype)),
            command=self.command,
            language=self.corpus.language.code,
        )
        if is_run(self.out):
            stored = read_run_manifest(self.out)
            _check_same_run(self.out, stored, manifest)
            if stored.totals or (self.out / PLAN).exists():
                return stored
            (self.out / CHECKPOINT).unlink(missing_ok=True)  # it counts the usages of a plan that is lost
        plan = self._plan()
        write_run_manifest(self.out, manifest)
        plan.save(self.out / PLAN)
        return manifest

    def _plan(self) -> Plan:
        settings = self.settings
        budget = Budget(settings.max_tokens, self.encoder.cost) if settings.max_tokens else None
        plan = make_plan(self.corpus, settings.words, settings.contexts, budget, self.out, self.show_progress)
        if self.check_words:
            self.check_words([plan.vocabulary.words[row] for row in np.unique(plan.word)])
        return plan

    def _save(self, run: AnchorRun) -> None:
        files = [str(path.resolve()) for path in self.corpus.files]
        replace(run, corpus=CorpusLocation(files, *astuple(self.corpus.reading))).save(self.out)
        remove_work_files(self.out)


def _claim(out: Path, held: ExitStack) -> None:
    """Lock the folder, refusing one that holds other things."""
    check_outside_stored_folders(out)
    if is_run(out):
        read_run_manifest(out)  # it refuses another program's run.json
    elif visible_entries(out):
        raise AnchorlensError(f"{out} exists and is not an anchor run. Choose a new or empty folder.")
    held.enter_context(locked(out))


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
