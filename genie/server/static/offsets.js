// Genie counts code points, and JavaScript counts UTF-16 units: an emoji is one, or two.

const width = (text, unit) => (text.codePointAt(unit) > 0xffff ? 2 : 1);

/** A map from each of these code-point offsets to its UTF-16 offset. */
export function toUnits(text, points) {
  const units = new Map();
  let [point, unit] = [0, 0];
  for (const wanted of [...points].sort((a, b) => a - b)) {
    for (; point < wanted && unit < text.length; point++) unit += width(text, unit);
    units.set(wanted, unit);
  }
  return units;
}

export function toPoints(text, units) {
  let points = 0;
  for (let unit = 0; unit < units; unit += width(text, unit)) points++;
  return points;
}
