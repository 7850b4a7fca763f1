"""The `compare` command."""

import argparse

from anchorlens.cli.options import add_bundle_options, add_json_option, open_system, system_settings
from anchorlens.cli.output import emit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="a sentence, such as 'The [play] opens tonight.'")
    parser.add_argument("second", metavar="B")
    add_bundle_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Print the cosine of two usages: raw, before and after the transform."""
    from anchorlens.analysis.wording import REFERENCES, verdict
    from anchorlens.bundle.scores import SPACES
    from anchorlens.lens import Lens

    system = open_system(args)
    comparison, scores = Lens(system).compare(args.first, args.second), system.scores()
    cosines = {space: getattr(comparison, space) for space in SPACES}
    thresholds = {space: scores[space].threshold for space in SPACES} if scores else {}
    lines = [" / ".join(comparison.words)]
    for space, cosine in cosines.items():
        judged = f"  {verdict(cosine, thresholds[space]):9}  (threshold {thresholds[space]:.2f})" if scores else ""
        lines.append(f"{space:6} {cosine:6.3f}{judged}")
    if scores:
        lines.append(f"Thresholds are fitted on {REFERENCES[system.bundle.reference]}.")
    result = cosines | {"words": comparison.words, "thresholds": thresholds or None}
    emit(
        args,
        result | {"thresholds_from": system.bundle.reference if scores else None, **system_settings(system)},
        "\n".join(lines),
    )
