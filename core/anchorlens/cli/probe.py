"""The `probe` command."""

import argparse

import msgspec

from anchorlens.analysis.probing.features import FEATURES, TaskEncoder
from anchorlens.analysis.probing.score import ProbeScore
from anchorlens.cli.options import add_bundle_options, add_hardware_options, add_json_option, positive, system_settings
from anchorlens.cli.output import emit, note
from anchorlens.datasets.tasks import TASKS
from anchorlens.errors import AnchorlensError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=TASKS, metavar="TASK", help=", ".join(TASKS))
    add_bundle_options(parser)
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in FEATURES.items())
    parser.add_argument(
        "--features", choices=FEATURES, default="mix", help=f"what joins the static vectors. {meanings} (default: mix)"
    )
    parser.add_argument("--static", metavar="FILE", help="static vectors to use in place of the guide's")
    parser.add_argument("--labels", type=positive, help="train on this many examples (default: all)")
    parser.add_argument("--shuffle", action="store_true", help="the control: deal the training labels at random")
    parser.add_argument("--mix-at-output", action="store_true", help="also give a mix to the head's classifier")
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Train a small head for one of ELMo's six tasks on a bundle's frozen vectors."""
    if args.mix_at_output and args.features != "mix":
        raise AnchorlensError("--mix-at-output needs --features mix.")
    from anchorlens.analysis.probing.probe import Probe, majority
    from anchorlens.analysis.system import System
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.guides.reading import read_table

    system = System(open_bundle(args.bundle), args.guide, args.recipe, args.alpha, args.device)
    task = TASKS[args.task]
    note(f"{task.title}: {task.question} ({task.credit})")
    splits = task.load()
    encoder = TaskEncoder(splits, system, read_table(args.static) if args.static else None, args.dtype)
    score = Probe(splits, encoder.vectors(args.features)).run(args.labels, args.shuffle, args.mix_at_output).score
    baseline = majority(splits)

    result = {"task": task.name, "features": args.features, **system_settings(system), "test": len(splits.test)}
    result |= msgspec.to_builtins(score) | {"majority": baseline.value}
    emit(args, result, _describe(score, len(splits.test), baseline.value))


def _describe(score: ProbeScore, test: int, baseline: float) -> str:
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
