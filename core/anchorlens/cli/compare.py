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
    from anchorlens.analysis.wording import label, no_threshold_notice, threshold_source
    from anchorlens.lens import Lens

    system = open_system(args)
    comparison = Lens(system).compare(args.first, args.second)
    cosines = {"raw": comparison.raw, "before": comparison.before, "after": comparison.after}
    judged = comparison.thresholds["after"] is not None

    lines = [" / ".join(comparison.words)]
    for space, cosine in cosines.items():
        line = f"{space:6} {cosine:6.3f}"
        if judged:
            line += f"  {label(bool(comparison.same[space])):9}  (threshold {comparison.thresholds[space]:.2f})"
        lines.append(line)
    if judged:
        lines.append(f"Thresholds are fitted on {threshold_source(system.bundle)}.")
    else:
        lines.append(no_threshold_notice(system.bundle, system.alpha))
    result = {
        **cosines,
        "words": comparison.words,
        "thresholds": comparison.thresholds if judged else None,
        "thresholds_from": system.bundle.reference if judged else None,
        **system_settings(system),
    }
    emit(args, result, "\n".join(lines))
