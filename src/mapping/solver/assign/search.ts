/** What an assignment costs. Drivers are numbered, and the last, `none`, is no part of the body. */
export interface CostTable {
  /** For each chain, the cost of each driver. Infinity rules one out. */
  readonly pairs: readonly (readonly number[])[];
  /** For each body part, the cost of its driving nothing. */
  readonly unused: readonly number[];
  /** The cost of each chain after the first that one part drives. */
  readonly shared: number;
}

export function totalCost({ pairs, unused, shared }: CostTable, drivers: readonly number[]): number {
  const ofParts = unused.map((cost, part) => {
    const count = drivers.filter((driver) => driver === part).length;
    return count === 0 ? cost : (count - 1) * shared;
  });
  return [...ofParts, ...drivers.map((driver, chain) => pairs[chain][driver])].reduce((a, b) => a + b, 0);
}

/**
 * The driver for each chain that gives the least total cost. Chains affect each other only through the set of parts
 * already in use, so dynamic programming over those sets is exact, and linear in the number of chains.
 */
export function cheapestAssignment({ pairs, unused, shared }: CostTable): number[] {
  type Way = { cost: number; drivers: number[] };
  let ways = new Map<number, Way>([[0, { cost: 0, drivers: [] }]]);
  for (const costs of pairs) {
    const next = new Map<number, Way>();
    for (const [used, way] of ways) {
      costs.forEach((pair, driver) => {
        const bit = driver < unused.length ? 1 << driver : 0;
        const cost = way.cost + pair + (bit === 0 ? 0 : used & bit ? shared : -unused[driver]);
        if (cost < (next.get(used | bit)?.cost ?? Infinity) - 1e-9) {
          next.set(used | bit, { cost, drivers: [...way.drivers, driver] });
        }
      });
    }
    ways = next;
  }
  return [...ways.values()].reduce((best, way) => (way.cost < best.cost - 1e-9 ? way : best)).drivers;
}
