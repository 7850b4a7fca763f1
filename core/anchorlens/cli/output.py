"""What commands print: results on standard output, and everything else on standard error."""

import argparse
import json
import sys

from anchorlens.utils import progress


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def report_download(stage: str, share: float) -> None:
    """Show a model's download, which can take minutes, on a terminal."""
    progress.report(stage, share)
    if stage.startswith("Downloading") and sys.stderr.isatty():
        print(f"\r{stage}", end="\n" if share >= 1 else "", file=sys.stderr, flush=True)


def emit(args: argparse.Namespace, result: object, text: str) -> None:
    """Print the result as JSON if that was asked for, and otherwise the text."""
    print(json.dumps(result, allow_nan=False) if args.json else text)
