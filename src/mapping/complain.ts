import { InputError } from '../errors.js';

/**
 * Refuses a part of a mapping. `path` leads to it, such as `['rules', 2, 'joint']`; whoever read the mapping turns
 * that into a file and a line.
 */
export type Complain = (path: readonly PropertyKey[], cause: string, remedy?: string) => never;

/** For code that sees only one section. */
export function within(complain: Complain, ...section: PropertyKey[]): Complain {
  return (path, cause, remedy) => complain([...section, ...path], cause, remedy);
}

/** For settings that were not read from a file, so that their faults have no line. */
export function complainAbout(file?: string): Complain {
  return (_path, cause, remedy) => {
    throw new InputError({ file, cause, remedy });
  };
}
