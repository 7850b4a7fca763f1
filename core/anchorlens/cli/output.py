"""What commands print: results on standard output, and everything else on standard error."""

import argparse
import json
import os
import sys

from anchorlens.errors import AnchorlensError
from anchorlens.utils import progress
from anchorlens.utils.progress import note as note


def report_download(stage: str, share: float) -> None:
    """Show a model's download, which can take minutes, on a terminal."""
    progress.report(stage, share)
    if stage.startswith("Downloading") and sys.stderr.isatty():
        print(f"\r{stage}", end="\n" if share >= 1 else "", file=sys.stderr, flush=True)


def emit(args: argparse.Namespace, result: object, text: str) -> None:
    """Print the result as JSON if that was asked for, and otherwise the text."""
    if args.json:
        text = json.dumps(result, allow_nan=False)
    write_output(f"{text}\n".encode(sys.stdout.encoding, "backslashreplace"))


def write_output(data: bytes) -> None:
    """Write all of the bytes to standard output, or fail. An unbuffered stream may take only some at a time."""
    remaining = memoryview(data)
    try:
        while remaining:
            written = sys.stdout.buffer.write(remaining)
            remaining = remaining[written:]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        discard_output()  # the reader, such as head, has had enough
    except OSError as error:
        discard_output()
        raise AnchorlensError(f"Could not write the whole result: {error.strerror}.") from error


def discard_output() -> None:
    """Python flushes standard output again as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
