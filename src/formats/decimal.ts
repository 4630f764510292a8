/** A number with no trailing zeros, and no −0. Six decimals are a micrometre. Infinity is spelled as C reads it. */
export function decimal(value: number, decimals = 6): string {
  const scale = 10 ** decimals;
  return String(Math.round(value * scale) / scale || 0).replace('Infinity', 'inf');
}
