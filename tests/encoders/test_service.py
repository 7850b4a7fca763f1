import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_usages
from anchorlens.encoders.queue import MAX_INTERRUPTIONS, RequestQueue, small_batches
from anchorlens.encoders.service import ModelService

USAGES = [labelled.usage for labelled in starter_usages()]


def test_typed_pairs_share_a_pass_before_a_file_and_one_error_stays_with_its_caller():
    queue, passes, free = RequestQueue(), [], threading.Event()

    def encode(words):
        passes.append(words)
        free.wait()
        return [1 / len(word) for word in words]

    with ThreadPoolExecutor(5) as pool:
        pool.submit(queue.submit, encode, ["first"])
        results = []
        for words, background in ((["file"], True), (["a", "bb"], False), ([""], False), (["cccc"], False)):
            while not passes or len(queue._waiting) < len(results):
                time.sleep(0.001)
            results.append(pool.submit(queue.submit, encode, words, background))
        while len(queue._waiting) < len(results):
            time.sleep(0.001)
        free.set()
    assert (passes[1], passes[-1]) == (["a", "bb", "", "cccc"], ["file"])
    assert (results[1].result(), results[3].result()) == ([1, 0.5], [0.25])
    with pytest.raises(ZeroDivisionError):
        results[2].result()


def test_small_batches_are_bounded_and_leave_nothing_out():
    parts = list(small_batches(USAGES, 300))
    assert max(sum(map(len, {usage.text for usage in part})) for part in parts) <= 300
    assert sorted(usage.key for part in parts for usage in part) == sorted(usage.key for usage in USAGES)


def test_many_visitors_each_get_their_own_vectors(tiny_bundle):
    model = ModelService(open_bundle(tiny_bundle).encoder)
    model.start()
    asked = [USAGES[n::20] for n in range(20)]
    with ThreadPoolExecutor(20) as pool:
        found = list(pool.map(model.encode, asked))
    for usages, embeddings in zip(asked, found, strict=True):
        alone = model.encoder().encode(usages)
        np.testing.assert_allclose([r.vector for r in embeddings], [r.vector for r in alone], atol=1e-4)


def test_a_files_pass_is_broken_off_for_a_typed_pair_and_still_ends(tiny_bundle):
    model = ModelService(open_bundle(tiny_bundle).encoder)
    model.start()
    encoder, pair, file = model.encoder(), USAGES[:2], USAGES[2:7]
    expected = [embedding.vector for embedding in encoder.encode(file)]
    first_layer, *_, last_layer = encoder.model.module.encoder.layer
    finished, typed = [], []

    with ThreadPoolExecutor(MAX_INTERRUPTIONS + 1) as pool:

        def type_during_the_file(_layer, _inputs, _output):
            if model._queue._running.background:
                typed.append(pool.submit(model.encode_uncached, pair))
                while not model._queue._waiting:
                    time.sleep(0.001)

        first_layer.register_forward_hook(type_during_the_file)
        last_layer.register_forward_hook(lambda *_: finished.append(model._queue._running.background))
        found = model.encode_uncached(file, background=True)
    assert finished == [False] * MAX_INTERRUPTIONS + [True, False]
    assert [len(result.result()) for result in typed] == [2] * (MAX_INTERRUPTIONS + 1)
    np.testing.assert_allclose([embedding.vector for embedding in found], expected, atol=1e-5)
