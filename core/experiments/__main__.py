"""Rebuild the shipped bundles, the pages' shipped figures, and the docs' tables. `make results` runs every stage.

Name stages to run only those, and `STAGE:NAME` for one model. A second call resumes. The guides come from conda-forge,
through micromamba.
"""

import sys
from collections.abc import Callable, Collection

from experiments import bilm, newer, run_dwug, stages, tasks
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
    "newer": newer.score_model,
    "modernbert": newer.ship_bundle,
    "echo": newer.score_echo,
    "languages": newer.score_languages,
    "bilm": bilm.train,
    "bilm-bundle": bilm.fit_bundle,
    "bilm-figures": bilm.write_figures,
    "blend-search": blending.search_blended,
    "blend-bundle": blending.ship_blended,
    "blend-study": blending.study_blended,
    "tasks": tasks.write_tasks,
    "dwug": run_dwug.write_dwug,
    "docs": stages.write_docs,
}
# The stages that run once for each of some models.
MODELS_OF: dict[str, Collection[str]] = {
    "run": stages.MODELS,
    "bundle": stages.MODELS,
    "scores": stages.MODELS,
    "controls": stages.MODELS,
    "newer": newer.MODELS,
    "blend-bundle": stages.MODELS,
}


def run_stage(request: str) -> None:
    name, _, model = request.partition(":")
    if model in MODELS_OF.get(name, ()):
        STAGES[name](model)
    elif request in MODELS_OF:
        for model in MODELS_OF[name]:
            STAGES[name](model)
    elif request in STAGES:
        STAGES[name]()
    else:
        sys.exit(f"There is no stage {request}. Choose from: {', '.join(STAGES)}.")


if __name__ == "__main__":
    for request in sys.argv[1:] or STAGES:
        run_stage(request)
