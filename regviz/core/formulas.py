"""The formulas on screen that belong to no one model, noise or optimizer.

Those carry their own. The tests read every formula as it is written, and compare it with the core.
"""

CHAIN_RULE = "slope × feature"  # one row's ∂loss/∂w
GRADIENT = "Xᵀ slope / n"
CROSS_ENTROPY = "−Σ target × log(predicted)"
LOG_LIKELIHOOD = "constant − n × loss / sd²"  # of Gaussian noise
SAFE_RATE = "2 / λmax"
TEXTBOOK_NEWTON = "w ← w − H⁻¹ g"

# From the noise's density p to the chance of a label.
LABEL_DENSITY = "p((y − z) / s) / s"
ABOVE_CUT = "P(ε ≥ −z)"

# The logistic loss and gradient of a row, with labels y in {0, 1} and with labels s in {−1, +1}.
ZERO_ONE_LOSS = "−y log σ(z) − (1 − y) log(1 − σ(z))"
ZERO_ONE_GRADIENT = "(σ(z) − y) x"
SIGNED_LOSS = "log(1 + exp(−s z))"
SIGNED_GRADIENT = "−s x / (1 + exp(+s z))"

# A row with label 1 under squared error, and −∂loss/∂z under both losses.
SQUARED_ERROR = "½ (σ(z) − 1)²"
SQUARED_PULL = "(1 − σ(z)) × σ′(z)"
ENTROPY_PULL = "1 − σ(z)"

# Softmax.
SHIFT = "wₖ ← wₖ − ψ"
SOFTMAX_HESSIAN = "(diag p − p pᵀ) ⊗ x xᵀ"  # of a row
PINNED_PROBABILITY = "exp(zₖ) / (1 + Σ exp(zₗ))"  # summed over all but the reference class
