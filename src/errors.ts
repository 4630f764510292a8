export interface Fault {
  file?: string;
  /** Where in the file, such as "line 12" or "byte 4096". */
  place?: string;
  cause: string;
  /** What the user can do about it, as a sentence. */
  remedy?: string;
}

/** A fault in what the user gave us. It is shown as one message, never as a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(readonly fault: Fault) {
    const where = [fault.file, fault.place].filter(Boolean).join(', ');
    const cause = /[.?!]$/.test(fault.cause) ? fault.cause : `${fault.cause}.`;
    super([where && `${where}:`, cause, fault.remedy].filter(Boolean).join(' '));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** A remedy for a name that is not among the valid ones: the nearest of them, if one is near, and then the list. */
export function suggestName(name: string, valid: readonly string[]): string {
  const shown = 60;
  const wanted = name.toLowerCase().slice(0, 100);
  let nearest: string | undefined;
  let least = Math.max(2, wanted.length / 3) + 0.5;
  for (const candidate of valid) {
    const distance = editDistance(wanted, candidate.toLowerCase().slice(0, 100));
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  const list = valid.slice(0, shown).join(', ') + (valid.length > shown ? ` and ${valid.length - shown} more` : '');
  return `${nearest === undefined ? '' : `Did you mean "${nearest}"? `}Valid names: ${list || 'none'}.`;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + Number(a[i] !== b[j])));
    above = row;
  }
  return above[b.length];
}
