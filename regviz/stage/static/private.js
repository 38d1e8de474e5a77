// The only uses of Plotly's private fields. Plotly has no public way to ask where it put its axes
// or its camera, and the marks must lie on them. tests/browser/test_reliance.py watches these.

/** The size, the camera and the two flat axes as Plotly drew them, after its own constraints. */
export function drawn(plot) {
  const { width, height, xaxis, yaxis, scene } = plot._fullLayout;
  const placed = ({ type, range, _length: length, _offset: offset }) => ({ type, range: [...range], length, offset });
  return { width, height, camera: scene?.camera, axes: xaxis && [xaxis, yaxis].map(placed) };
}
