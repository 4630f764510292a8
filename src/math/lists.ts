export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);
export const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);
export const most = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

/** The item with the highest score, if any is above −∞. Of those that differ only by rounding, the first. */
export function best<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item | undefined {
  const all = [...items];
  const scores = all.map((item) => scoreOf(item));
  const top = most(scores.filter((score) => !Number.isNaN(score)));
  return top === -Infinity ? undefined : all[scores.findIndex((score) => score >= top - 1e-7)];
}

/** At most `count` of the items, evenly spread. */
export function spread<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / count)]);
}
