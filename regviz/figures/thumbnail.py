"""A flat chart at one step, as a small SVG picture with no axes and no words."""

from collections.abc import Callable
from urllib.parse import quote

import numpy as np
from contourpy import contour_generator

from regviz.core.arrays import Array
from regviz.figures.scene import Chart, Mark

WIDTH, HEIGHT = 300, 160
# A picture cannot read the page's theme, so these colors suit both.
COLORS = {"ink": "#777f94", "muted": "#8a92a6", "accent": "#8a4be8", "paper": "none"}
DEPTHS = ("#6d93cf", "#79a6d4", "#86bada", "#98cbd8", "#a9dbd7", "#c0e6d2", "#d8f0cd", "#fffbd6")
NEGATIVE = "#e07b00"
Scale = Callable[[Array, Array], Array]  # x and y in data units → `(points, 2)` pixels


def thumbnail(chart: Chart, step: int = 0, size: float = 1.0) -> str:
    """A data address of the picture. `size` multiplies the width of its lines and points."""
    layout = chart.figure["layout"]
    (left, right), (bottom, top) = layout["xaxis"]["range"], layout["yaxis"]["range"]
    units = np.array([WIDTH / (right - left), HEIGHT / (top - bottom)])
    units = np.full(2, units.min()) if chart.bare else units

    def to_pixels(x: Array, y: Array) -> Array:
        offsets = np.column_stack([x - (left + right) / 2, (bottom + top) / 2 - y])
        return np.asarray(offsets * units + [WIDTH / 2, HEIGHT / 2])

    shapes = [_bands(trace, to_pixels) for trace in chart.figure["data"]]
    shapes += [_shape(mark, step, to_pixels, size) for mark in chart.marks]
    frame = f"xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' fill='none'"
    svg = f"<svg {frame} stroke-linecap='round' stroke-linejoin='round'>{''.join(shapes)}</svg>"
    return f"data:image/svg+xml,{quote(svg, safe=' =/:,')}"


def _bands(trace: dict[str, Array], to_pixels: Scale) -> str:
    tracer = contour_generator(trace["x"], trace["y"], trace["z"], fill_type="OuterOffset")
    paths = ""
    for level, color in zip(np.linspace(-0.01, 0.88, len(DEPTHS)), DEPTHS, strict=True):
        rings = (np.asarray(ring) for ring in tracer.filled(level, 2)[0])
        paths += f"<path fill='{color}' d='{''.join(_path(to_pixels(*r.T)) for r in rings)}'/>"
    return paths


def _shape(mark: Mark, step: int, to_pixels: Scale, size: float) -> str:
    if mark.kind not in ("line", "area", "points", "images") or mark.symbol in ("pin", "sight"):
        return ""
    if mark.during and not mark.during[0] <= step <= mark.during[1]:
        return ""
    color = COLORS.get(mark.color, mark.color)
    x, y = (_at_step(mark, np.asarray(each, dtype=float), step) for each in (mark.x, mark.y))
    points, style = to_pixels(x, y), f"opacity='{mark.opacity}'"
    if mark.kind == "images":
        side = float(np.ptp(to_pixels(np.array([0, 1]), np.zeros(2))[:, 0]))
        return _images(
            points, _at_step(mark, np.asarray(mark.z), step), int(mark.size), side, color
        )
    if mark.kind == "area":
        return f"<path fill='{color}' fill-rule='evenodd' {style} d='{_path(points)}'/>"
    if mark.kind == "points":  # a line of no length, with round ends, is a dot
        dots = "".join(f"M{x:.0f} {y:.0f}h0" for x, y in points[np.isfinite(points).all(axis=1)])
        return (
            f"<path stroke='{color}' stroke-width='{0.8 * size * mark.size:g}' {style} d='{dots}'/>"
        )
    style += " stroke-dasharray='6 6'" if mark.dashed else ""
    return (
        f"<path stroke='{color}' stroke-width='{size * mark.width:g}' {style} d='{_path(points)}'/>"
    )


def _at_step(mark: Mark, values: Array, step: int) -> Array:
    if values.ndim == 2:
        row = step if mark.keyframes is None else np.searchsorted(mark.keyframes, step, "right") - 1
        return np.asarray(values[min(row, len(values) - 1)])
    if mark.head:
        return values[: step + 1][-1:]
    return values[: step + 1] if mark.trail else values


def _path(points: Array) -> str:
    """Lines through the points, with a gap at each NaN."""
    drawn = np.isfinite(points.sum(axis=1))
    commands = np.where(np.r_[False, drawn[:-1]], "L", "M")[drawn]
    rounded = points[drawn].round(1)
    return "".join(f"{c}{x:g} {y:g}" for c, (x, y) in zip(commands, rounded, strict=True))


def _images(centers: Array, pixels: Array, columns: int, side: float, color: str) -> str:
    """One path for each shade, with a square for each pixel of that shade."""
    shades = np.round(4 * pixels.clip(-1, 1)).reshape(len(centers), -1, columns)
    cell, paths = side / columns, ""
    for shade in np.setdiff1d(shades, 0):
        image, row, column = np.nonzero(shades == shade)
        corners = centers[image] + cell * np.column_stack([column, row]) - side / 2
        squares = "".join(f"M{x:.1f} {y + cell / 2:.1f}h{cell:.1f}" for x, y in corners)
        stroke = f"stroke='{color if shade > 0 else NEGATIVE}' stroke-width='{cell:.1f}'"
        paths += f"<path {stroke} stroke-linecap='butt' opacity='{abs(shade) / 4}' d='{squares}'/>"
    return paths
