"""The generated blocks of docs/elmo.md."""

from anchorlens.results import bilm, tasks
from anchorlens.results.elmo_records import BILM_FILE, TASKS_FILE


def elmo_blocks() -> dict[str, str]:
    model = BILM_FILE.read()
    probed = TASKS_FILE.read()
    verdicts = [bilm.size_sentence(model), bilm.perplexity_verdict(model), bilm.senses_verdict(model)]
    six_tasks = [
        tasks.summary(probed),
        tasks.overview_table(probed).markdown(),
        tasks.controls_table(probed).markdown(),
    ]
    for name, task in probed.tasks.items():
        if task.output_mix:
            six_tasks.append(f"On `{name}`: {tasks.output_mix_verdict(task)}")
    return {
        "small elmo": f"{' '.join(verdicts)}\n\n{bilm.perplexity_table(model).markdown()}",
        "fading": f"{bilm.fading_verdict(model.fading)}\n\n{bilm.fading_table(model.fading).markdown()}",
        "six tasks": "\n\n".join(six_tasks),
    }
