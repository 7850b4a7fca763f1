"""Rebuild the shipped bundles, the pages' shipped figures, and the docs' tables. `make results` runs every stage.

Name stages to run only those, and `STAGE:NAME` for one model. A second call resumes. The guides come from conda-forge,
through micromamba.
"""

import sys
from collections.abc import Callable

from experiments import bilm, stages, tasks
from experiments.blending import stages as blending

STAGES: dict[str, Callable[..., None]] = {
    "downloads": stages.download,
    "run": stages.extract_anchors,
    "tuning": stages.search_recipes,
    "bundle": stages.fit_bundle,
    "scores": stages.score_benchmarks,
    "controls": stages.score_controls,
    "layers": stages.score_layers,
    "study": stages.write_results,
    "probes": stages.write_probes,
    "blend-search": blending.search_blended,
    "blend-bundle": blending.ship_blended,
    "blend-study": blending.study_blended,
    "bilm": bilm.train,
    "bilm-bundle": bilm.fit_bundle,
    "bilm-figures": bilm.write_figures,
    "tasks": tasks.write_tasks,
    "docs": stages.write_docs,
}
PER_MODEL = ("run", "bundle", "scores", "controls")


def run_stage(request: str) -> None:
    name, _, model = request.partition(":")
    if name in PER_MODEL and model in stages.MODELS:
        STAGES[name](model)
    elif request in PER_MODEL:
        for model in stages.MODELS:
            STAGES[name](model)
    elif request in STAGES:
        STAGES[name]()
    else:
        sys.exit(f"There is no stage {request}. Choose from: {', '.join(STAGES)}.")


if __name__ == "__main__":
    for request in sys.argv[1:] or STAGES:
        run_stage(request)
