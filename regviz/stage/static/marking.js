// Reading a typed number, and comparing it with the numbers that Python computed.

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const CLOSE_TOLERANCES = 10;

/** NaN if the text is not one number. A comma is a decimal mark, and any dash is a minus. */
export function typedNumber(text) {
  const plain = text.normalize("NFKC").trim().replace(/[−‐–—]/g, "-").replace(/^([+-])\s+/, "$1").replace(",", ".");
  return NUMBER.test(plain) ? Number(plain) : NaN;
}

/** The reply to a typed answer. Its `html` holds nothing that the student typed. */
export function replyTo(text, { answer, mistakes }, tolerance) {
  const typed = typedNumber(text);
  const isNear = (value, reach = 1) => Math.abs(typed - value) <= reach * tolerance + 1e-12;
  if (Number.isNaN(typed)) return { verdict: "unread", html: "Type one decimal number, such as 0.25 or −1.5." };
  if (isNear(answer)) return { verdict: "right", html: "<b>That is right.</b>" };
  const mistake = mistakes.find(([value]) => isNear(value));
  const close = "Your answer is close. Check that you did not round too early.";
  const hint = mistake?.[1] ?? (isNear(answer, CLOSE_TOLERANCES) ? close : "Check each step again, or look at the worked solution.");
  return { verdict: "wrong", html: `<b>That is not right.</b> ${hint}` };
}
