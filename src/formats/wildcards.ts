import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entriesOf, folded } from './file-names.js';

/** Shell wildcards, by the set of places in the pattern that a name's start can reach: a RegExp could take years. */
export function matcherOf(pattern: string): (name: string) => boolean {
  const parts = pattern.replace(/\*+/g, '*').match(/\[!?[^\]]+\]|[^]/g) ?? [];
  const fits = (part: string, letter: string): boolean => {
    if (part.length === 1) return part === '?' || part === letter;
    const ranges = [...part.slice(part[1] === '!' ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/g)];
    return ranges.some(([, first, last = first]) => first <= letter && letter <= last) !== (part[1] === '!');
  };
  const onward = (at: number): number[] => (parts[at] === '*' ? [at, at + 1] : [at]);
  return (name) => {
    let places = onward(0);
    for (const letter of name) {
      const next = places.flatMap((at) =>
        parts[at] === '*' ? onward(at) : parts[at] && fits(parts[at], letter) ? onward(at + 1) : [],
      );
      places = [...new Set(next)];
    }
    return !name.startsWith('.') && places.includes(parts.length);
  };
}

function matchesOf(pattern: string): string[] {
  if (!/[*?]/.test(pattern) || dirname(pattern) === pattern) return existsSync(pattern) ? [pattern] : [];
  // On Windows a bracket is a letter like any other.
  const matches = matcherOf(folded(basename(pattern)).replaceAll('[', '[[]'));
  return matchesOf(dirname(pattern)).flatMap((folder) =>
    entriesOf(folder)
      .filter((name) => matches(folded(name)))
      .sort()
      .map((name) => join(folder, name)),
  );
}

/** The files that an argument with `*` or `?` stands for, which Windows' shells leave to the program. Any other is itself. */
export function expandWildcards(argument: string): string[] {
  const matches = existsSync(argument) ? [] : matchesOf(argument);
  return matches.length > 0 ? matches : [argument];
}
