/** An adult's leg from hip to ankle, in metres. */
export const ADULT_LEG = 0.86;

const UNITS = { metres: 1, centimetres: 0.01, millimetres: 0.001, inches: 0.0254, decimetres: 0.1 } as const;

export interface Units {
  readonly name: string;
  readonly metres: number;
}

/** The unit in which a leg of that length is a person's. Where no common unit fits, the leg is taken as an adult's. */
export function unitsOfLeg(length: number): Units {
  const known = Object.entries(UNITS).find(([, metres]) => length * metres > 0.6 && length * metres < 1.15);
  if (known) return { name: known[0], metres: known[1] };
  const metres = ADULT_LEG / length;
  return { name: `${Number((metres * 100).toPrecision(3))} cm, from an adult's leg`, metres };
}
