"""The steps of the derivation, with the numbers of one data point under the visitor's model."""

from scipy.special import logsumexp

from regviz.core import formulas
from regviz.core.analysis import likelihood
from regviz.core.arrays import Array
from regviz.core.problem.data import subscript
from regviz.figures import look
from regviz.figures.likelihood import algebra
from regviz.figures.likelihood.algebra import Step
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.maths import aligned, definitions, typeset
from regviz.figures.scene import Part, Text

SHOWN_TERMS = 5  # of a score's sum


class Argument:
    """`steps` gives a heading and a text for each step."""

    def __init__(self, manual: ManualModel) -> None:
        self.manual, self.problem = manual, manual.experiment.problem
        self.objective, self.family = manual.experiment.objective, manual.experiment.family
        self.x = self.objective.X[manual.row]
        self.z = self.objective.scores(manual.weights)[:, [manual.row]]
        self.y = self.objective.targets[:, [manual.row]]
        self.logs = likelihood.by_row(self.objective, manual.weights, manual.scale)
        self.slopes = self.family.gradient(self.z, self.y)[:, 0]
        self.many = len(self.z) > 1
        self.subscripts = [
            look.class_mark(self.problem, k) if self.many else "" for k in range(len(self.z))
        ]
        self.defined: list[str] = []

    def steps(self) -> list[tuple[str, Text]]:
        """From the score, through the likelihood and the loss, to the gradient."""
        lines, n = algebra.algebra_of(self.family), len(self.logs)
        total = self.logs.sum()
        return [
            ("Assume how a label is generated", self._assumption(lines.assumption)),
            ("Compute the score", self._scores()),
            *map(self._worked, lines.probability),
            (
                "Multiply to get the likelihood",
                typeset(
                    "Each label is drawn independently. So the likelihood $L$ is the product of "
                    f"$P$ over all {n:,} data points $i$: $L = Πᵢ Pᵢ$ = {look.from_log(total)}. "
                    "Maximum likelihood chooses the weights with the largest $L$."
                ),
            ),
            (
                "Take the logarithm",
                typeset(
                    "The logarithm turns the product into a sum: $log L = Σᵢ log Pᵢ$ = "
                    f"{look.number(total, 2)}. It is an increasing function, so the best weights "
                    "stay the same."
                ),
            ),
            *map(self._worked, (*lines.loss, *lines.slope)),
            *self._gradient(),
        ]

    def _assumption(self, words: str) -> Text:
        opening = (
            "The model gives each class a score." if self.many else "The model gives a score $z$."
        )
        if likelihood.has_scale(self.objective):
            symbol = "σ" if self.family.quadratic else "c"
            words += f" Your model has ${symbol}$ = {look.number(self.manual.scale, 2)}."
        parts = typeset(f"{opening} {words}{self._new_definitions(words)}")
        if not self.many and self.problem.classes and list(self.problem.classes) != [0, 1]:
            parts.append(f" Label 1 stands for {look.class_name(self.problem.classes[1])}.")
        return parts

    def _scores(self) -> Text:
        parts = typeset(
            "Multiply each weight in $w$ by its feature in $x$, and add up. The first feature is "
            "always 1, so the first weight is the intercept."
        )
        for k, weights in enumerate(self.manual.weights):
            terms = [
                f"{look.coefficient(w, x)} × {_factor(x)}"
                for w, x in zip(weights, self.x, strict=True)
            ]
            whose = look.class_name(self.problem.classes[k]) if self.many else "this data point"
            value = f"{look.summed(terms, SHOWN_TERMS)} = {look.number(self.z[k, 0], 2)}"
            parts += [f"\nFor {whose}, ", *typeset(f"$z{self.subscripts[k]}$ = {value}.")]
        return parts

    def _worked(self, step: Step) -> tuple[str, Text]:
        parts: list[Part] = typeset(step.words)
        if step.sides:
            parts.append(aligned(step.left, *step.sides))
        after = self._values(step.left) + self._new_definitions(step.words, *step.sides)
        return step.heading, [*parts, *typeset(after.lstrip() if step.sides else after)]

    def _values(self, quantity: str) -> str:
        """For `typeset`: a sentence with the quantity's value, if the core computes it."""
        number, log = look.number, self.logs[self.manual.row]
        predictions = self.family.mean(self.z)[:, 0]
        if quantity == "pₖ":
            total = f"$S$ = {look.from_log(logsumexp(self.z))}"
            return f" For this data point, {total}, so {self._each('p', predictions)}."
        if quantity == algebra.CLASS_SLOPE:
            return f" For this data point, {self._each('∂loss/∂z', self.slopes)}."
        if quantity == "P" and not self.many:
            label = number(self.y[0, 0], 0 if self.family.discrete else 2)
            return f" This data point has $y$ = {label}, so $P$ = {look.from_log(log)}."
        value = {
            "p": number(predictions[0]),
            "P": look.from_log(log),
            algebra.NEGATIVE_LOG: number(-log),
            "loss": number(self.family.loss(self.z, self.y)[0]),
            algebra.SLOPE: number(self.slopes[0]),
        }.get(quantity)
        return f" For this data point, ${quantity.replace(' / ', '/')}$ = {value}." if value else ""

    def _each(self, symbol: str, values: Array) -> str:
        pairs = zip(self.subscripts, values, strict=True)
        return ", ".join(f"${symbol}{k}$ = {look.number(value)}" for k, value in pairs)

    def _gradient(self) -> list[tuple[str, Text]]:
        """The last two steps, for the weight on the vertical axis of the surfaces."""
        k, j = divmod(self.manual.axes.up, self.objective.shape[1])
        z, w, number = f"z{self.subscripts[k]}", f"w{subscript(j)}", look.number
        slope, x = self.slopes[k], self.x[j]
        whose = f" of {look.class_name(self.problem.classes[k])}" if self.many else ""
        chain = (
            f"∂loss / ∂{z} × ∂{z} / ∂{w}",
            formulas.CHAIN_RULE.replace("∂loss/∂z", f"∂loss / ∂{z}"),
        )
        one = [
            *typeset(f"Take the weight ${w}$"),
            f"{whose}. The score is a sum of weights times features. So the derivative of the "
            "score with respect to a weight is the feature of that weight.",
            aligned(f"∂loss / ∂{w}", *chain),
            *typeset(
                f"For this data point, $∂loss/∂{w}$ = {number(slope)} × {_factor(x)} = "
                f"{number(slope * x)}."
            ),
        ]
        gradient = self.objective.gradient(self.manual.weights)[k, j]
        mean = typeset(
            f"The loss of the model is the mean over all {len(self.logs):,} data points, which is "
            f"{number(self.manual.loss[0])}. Its derivative with respect to ${w}$ is the mean of "
            f"their derivatives, which is {number(gradient)}. "
            "The gradient is the list of these derivatives, one for each weight."
        )
        return [
            ("Use the chain rule to reach a weight", one),
            ("Average to get the gradient", mean),
        ]

    def _new_definitions(self, *shown: str) -> str:
        new = [each for each in definitions(" ".join(shown)) if each not in self.defined]
        self.defined += new
        return "".join(f" {each}" for each in new)


def _factor(value: float) -> str:
    text = "1" if value == 1 else look.number(value, 2)
    return f"({text})" if value < 0 else text
