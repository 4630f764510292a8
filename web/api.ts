import type { Command } from '../src/protocol/commands.js';
import type { ErrorMessage } from '../src/protocol/status.js';
import { reportTrouble } from './state.js';

export function socketAddress(path: string): string {
  return new URL(path, location.href).href.replace(/^http/, 'ws');
}

/** Shows the service's refusal, if there is one. Returns whether it went through. */
async function post(path: string, type: string, body: BodyInit): Promise<boolean> {
  try {
    const response = await fetch(path, { method: 'POST', headers: { 'content-type': type }, body });
    reportTrouble('command', response.ok ? undefined : ((await response.json()) as ErrorMessage).message);
    return response.ok;
  } catch {
    reportTrouble('command', 'That did not reach the service. Try again.');
    return false;
  }
}

export function command(given: Command): void {
  void commandAndWait(given);
}

export function commandAndWait(given: Command): Promise<boolean> {
  return post('api/command', 'application/json', JSON.stringify(given));
}

const waiting = new Map<string, Command>();
let sending = false;

/** For a control that is being dragged: commands go in order, and of those with one key only the newest waits. */
export function commandLatest(key: string, given: Command): void {
  waiting.set(key, given);
  if (sending) return;
  sending = true;
  void (async () => {
    for (const [next, value] of waiting) {
      waiting.delete(next);
      await commandAndWait(value);
    }
    sending = false;
  })();
}

/** Characters first, so that a mapping dropped with its character finds it there. */
export async function openFiles(files: Iterable<File>, as?: 'recording'): Promise<void> {
  const isMapping = (file: File): number => Number(/\.ya?ml$/i.test(file.name));
  for (const file of [...files].sort((a, b) => isMapping(a) - isMapping(b))) {
    const query = new URLSearchParams({ name: file.name, ...(as && { as }) });
    if (!(await post(`api/file?${query}`, 'application/octet-stream', file))) return;
  }
}
