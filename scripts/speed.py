"""Every figure in docs/performance.md, beside its floor or peer.

It needs Linux, Chromium and `anchorlens data wikipedia wic`.
"""

import argparse
import asyncio
import bz2
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import visitors

import anchorlens
from anchorlens.datasets.corpora import open_corpus
from anchorlens.datasets.wic import WIC

MODEL = "FacebookAI/roberta-base"


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def start(checkout: Path, *arguments: object) -> subprocess.Popen[bytes]:
    """Python, with a checkout's library and an empty cache."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "core"), "ANCHORLENS_CACHE": tempfile.mkdtemp(dir=".")}
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, stderr=subprocess.DEVNULL)


def extraction(checkout: Path) -> str:
    start(checkout, "-m", "anchorlens", "bench").wait()
    return ""


def host(checkout: Path) -> str:
    """All that is not the model, at the paper's scale."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    shape = {"num_hidden_layers": 1, "hidden_size": 8, "num_attention_heads": 1, "intermediate_size": 8}
    transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(MODEL, **shape)).save_pretrained("tiny")
    tokenizer.save_pretrained("tiny")

    def unpack_and_tokenize() -> None:
        for path in open_corpus(["wikipedia"]).files:
            tokenizer.backend_tokenizer.encode_batch(bz2.decompress(path.read_bytes()).decode().splitlines())

    floor = timed(unpack_and_tokenize)
    seconds = timed(start(checkout, "-m", "anchorlens", "anchors", "wikipedia", "--model=tiny", "--out=run").wait)
    return f"Anchors with a model 8 wide: {seconds:.0f} s. Unpacking and tokenizing the corpus: {floor:.0f} s"


def memory(checkout: Path) -> str:
    """Of the planning process, which is all that grows with the corpus."""
    plan = (
        "from anchorlens.anchors.plan import make_plan; from anchorlens.datasets.corpora import Corpus, corpus_sources;"
        "make_plan(Corpus(tuple(corpus_sources('wikipedia') * {})), 200_000, 100)"
    )
    peaks = [os.wait4(start(checkout, "-c", plan.format(repeats)).pid, 0)[2].ru_maxrss / 1e6 for repeats in (1, 10)]
    return "Peak memory of planning: {:.2f} GB, and {:.2f} GB at ten times the corpus".format(*peaks)


def search(checkout: Path) -> str:
    first, second = (timed(lambda word=word: anchorlens.find_usages("wikipedia", word)) for word in ("plane", "bank"))
    floor = timed(lambda: sum(1 for _ in open_corpus(["wikipedia"]).paragraphs()))
    return f"Searching the corpus: {first:.1f} s, then {second:.2f} s for another word. Reading it: {floor:.1f} s"


def build(checkout: Path) -> str:
    """Until the bundle can answer, with the model downloaded."""
    began = time.perf_counter()
    process = start(checkout, "-m", "anchorlens", "build", "gpt2", "--out=bundle")
    while not Path("bundle/bundle.json").exists() and process.poll() is None:
        time.sleep(0.1)
    usable = time.perf_counter() - began
    process.wait()
    return f"A build of GPT-2: usable in {usable:.0f} s, and with its maps in {time.perf_counter() - began:.0f} s"


def sweep(checkout: Path) -> str:
    import pandas as pd

    from anchorlens.encoders.encoder import Encoder

    pairs = WIC.load().pairs[:1000]
    frame = pd.DataFrame(
        [(pair.first.marked, pair.second.marked, pair.same) for pair in pairs],
        columns=["sentence1", "sentence2", "label"],
    )
    Encoder(MODEL)  # so that neither pays for the imports
    floor = timed(
        lambda: Encoder(MODEL, dtype="float32").encode([one for pair in pairs for one in (pair.first, pair.second)])
    )
    seconds = timed(lambda: anchorlens.sweep(frame, [MODEL], "each"))
    return f"13 layers by 5 methods on 1,000 pairs: {seconds:.1f} s. Encoding them: {floor:.1f} s"


def large_sweep(checkout: Path) -> str:
    """Every word of WiC's sentences is a usage, so that there are many for little encoding."""
    from anchorlens.io.spreadsheet import as_csv
    from anchorlens.text.usage import Usage
    from anchorlens.text.words import word_spans

    texts = sorted({usage.text for usage in WIC.load().usages}, key=lambda text: (-len(text), text))
    usages = [Usage(text, *span).marked for text in texts for span in word_spans(text)][:40_000]
    rows = zip(usages[:20_000], usages[20_000:], [True, False] * 10_000, strict=True)
    Path("pairs.csv").write_text(as_csv(["sentence1", "sentence2", "label"], rows), encoding="utf-8")
    process = start(checkout, "-c", f"import anchorlens; anchorlens.sweep('pairs.csv', ['{MODEL}'], 'each')")
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return f"Peak memory of 13 layers by 5 methods on 20,000 pairs: {used.ru_maxrss / 1e6:.2f} GB"


def typed(checkout: Path) -> str:
    with visitors.serving(checkout) as server:
        return f"A typed pair, from Enter until it is drawn: {np.median(visitors.typed_pair_waits(server, 15)):.2f} s"


def classroom(checkout: Path) -> str:
    with visitors.serving(checkout, "--shared") as server:
        lesson = asyncio.run(visitors.teach(server, visitors=100, seconds=40))
        gigabytes = server.peak_gigabytes()
    wrong = 0
    for (guide, recipe), sentences, cosines in lesson.answers[::10]:
        right = anchorlens.load(guide=guide, recipe=recipe).compare(*sentences)
        wrong += len(cosines) != 3 or not np.allclose(cosines, [right.raw, right.before, right.after], atol=6e-4)
    median, slow = np.percentile(lesson.waits, [50, 95])
    return (
        f"100 visitors: {median:.1f} s, and {slow:.1f} s at the 95th percentile. {len(lesson.errors)} errors, "
        f"{wrong} wrong answers among every tenth, and {gigabytes:.1f} GB"
    )


if __name__ == "__main__":
    functions = (extraction, host, memory, search, build, sweep, large_sweep, typed, classroom)
    parts = {part.__name__: part for part in functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of: {' '.join(parts)}")
    parser.add_argument("--checkout", type=Path, default=visitors.HERE, help="another one, for host, build and the app")
    args = parser.parse_args()
    chosen = args.checkout.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["ANCHORLENS_CACHE"] = folder
        for name in args.parts or parts:
            print(parts[name](chosen), flush=True)
