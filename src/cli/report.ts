// What a command tells the user on standard error. Results go to standard output.
import { InputError, messageOf } from '../errors.js';

/** Names come from files, and must not be able to steer the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, '\uFFFD');
}

export function inform(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${printable(message)}\n`);
}

export function warn(message: string): void {
  inform(`warning: ${message}`);
}

/** One message for any failure. STANDIN_DEBUG adds the stack trace. */
export function complain(error: unknown): void {
  const advice = 'This is a fault in Standin. To report it, run again with STANDIN_DEBUG=1.';
  inform(error instanceof InputError ? `error: ${error.message}` : `error: ${messageOf(error)}. ${advice}`);
  if (process.env.STANDIN_DEBUG && error instanceof Error) inform(error.stack ?? '');
}

function timeLeft(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s left`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}

/** Shows how far long work has come: in place on a terminal, and as an occasional line elsewhere. */
export function progressOf(label: string): (share: number, detail?: string) => void {
  const { isTTY } = process.stderr;
  const interval = isTTY ? 100 : 5000;
  const began = performance.now();
  let next = began + Math.max(interval, 1000);
  let shown = false;
  return (share, detail) => {
    if (share >= 1 && shown && isTTY) process.stderr.write('\r\x1b[K');
    if (!(share > 0 && share < 1) || performance.now() < next) return;
    [next, shown] = [performance.now() + interval, true];
    const left = timeLeft((((performance.now() - began) / 1000) * (1 - share)) / share);
    const line = `${printable(label)}: ${[`${Math.floor(share * 100)}%`, detail, left].filter(Boolean).join(', ')}`;
    // A line that wraps cannot be drawn over.
    process.stderr.write(isTTY ? `\r\x1b[K${line.slice(1 - (process.stderr.columns || 80))}` : `${line}\n`);
  };
}
