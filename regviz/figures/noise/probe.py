"""A probe along x: the noise's density around the score, and its area above the threshold."""

from dataclasses import replace

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import chance
from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.checks import plural
from regviz.core.models.family import Kind
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.maths import typeset
from regviz.figures.noise import hidden as truth
from regviz.figures.noise import wins
from regviz.figures.noise.hidden import HiddenValues
from regviz.figures.scene import Advice, Chart, Handle, Mark, Readout, Scene, joined


def scene(experiment: Experiment) -> Scene:
    """The probe for a model with one output. wins.py draws it for softmax."""
    if experiment.family.kind is Kind.MANY_CLASSES:
        return wins.scene(experiment)
    hidden, errors = HiddenValues.of(experiment), truth.errors(experiment)
    at, notes = place(experiment)
    score = float(hidden.score(at)[0])
    chart = _noise_at_probe(experiment, hidden, errors, float(at[0]), score)
    about = "The true score at the probe."
    readouts = [Readout("score z", look.number(score, 2), about, panel="probe")]
    if experiment.problem.classes:
        area = float(errors.above_cut(np.array(score)))
        about, key = "The shaded area above the threshold.", "shaded area = P(y = 1)"
        readouts.append(Readout("P(y = 1)", look.number(area), about, panel="sigmoid", key=key))
        second = _probability_curve(experiment, hidden, errors, float(at[0]), area)
        rule = f"The label is 1 when $z + ε ≥ 0$, so $P(y = 1) = {formulas.ABOVE_CUT}$."
    else:
        second, rule = _histogram(hidden, errors), "A label is its score plus noise: $y = z + ε$."
    summary = joined(
        typeset(f"{rule} Here $ε$ is {truth.noise_in_words(experiment)}."),
        Advice(" Drag the probe to another point.", "probe"),
    )
    return Scene([chart, second], summary=summary, readouts=readouts, notes=notes)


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
    figure = hidden.figure("noisy score z + ε" if classes else "label y", 3 * errors.scale)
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
        area = replace(
            area,
            color=look.COLORS[1],
            opacity=0.6,
            label="class 1 probability",
            key="area above the cut",
        )
    rows = np.array([hidden.along, hidden.values[0]])
    marks = [
        *data_chart.points(experiment.viewport, rows, opacity=0.5, terms=["y"]),
        hidden.true_line(),
        *([replace(area, terms=["P", "p"]), hidden.threshold()] if classes else [area]),
        look.line([at, at], [low, high], color="accent", width=1),
        Mark("text", [at], [low + 0.06 * (high - low)], text="probe", color="accent"),
        look.line(at + widths, heights, "noise density", "accent", width=3, terms=["ε"]),
    ]
    caption += "The curve at the probe is the density of the noise, drawn sideways."
    caption += " Its area above the threshold is the probability of label 1." if classes else ""
    return Chart(
        "probe",
        "The noise around one score",
        f"The probe is at {hidden.name} = {look.number(at, 2)}. The density of the noise is drawn "
        f"sideways around the true score there, which is {look.number(score, 2)}.",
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
        look.line(x, whole, "true P(y = 1)", dashed=True, width=1.5, on_chart=True),
        look.line(so_far, traced, "up to the probe", "accent", width=4, key="traced by the probe"),
        look.line([at, at], [0, fraction], color=look.COLORS[1], width=6),
        look.dots(
            centers,
            fractions,
            "fraction of 1s in the data",
            symbol="cross",
            size=8,
            key="observed share of ones",
        ),
        look.point(at, fraction, color="accent", size=14),
    ]
    logistic = (
        experiment.scenario.errors.key == "logistic" and not experiment.scenario.data.outliers
    )
    return Chart(
        "sigmoid",
        "Probability of label 1"
        + (": the sigmoid" if logistic and not experiment.display.lesson else ""),
        f"The probability of label 1 goes from {look.number(whole[0], 2)} at the left to "
        f"{look.number(whole[-1], 2)} at the right. At the probe it is {look.number(fraction, 2)}.",
        look.flat(look.axis(hidden.name, hidden.ends), look.axis("P(y = 1)", (-0.05, 1.05))),
        marks,
        caption=[
            f"Each cross is the fraction of 1s among about {len(hidden.along) // len(centers):,} "
            "neighboring data points.",
            Advice(" Add data points to bring the crosses closer to the curve.", "n"),
        ],
    )


def _histogram(hidden: HiddenValues, errors: Errors) -> Chart:
    drawn = (hidden.values - hidden.scores)[0]
    reach = span(np.array([-4.5, 4.5]) * errors.scale, 0)
    counts, edges = np.histogram(drawn, int(np.clip(len(drawn) ** 0.5 * 1.5, 6, 45)), reach)
    heights, x = counts / len(drawn) / np.diff(edges), np.linspace(*reach, 201)
    density, outside = errors.density(x), len(drawn) - counts.sum()
    steps = np.repeat(edges, 2), np.r_[0, np.repeat(heights, 2), 0]
    curve = look.line(x, density, "noise density", "accent", width=3)
    marks = [
        Mark(
            "area",
            *steps,
            color=look.ROWS,
            opacity=0.45,
            label="noise in the data",
            key="the rows' noise",
        ),
        replace(curve, terms=["ε"], on_chart=True, key="the noise's bell"),
    ]
    top = look.round_up(1.05 * max(heights.max(), density.max()))
    alt = f"A histogram of the noise in {len(drawn):,} data points, under the density of the noise."
    figure = look.flat(look.axis("noise ε = y − z", reach), look.axis("density", (0, top)))
    caption = "The noise has the same distribution at every point."
    caption += f" The chart leaves out {plural(int(outside), 'larger value')}." if outside else ""
    return Chart("errors", "The noise of all data points", alt, figure, marks, caption=caption)
