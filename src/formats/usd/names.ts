/** The joint that Omniverse needs above the hips. */
export const ROOT_JOINT = 'Root';

const LONGEST_NAME = 100;

/**
 * A name as an ASCII identifier, which every version of USD takes. Accents are dropped; other letters become their
 * code points, so that "頭" is "u982D" whatever else the file holds; the rest becomes "_".
 */
export function identifier(name: string, fallback: string): string {
  const plain = name
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/(?![A-Za-z0-9])[\p{L}\p{N}]/gu, (letter) => `u${letter.codePointAt(0)?.toString(16).toUpperCase()}`)
    .replace(/\W/g, '_')
    .slice(0, LONGEST_NAME);
  return /[A-Za-z0-9]/.test(plain) ? plain.replace(/^\d/, '_$&') : fallback;
}

/** Hands out identifiers that differ from each other, in more than letter case, since some become file names. */
export class Namer {
  private readonly lastSuffix = new Map<string, number>();

  constructor(...reserved: string[]) {
    for (const name of reserved) this.lastSuffix.set(name.toLowerCase(), 1);
  }

  take(name: string, fallback: string): string {
    const stem = identifier(name, fallback);
    let suffix = this.lastSuffix.get(stem.toLowerCase()) ?? 1;
    let unique = stem;
    while (this.lastSuffix.has(unique.toLowerCase())) unique = `${stem}_${++suffix}`;
    this.lastSuffix.set(stem.toLowerCase(), suffix).set(unique.toLowerCase(), 1);
    return unique;
  }
}
