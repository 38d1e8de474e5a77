"""The formulas on screen that belong to no one model, noise or optimizer.

Those carry their own. The tests read every formula as it is written, and compare it with the core.
"""

CHAIN_RULE = "∂loss/∂z × feature"  # one data point's gradient, ∂loss/∂w
GRADIENT = "Xᵀ (∂loss/∂z) / n"
CROSS_ENTROPY = "−Σₖ yₖ log pₖ"
SAFE_RATE = "2 / λmax"
TEXTBOOK_NEWTON = "w ← w − H⁻¹ g"

# From the noise ε and its scale c to the probability of a label.
ABOVE_CUT = "P(ε ≥ −z)"  # where ε is the noise after scaling
SCALED_SOFTMAX = "exp(zₖ / c) / Σₗ exp(zₗ / c)"

# Two classes, where p is the probability of label 1.
BERNOULLI = "p^(y) (1 − p)^(1 − y)"
BINARY_ENTROPY = "−[y log p + (1 − y) log(1 − p)]"
BINARY_ENTROPY_IN_P = "(p − y) / (p (1 − p))"  # its derivative with respect to p
SIGMOID_SLOPE = "p (1 − p)"
BINARY_SLOPE = "p − y"
# The same P, loss and slope, for a label s of −1 or +1.
SIGNED_FORMS = ("σ(s z)", "log(1 + exp(−s z))", "−s / (1 + exp(+s z))")
SQUARED_ERROR = "½ (σ(z) − y)²"
SQUARED_ERROR_SLOPE = "(p − y) × p (1 − p)"

# Softmax.
TWO_CLASS_SOFTMAX = "σ(z₁ − z₀)"  # the probability of class 1
SHIFTED_SOFTMAX = "exp(zₖ − m) / Σₗ exp(zₗ − m)"
SHIFT = "wₖ ← wₖ − ψ"
SOFTMAX_HESSIAN = "(diag p − p pᵀ) ⊗ x xᵀ"  # of a row
PINNED_PROBABILITY = "exp(zₖ) / (1 + Σ exp(zₗ))"  # summed over all but the reference class

# What the other formulas' functions are: the call, its value, and its name in words.
FUNCTIONS = {
    "σ": ("σ(z)", "1 / (1 + exp(−z))", "the sigmoid"),
    "φ": ("φ(z)", "exp(−z² / 2) / √(2π)", "the standard Gaussian density"),
    "Φ": ("Φ(z)", "", "the probability that N(0, 1) noise is below z"),
    "huber": ("huber(e)", "", "½ e² when |e| ≤ 1, and |e| − ½ otherwise"),
    "clip": ("clip(e)", "", "e, limited to the range from −1 to 1"),
    "sign": ("sign(e)", "", "−1 for a negative e, and +1 for a positive e"),
}
