"""The six tasks, side by side or one at a time."""

import streamlit as st

from anchorlens.present import elmo as figures
from anchorlens.present import elmo_wording as results
from anchorlens.teaching.figures import TaskResult, shipped_tasks
from anchorlens.teaching.task_data import TASKS
from pages.shared import charts
from pages.shared.tables import show_table
from pages.shared.view import View

TITLES = {"all": "All six"} | {name: task.title for name, task in TASKS.items()}
METHOD = (
    "Every task has the same small head, which labels one span or a pair of spans over frozen vectors (edge probing, "
    "Tenney et al. 2019). *Before* and *after* are the bundle's own layers, without and with the transform. "
    "These figures are shipped, and `anchorlens probe {task} --bundle elmo-small` reruns one."
)


def show(view: View) -> None:
    shipped = shipped_tasks()
    name = view.select(
        st.pills, "Task", "task", TITLES, format_func=TITLES.get, required=True, label_visibility="collapsed"
    )
    if name == "all":
        st.markdown(results.summary(shipped))
        show_table(results.overview_table(shipped))
    else:
        _show_task(name, shipped.tasks[name])
    st.caption(METHOD.format(task="TASK" if name == "all" else name))


def _show_task(name: str, task: TaskResult) -> None:
    st.markdown(f"*{TASKS[name].question}* {results.task_verdict(task)}")
    st.html(figures.columns_key_html())
    by_labels, by_epochs, weights = st.columns(3)
    charts.show(figures.labels_figure(task), "labels", "Accuracy against the number of labels", by_labels)
    charts.show(figures.epochs_figure(task), "epochs", "Accuracy after each epoch", by_epochs)
    charts.show(figures.weights_figure(task), "weights", "Each layer's weight in the learned mix", weights)
    if task.output_mix:
        st.markdown(results.output_mix_verdict(task))
    show_table(results.task_table(name, task))
