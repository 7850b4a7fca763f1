"""Rebuild the shipped bundles, the pages' shipped figures, and the docs' tables. `make results` runs every stage.

Name stages to run only those, and `STAGE:NAME` for one model. A second call resumes.
"""

import sys
from collections.abc import Callable, Collection

from anchorlens.present.results import BASE, PAPER_ENCODERS
from experiments import beyond, bilm, bundles, controls, docs, dwug, probes, study, tagging, tasks

# Each stage, and the models that it runs once for.
STAGES: dict[str, tuple[Callable[..., None], Collection[str]]] = {
    "downloads": (bundles.download, ()),
    "bilm": (bilm.train, ()),
    "bundle": (bundles.write_bundle, bundles.BUNDLES),
    "scores": (bundles.score, bundles.BUNDLES),
    "controls": (controls.write_controls, (*PAPER_ENCODERS, BASE)),
    "newer": (beyond.score_model, beyond.MODELS),
    "echo": (beyond.score_echo, ()),
    "languages": (beyond.score_languages, ()),
    "slider": (beyond.score_slider, ()),
    "sweep": (beyond.write_sweep, ()),
    "study": (study.write_results, ()),
    "probes": (probes.write_probes, ()),
    "bilm-figures": (bilm.write_figures, ()),
    "tasks": (tasks.write_tasks, ()),
    "dwug": (dwug.write_dwug, ()),
    "tagging": (tagging.write_tagging, ()),
    "docs": (docs.write_docs, ()),
}

if __name__ == "__main__":
    for request in sys.argv[1:] or STAGES:
        name, _, model = request.partition(":")
        if name not in STAGES or (model and model not in STAGES[name][1]):
            sys.exit(f"There is no stage {request}. Choose from: {', '.join(STAGES)}.")
        stage, models = STAGES[name]
        for arguments in [[one] for one in ([model] if model else models)] or [[]]:
            stage(*arguments)
