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

/** Shows how far long work has come: in place on a terminal, and as an occasional line elsewhere. */
export function progressOf(label: string): (share: number) => void {
  const interval = process.stderr.isTTY ? 100 : 5000;
  let next = performance.now() + Math.max(interval, 1000);
  let shown = false;
  return (share) => {
    if (share >= 1 && shown && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
    if (share >= 1 || performance.now() < next) return;
    [next, shown] = [performance.now() + interval, true];
    const line = `${printable(label)}: ${Math.floor(share * 100)}%`;
    process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${line}` : `${line}\n`);
  };
}
