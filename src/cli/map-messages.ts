// What `map` says of its clips. What many have in common is said once, and the others are listed at the end.
import type { Clip } from '../batch/data-set/map-all.js';
import { messageOf } from '../errors.js';
import { complain, inform, warn } from './report.js';

const NAMES_SHOWN = 10;

function listOf(names: readonly string[]): string {
  const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.slice(0, NAMES_SHOWN).join(', ') + rest;
}

export class MapMessages {
  readonly strays: string[] = [];
  private kept = 0;
  private hadTracker = false;
  /** The inputs that had each message, by its text without their names. */
  private readonly said = new Map<string, { readonly kind: string; readonly inputs: string[] }>();

  constructor(private readonly listsOutputs: boolean) {}

  tell(clip: Clip): void {
    const { status, input, outputs, error, warnings = [], notes = [] } = clip;
    if (status === 'stray') this.strays.push(input);
    if (status === 'kept') this.kept++;
    this.hadTracker ||= clip.kind === 'tracker';
    for (const text of warnings) if (this.isNew('warning', text, clip)) warn(text);
    for (const text of notes) if (this.isNew('note', text, clip)) inform(text);
    if (error !== undefined && this.isNew('error', messageOf(error), clip)) complain(error);
    if (status === 'written' && this.listsOutputs) inform(`${input} -> ${outputs.join(', ')}`);
  }

  /** `isPlain` is for a run with neither --clean nor --raw. */
  sumUp(isPlain: boolean): void {
    for (const { kind, inputs } of this.said.values()) {
      if (kind !== 'note' && inputs.length > 1)
        inform(`${kind}: as for ${inputs[0]}, so for ${inputs.length - 1} more: ${listOf(inputs.slice(1))}.`);
    }
    if (this.strays.length > 0) warn(`passed over, as not recordings: ${listOf(this.strays)}.`);
    if (this.kept > 0) inform(`Skipped ${this.kept} that ${this.kept === 1 ? 'was' : 'were'} done already.`);
    if (isPlain && this.hadTracker)
      inform("A tracker's recording comes out steadier with --clean, which looks ahead in it.");
  }

  private isNew(kind: string, text: string, { input, outputs }: Clip): boolean {
    const key = kind + [...outputs, input].reduce((rest, name) => rest.replaceAll(name, ''), text);
    const entry = this.said.get(key) ?? { kind, inputs: [] };
    this.said.set(key, entry);
    if (entry.inputs.at(-1) === input) return false;
    return entry.inputs.push(input) === 1;
  }
}
