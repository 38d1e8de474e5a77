"""A probe along x: the noise rides on the score, and its area becomes a probability."""

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import chance
from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array, Mask
from regviz.core.models.family import Kind
from regviz.experiment import Experiment
from regviz.figures import data_chart, look
from regviz.figures.maths import typeset
from regviz.figures.noise import hidden as truth
from regviz.figures.noise import wins
from regviz.figures.noise.hidden import HiddenValues
from regviz.figures.scene import Chart, Handle, Mark, Readout, Scene


def scene(experiment: Experiment) -> Scene:
    """One output here; many classes race instead."""
    if experiment.problem.family.kind is Kind.MANY_CLASSES:
        return wins.scene(experiment)
    hidden, errors = HiddenValues.of(experiment), truth.errors(experiment)
    at, notes = place(experiment)
    score = float(hidden.score(at)[0])
    riding = _riding(experiment, hidden, errors, float(at[0]), score)
    readouts = [Readout("score z", look.number(score, 2), "The true score at the probe.")]
    if not experiment.problem.classes:
        formula = truth.scaled(experiment, "y = z + c ε")
        hint = typeset(
            f"Drag the probe. Each label $y$ is the score $z$ plus noise $ε$: {formula}."
        )
        return Scene(
            [riding, _histogram(hidden, errors)], hint=hint, readouts=readouts, notes=notes
        )
    share = float(errors.above_cut(np.array(score)))
    readouts.append(
        Readout(
            "shaded area = P(y = 1)", look.number(share), "The chance that y* lands above the cut."
        )
    )
    return Scene(
        [riding, _traced(experiment, hidden, errors, float(at[0]), share)],
        hint=typeset(
            "Drag the probe. The label $y$ is 1 when the noise $ε$ lifts the score $z$ above the "
            f"cut: {truth.scaled(experiment, f'P(y = 1) = {formulas.ABOVE_CUT}')}."
        ),
        readouts=readouts,
        notes=notes,
    )


def place(experiment: Experiment) -> tuple[Array, list[str]]:
    """Where the probe is along the horizontal axis, as an array of one, and any note."""
    ends = HiddenValues.of(experiment).ends
    at, notes = experiment.given("probe", np.array([ends @ [0.48, 0.52]]))
    return np.clip(at, ends[0], ends[1]), notes


def _riding(
    experiment: Experiment, hidden: HiddenValues, errors: Errors, at: float, score: float
) -> Chart:
    rows, caption = look.drawn_rows(len(hidden.along))
    classes = experiment.problem.classes
    figure = hidden.figure("score + noise" if classes else "y", 3 * errors.scale)
    low, high = figure["layout"]["yaxis"]["range"]
    heights = np.union1d(
        np.linspace(low, high, 60), [0, *(score + errors.scale * np.linspace(-5, 5, 81))]
    )
    widths = (
        errors.density(heights - score) / errors.density(np.zeros(1)) * 0.22 * np.ptp(hidden.ends)
    )

    if at + widths.max() > hidden.ends[1]:
        widths = -widths

    def shaded(part: Mask, color: str, opacity: float, label: str = "") -> Mark:
        y = heights[part]
        return Mark(
            "area",
            np.r_[at, at + widths[part], at],
            np.r_[y[0], y, y[-1]],
            color=color,
            opacity=opacity,
            label=label,
            terms=["P", "p"] if label else ["ε"],
        )

    marks = [
        *data_chart.points(
            experiment.viewport,
            rows,
            np.array([hidden.along, hidden.values[0]]),
            opacity=0.5,
            terms=["y"],
        ),
        Mark(
            "line",
            hidden.ends,
            hidden.score(hidden.ends),
            dashed=True,
            label="true score",
            terms=["z"],
        ),
        shaded(heights >= 0, look.COLORS[1], 0.6, "area above the cut")
        if classes
        else shaded(np.isfinite(heights), "accent", 0.2),
        *([hidden.cut()] if classes else []),
        Mark("line", [at, at], [low, high], color="accent", width=1),
        Mark("text", [at], [low + 0.06 * (high - low)], text="probe", color="accent"),
        Mark(
            "line",
            at + widths,
            heights,
            color="accent",
            width=3,
            label="noise density",
            terms=["ε"],
        ),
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


def _traced(
    experiment: Experiment, hidden: HiddenValues, errors: Errors, at: float, share: float
) -> Chart:
    x, so_far = (
        np.linspace(hidden.ends[0], hidden.ends[1], 150),
        np.linspace(hidden.ends[0], at, 150),
    )
    centers, shares = chance.observed_shares(hidden.along, experiment.objective.targets[0])
    marks = [
        Mark(
            "line",
            x,
            errors.above_cut(hidden.score(x)),
            dashed=True,
            width=1.5,
            label="true P(y = 1)",
            terms=["σ"],
        ),
        Mark(
            "line",
            so_far,
            errors.above_cut(hidden.score(so_far)),
            color="accent",
            width=4,
            label="traced by the probe",
        ),
        Mark("line", [at, at], [0, share], color=look.COLORS[1], width=6),
        Mark("points", centers, shares, symbol="cross", size=8, label="observed share of ones"),
        look.point(at, share, color="accent", size=14),
    ]
    logistic = (
        experiment.scenario.errors.key == "logistic" and not experiment.scenario.data.outliers
    )
    return Chart(
        "sigmoid",
        "That area, at every place"
        + (": the sigmoid" if logistic and not experiment.scenario.view.lesson else ""),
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
    marks = [
        Mark(
            "area",
            np.repeat(edges, 2),
            np.r_[0, np.repeat(heights, 2), 0],
            color=look.ROWS,
            opacity=0.45,
            label="the rows' noise",
        ),
        Mark("line", x, density, color="accent", width=3, label="the noise's bell", terms=["ε"]),
    ]
    top = look.round_up(1.05 * max(heights.max(), density.max()))
    return Chart(
        "errors",
        "Every row's noise, pooled",
        "A histogram of the rows' noise, which follows its density.",
        look.flat(look.axis("noise = y − z", reach), look.axis("density", (0, top))),
        marks,
        caption=f"{outside:,} of the rows lie beyond this range." if outside else "",
    )
