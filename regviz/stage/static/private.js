// The only uses of Plotly's private fields. Plotly has no public way to ask where it put its axes
// or its camera, and the marks must lie on them. tests/browser/test_reliance.py watches these.

/** The size, the axes' ranges and the camera as Plotly drew them, after its own constraints. */
export function drawn(plot) {
  const { width, height, xaxis, yaxis, scene } = plot._fullLayout;
  return { width, height, camera: scene?.camera, ranges: xaxis && { xaxis: [...xaxis.range], yaxis: [...yaxis.range] } };
}

/** Data ↔ pixels from the corner of the plot area, for the axis "x" or "y". */
export function axisScale(plot, name) {
  const { type, range, _length: length, _offset: offset } = plot._fullLayout[`${name}axis`];
  const log = type === "log";
  const [from, to] = name === "y" ? [range[1], range[0]] : range;
  const perUnit = length / (to - from);
  return {
    offset,
    length,
    toPixel: (value) => ((log ? Math.log10(value) : value) - from) * perUnit,
    toValue: (pixel) => (log ? 10 ** (from + pixel / perUnit) : from + pixel / perUnit),
  };
}
