"""The stage that probes the six tasks. Each trained head's result is kept in build/, so a stopped stage resumes."""

from functools import cached_property

import msgspec

from anchorlens.bundle.reading import open_bundle
from anchorlens.encoders.spec import SMALL_ELMO
from anchorlens.evaluation.system import System
from anchorlens.io.stored import read_arrays, write_arrays
from anchorlens.present.results import BASE
from anchorlens.statistics import Estimate
from anchorlens.teaching.features import TaskEncoder
from anchorlens.teaching.figures import TASKS_FILE, Cell, OutputMix, ProbeScore, TaskFigures, TaskResult
from anchorlens.teaching.probe import Probe, ProbeResult, estimate, majority
from anchorlens.teaching.task_data import TASKS
from experiments.bundles import BUILD, whole_guide

# Each column's bundle and features, as `anchorlens probe` takes them.
COLUMNS = {
    "static": (BASE, "static"),
    "bilm": (SMALL_ELMO, "mix"),
    "roberta": (BASE, "mix"),
    "before": (BASE, "before"),
    "after": (BASE, "after"),
}
FEWER_LABELS = (100, 400)
OUTPUT_MIX_TASK = "entailment"  # one of the two where the ELMo paper found that it helped


class Heads:
    """The heads of one task over one kind of vectors."""

    def __init__(self, task: str, bundle: str, features: str, whole_static: bool = False) -> None:
        self.splits = TASKS[task].load()
        self._features = features
        system = System(open_bundle(bundle))
        static = whole_guide(system.guide) if whole_static else None
        self.encoder = TaskEncoder(self.splits, system, static)
        self._name = f"{task} {system.bundle.encoder.revision} {features} {whole_static}"

    @cached_property
    def _probe(self) -> Probe:
        return Probe(self.splits, self.encoder.vectors(self._features))

    def run(self, labels: int | None = None, shuffled: bool = False, mix_at_output: bool = False) -> ProbeResult:
        path = BUILD / "heads" / f"{self._name} {labels} {shuffled} {mix_at_output}.safetensors"
        if not path.exists():
            result = self._probe.run(labels, shuffled, mix_at_output)
            write_arrays(path, {"correct": result.correct}, msgspec.to_builtins(result.score))
        arrays, score = read_arrays(path)
        return ProbeResult(msgspec.convert(score, ProbeScore), arrays["correct"])

    def gain(self, result: ProbeResult, baseline: ProbeResult) -> Estimate:
        return estimate(result.correct - baseline.correct, self.splits.test)

    def cell(self, static: ProbeResult) -> Cell:
        result = self.run()
        scores = [self.run(labels).score for labels in FEWER_LABELS] + [result.score]
        by_labels = [(score.labels, score.accuracy.value) for score in scores]
        return Cell(result.score, self.gain(result, static), self.run(shuffled=True).score.accuracy.value, by_labels)

    def output_mix(self) -> OutputMix:
        result = self.run(mix_at_output=True)
        return OutputMix(result.score.accuracy.value, self.gain(result, self.run()))


def probe_task(task: str) -> TaskResult:
    heads = {column: Heads(task, bundle, features) for column, (bundle, features) in COLUMNS.items()}
    static = heads["static"]
    output_mix = {}
    if task == OUTPUT_MIX_TASK:
        output_mix = {column: heads[column].output_mix() for column in ("bilm", "roberta")}
    return TaskResult(
        train=len(static.splits.train),
        test=len(static.splits.test),
        coverage=static.encoder.coverage(),
        majority=majority(static.splits).value,
        larger_static=Heads(task, BASE, "static", whole_static=True).run().score.accuracy.value,
        cells={column: heads[column].cell(static.run()) for column in COLUMNS},
        transform_gain=static.gain(heads["after"].run(), heads["before"].run()),
        output_mix=output_mix,
    )


def write_tasks() -> None:
    TASKS_FILE.write(TaskFigures({task: probe_task(task) for task in TASKS}))
