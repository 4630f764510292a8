import type { Mapping } from '../src/mapping/schema.js';
import type { Command } from '../src/protocol/commands.js';
import type { ErrorMessage, StatusMessage } from '../src/protocol/status.js';
import { cast, reportTrouble, unsettled } from './state.js';

export function socketAddress(path: string): string {
  return new URL(path, location.href).href.replace(/^http/, 'ws');
}

const showRefusal = (message: string | undefined): void => reportTrouble('command', message);

/** Returns the service's answer if it went through. `onRefusal` hears why not, or that there was no refusal. */
export async function post<Answer = object>(
  path: string,
  body: Command | Blob,
  onRefusal = showRefusal,
): Promise<Answer | undefined> {
  const [type, content] =
    body instanceof Blob ? ['application/octet-stream', body] : ['application/json', JSON.stringify(body)];
  try {
    const response = await fetch(path, { method: 'POST', headers: { 'content-type': type }, body: content });
    const answer: unknown = await response.json();
    onRefusal(response.ok ? undefined : (answer as ErrorMessage).message);
    return response.ok ? (answer as Answer) : undefined;
  } catch {
    onRefusal('That did not reach the service. Try again.');
    return undefined;
  }
}

export function command(given: Command): void {
  void commandAndWait(given);
}

export async function commandAndWait(given: Command): Promise<boolean> {
  return (await post('api/command', given)) !== undefined;
}

export async function changeMapping(changes: Partial<Mapping>): Promise<boolean> {
  const sent = (unsettled.value = { changes: { ...unsettled.peek()?.changes, ...changes } });
  const answer = await post<StatusMessage>('api/command', { type: 'mapping', changes });
  const isShown = !answer || answer.characterVersion === cast.peek()?.about.version;
  if (unsettled.peek() === sent) unsettled.value = isShown ? undefined : { ...sent, isDone: true };
  return answer !== undefined;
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
