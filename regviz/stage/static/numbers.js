// Reading the arrays in a scene, and writing numbers for people.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export const timesTenTo = (mantissa, exponent) =>
  `${mantissa}×10${exponent.replace("+", "").replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[digit])}`;

/** Fixed decimals, or a power of ten when tiny or huge. NaN is an empty place. As `look.number` does. */
export function formatNumber(value, digits) {
  if (Number.isNaN(value)) return "";
  const size = Math.abs(value);
  const sign = value < 0 ? "−" : "";
  if (size === Infinity) return `${sign}∞`;
  if (size >= (digits ? 1e6 : 1e9) || (digits && size > 0 && size < 0.9999 * 10 ** -digits)) return sign + timesTenTo(...size.toExponential(1).split("e"));
  const spare = Math.max(0, String(Math.floor(size)).length - 2);
  const fixed = size.toFixed(Math.max(0, digits - spare));
  return Number(fixed) ? sign + fixed : fixed;
}

export function bytesOf(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export const gunzipped = (bytes) => new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();

/** A typed array, or a list of them for an array with one row for each step. */
function unpack({ dtype, bdata, columns }) {
  const bytes = bytesOf(bdata);
  const flat = new { i1: Int8Array, f4: Float32Array, f8: Float64Array }[dtype](bytes.buffer);
  if (!columns) return flat;
  return Array.from({ length: flat.length / columns }, (_, row) =>
    flat.subarray(row * columns, (row + 1) * columns),
  );
}

// A reviver in JSON.parse would do the same, several times more slowly.
function unpackAll(value) {
  if (value === null || typeof value !== "object") return value;
  if ("bdata" in value) return unpack(value);
  for (const key in value) value[key] = unpackAll(value[key]);
  return value;
}

export const parseScene = (json) => unpackAll(JSON.parse(json));

/** One scene, from the pool of parts that it shares with others. If it has `steps`, it is true at those alone. */
export function pooledScene(pool, place) {
  const { steps } = pool[place];
  const rows = steps && Array.from({ length: steps.at(-1) + 1 }, (_, step) => steps.findLastIndex((each) => each <= step));
  const built = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(built);
    if ("ref" in value) return built(pool[value.ref]);
    if (!("bdata" in value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, built(part)]));
    const values = (value.unpacked ??= unpack(value));
    return value.thinned ? rows.map((row) => values[row]) : values;
  };
  return built(pool[place]);
}

/** The coordinates of a mark at a step, or null while it is hidden. */
export function markAt(mark, step) {
  if (mark.during && (step < mark.during[0] || step > mark.during[1])) return null;
  const row = mark.keyframes ? mark.keyframes.findLastIndex((key) => key <= step) : step;
  const pick = (values) => {
    if (Array.isArray(values)) return values[Math.min(row, values.length - 1)];
    if (!values || !(mark.trail || mark.head)) return values;
    const last = Math.min(step, values.length - 1);
    return values.subarray(mark.head ? last : 0, last + 1);
  };
  return { x: pick(mark.x), y: pick(mark.y), z: pick(mark.z) };
}

export const moves = (mark) =>
  Boolean(mark.trail || mark.head || mark.during || mark.kind === "drops" || mark.kind === "label") ||
  [mark.x, mark.y, mark.z].some(Array.isArray);
