"""Which point of the valley each penalty picks: L2 the mean, L1 the median."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis import redundancy
from regviz.core.analysis.geometry import span
from regviz.core.problem.data import subscript
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.scene import Chart, Control, Handle, Mark, Readout, Scene
from regviz.scenario.forms import ONE

LOOKS = {"l2": ("L2", look.RIVALS[1], "mean"), "l1": ("L1", look.RIVALS[0], "median")}


def scene(task: Task) -> Scene:
    """Slide along the valley's floor, where only the penalty can tell the points apart."""
    plain = task.variant(reference=None, l1=0.0, l2=0.0)
    fitted, problem = plain.settled, plain.problem
    # The slope on which the two penalties disagree most.
    j = 1 + int(np.abs(redundancy.mean_row(fitted) - redundancy.median_row(fitted))[1:].argmax())
    column, w_j, psi_j = fitted[:, j : j + 1], f"w{subscript(j)}", f"ψ{subscript(j)}"
    psi, notes = plain.weights(
        "psi",
        task.scenario.view.psi,
        0.4 * float(np.abs(column).max()) * (np.arange(fitted.shape[1]) == j),
    )
    ends = span(np.r_[column[:, 0], psi[j]], 0.25)
    slides = np.r_[np.union1d(np.linspace(*ends, 80), column), psi[j]]
    picks = {"l2": redundancy.mean_row(column)[0], "l1": redundancy.median_row(column)[0]}
    marks, readouts, buttons = [], [], []
    for key, (name, color, where) in LOOKS.items():
        one_column = replace(
            plain.objective,
            X=plain.objective.X[:, :1],
            penalize_intercept=True,
            l2=float(key == "l2"),
            l1=float(key == "l1"),
        )
        sizes = one_column.penalty(redundancy.shift(column, np.r_[slides, picks[key]][:, None]))
        marks += [
            Mark(
                "line",
                slides[:-1],
                sizes[:-2],
                color=color,
                width=3,
                label=f"{name}: least at the {where}",
            ),
            look.star(picks[key], sizes[-1], label="its pick"),
            look.point(psi[j], sizes[-2], color=color, size=11),
        ]
        readouts.append(
            Readout(
                f"{name} size",
                look.number(sizes[-2]),
                f"The {name} penalty of these weights, at strength 1.",
            )
        )
        buttons.append(
            Control(
                "button",
                "slide",
                f"Go to {name}'s pick",
                f"Make the {where} of the weights zero.",
                ONE.write(round(picks[key], 12)),
            )
        )
    top = look.round_up(1.05 * max(float(np.max(mark.y)) for mark in marks))
    loss = plain.objective.loss(redundancy.shift(fitted, psi)[None])
    curves = Chart(
        "penalties",
        "The penalties along the valley's floor",
        "L2 is a parabola that is least at the mean. L1 is a bent line that is least at the "
        "median.",
        look.flat(
            look.axis(f"shift {psi_j} of every class's {w_j}", ends),
            look.axis("penalty", (-0.06 * top, top)),
        ),
        [Mark("line", [psi[j]] * 2, [0, top], color="muted", width=1), *marks],
        caption="With an even number of classes L1 has a flat stretch, and the fit is its middle.",
        handles=[Handle("slide", "Shift ψ", psi[j], 0, moves="x", anywhere=True)],
    )
    shifted, reach = redundancy.shift(fitted, psi)[:, j], ends[1] - ends[0]
    lanes = [Mark("line", [0, 0], [-1, len(shifted)], color="muted")]
    for k, w in enumerate(shifted):
        style = look.class_look(problem, k)
        lanes += [
            Mark("line", [0, w], [k, k], width=4, **style),
            look.point(w, k, size=17, label=look.class_name(problem.classes[k]), **style),
        ]
    figure = look.flat(
        look.axis(f"{w_j} − {psi_j}", (-reach, reach)),
        look.axis("", (-0.6, len(shifted) - 0.4), tickvals=[]),
    )
    caption = (
        f"Their mean is {look.number(round(shifted.mean(), 3))} and their median "
        f"{look.number(round(float(np.median(shifted)), 3))}."
    )
    return Scene(
        [curves, Chart("weights", f"Each class's {w_j}", caption, figure, lanes, caption=caption)],
        hint="Drag the shift. The loss cannot choose, so the penalty does: L2 centres the mean on "
        "0, and L1 the median.",
        controls=buttons,
        readouts=[
            Readout("loss", look.number(loss[0], 6), "The same everywhere on the floor."),
            *readouts,
        ],
        notes=notes + plain.solution.notes,
        losses=loss,
        actions={"slide": lambda text: {"psi": (*psi[:j], ONE.read(text), *psi[j + 1 :])}},
    )
