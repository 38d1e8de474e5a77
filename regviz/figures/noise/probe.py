"""A probe along x: the noise's density around the score, and its area above the cut-off."""

from dataclasses import replace

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import chance
from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.models.family import Kind
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.maths import typeset
from regviz.figures.noise import hidden as truth
from regviz.figures.noise import wins
from regviz.figures.noise.hidden import HiddenValues
from regviz.figures.scene import Chart, Handle, Mark, Readout, Scene


def scene(experiment: Experiment) -> Scene:
    """The probe for a model with one output. wins.py draws it for softmax."""
    if experiment.family.kind is Kind.MANY_CLASSES:
        return wins.scene(experiment)
    hidden, errors = HiddenValues.of(experiment), truth.errors(experiment)
    at, notes = place(experiment)
    score = float(hidden.score(at)[0])
    chart = _noise_at_probe(experiment, hidden, errors, float(at[0]), score)
    readouts = [Readout("score z", look.number(score, 2), "The true score at the probe.")]
    if experiment.problem.classes:
        area = float(errors.above_cut(np.array(score)))
        about = "The chance that y* lands above the cut."
        readouts.append(Readout("shaded area = P(y = 1)", look.number(area), about))
        second = _probability_curve(experiment, hidden, errors, float(at[0]), area)
        summary = "The label $y$ is 1 when the noise $ε$ lifts the score $z$ above the cut"
        formula = f"P(y = 1) = {formulas.ABOVE_CUT}"
    else:
        second, formula = _histogram(hidden, errors), "y = z + c ε"
        summary = "Each label $y$ is the score $z$ plus noise $ε$"
    words = typeset(f"Drag the probe. {summary}: {truth.scaled(experiment, formula)}.")
    return Scene([chart, second], summary=words, readouts=readouts, notes=notes)


def place(experiment: Experiment) -> tuple[Array, list[str]]:
    """Where the probe is along the horizontal axis, as an array of one, and any note."""
    ends = HiddenValues.of(experiment).ends
    at, notes = experiment.array_setting("probe", np.array([ends @ [0.48, 0.52]]))
    return np.clip(at, ends[0], ends[1]), notes


def _noise_at_probe(
    experiment: Experiment, hidden: HiddenValues, errors: Errors, at: float, score: float
) -> Chart:
    _, caption = look.drawn_rows(len(hidden.along))
    classes = experiment.problem.classes
    figure = hidden.figure("score + noise" if classes else "y", 3 * errors.scale)
    low, high = figure["layout"]["yaxis"]["range"]
    near = score + errors.scale * np.linspace(-5, 5, 81)
    heights = np.union1d(np.linspace(low, high, 60), [0, *near])
    widths = errors.density(heights - score) / errors.density(np.zeros(1))
    widths *= 0.22 * np.ptp(hidden.ends)
    if at + widths.max() > hidden.ends[1]:
        widths = -widths

    inside = heights >= 0 if classes else np.isfinite(heights)
    outline = np.r_[at, at + widths[inside], at], np.pad(heights[inside], 1, "edge")
    area = Mark("area", *outline, color="accent", opacity=0.2, terms=["ε"])
    if classes:
        area = replace(area, color=look.COLORS[1], opacity=0.6, label="area above the cut")
    rows = np.array([hidden.along, hidden.values[0]])
    marks = [
        *data_chart.points(experiment.viewport, rows, opacity=0.5, terms=["y"]),
        hidden.true_line(),
        *([replace(area, terms=["P", "p"]), hidden.cut()] if classes else [area]),
        look.line([at, at], [low, high], color="accent", width=1),
        Mark("text", [at], [low + 0.06 * (high - low)], text="probe", color="accent"),
        look.line(at + widths, heights, "noise density", "accent", width=3, terms=["ε"]),
    ]
    return Chart(
        "probe",
        "The noise rides on the score",
        "The noise's density, drawn sideways and centred on the true score at the probe.",
        figure,
        marks,
        caption=caption,
        handles=[Handle("probe", "Probe", at, score, moves="x", anywhere=True)],
    )


def _probability_curve(
    experiment: Experiment, hidden: HiddenValues, errors: Errors, at: float, fraction: float
) -> Chart:
    centers, fractions = chance.observed_fractions(hidden.along, experiment.objective.targets[0])
    x, so_far = (np.linspace(hidden.ends[0], end, 150) for end in (hidden.ends[1], at))
    whole, traced = (errors.above_cut(hidden.score(each)) for each in (x, so_far))
    marks = [
        look.line(x, whole, "true P(y = 1)", dashed=True, width=1.5, terms=["σ"]),
        look.line(so_far, traced, "traced by the probe", "accent", width=4),
        look.line([at, at], [0, fraction], color=look.COLORS[1], width=6),
        look.dots(centers, fractions, "observed share of ones", symbol="cross", size=8),
        look.point(at, fraction, color="accent", size=14),
    ]
    logistic = (
        experiment.scenario.errors.key == "logistic" and not experiment.scenario.data.outliers
    )
    return Chart(
        "sigmoid",
        "That area, at every place"
        + (": the sigmoid" if logistic and not experiment.display.lesson else ""),
        "The area above the cut rises as an S-shaped curve, and the observed shares follow it.",
        look.flat(look.axis(hidden.name, hidden.ends), look.axis("P(y = 1)", (-0.05, 1.05))),
        marks,
        caption=f"Each cross pools about {len(hidden.along) // len(centers):,} nearby rows. "
        "More rows bring them closer.",
    )


def _histogram(hidden: HiddenValues, errors: Errors) -> Chart:
    drawn = (hidden.values - hidden.scores)[0]
    reach = span(np.array([-4.5, 4.5]) * errors.scale, 0)
    counts, edges = np.histogram(drawn, int(np.clip(len(drawn) ** 0.5 * 1.5, 6, 45)), reach)
    heights, x = counts / len(drawn) / np.diff(edges), np.linspace(*reach, 201)
    density, outside = errors.density(x), len(drawn) - counts.sum()
    steps = np.repeat(edges, 2), np.r_[0, np.repeat(heights, 2), 0]
    marks = [
        Mark("area", *steps, color=look.ROWS, opacity=0.45, label="the rows' noise"),
        look.line(x, density, "the noise's bell", "accent", width=3, terms=["ε"]),
    ]
    top = look.round_up(1.05 * max(heights.max(), density.max()))
    alt = "A histogram of the rows' noise, which follows its density."
    figure = look.flat(look.axis("noise = y − z", reach), look.axis("density", (0, top)))
    caption = f"{outside:,} of the rows lie beyond this range." if outside else ""
    return Chart("errors", "Every row's noise, pooled", alt, figure, marks, caption=caption)
