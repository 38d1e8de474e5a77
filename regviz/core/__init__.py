"""The maths, on plain arrays.

Shapes are the same everywhere:

- `X` is `(n, d + 1)` inside an objective, with a first column of ones;
- `weights` is `(outputs, d + 1)`, intercept first;
- `scores = weights @ X.T` and `targets` are `(outputs, n)`.

Where a docstring writes `...`, any number of leading axes hold many models at once.
"""
