import { setImmediate as pass } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Turns } from '../../src/live/turns.js';

test('commands run one at a time, but one that waits for a file lets later ones by, and yields its choice', async () => {
  const [turns, log] = [new Turns(), [] as string[]];
  let fail = (_error: Error) => {};
  const slow = turns.run(async () => {
    const isWanted = turns.claim('source');
    await turns.aside(new Promise((_resolve, reject) => (fail = reject))).catch(() => log.push(`wanted ${isWanted()}`));
    throw new Error('bad');
  });
  const quick = (name: string) =>
    turns.run(async () => {
      turns.claim('source');
      log.push(name);
      if (name === 'b') fail(new Error());
      await pass();
      log.push(`${name} ends`);
    });
  await Promise.all([quick('a'), quick('b'), expect(slow).rejects.toThrow('bad'), turns.settled()]);
  await quick('c');
  expect(log).toEqual(['a', 'a ends', 'b', 'b ends', 'wanted false', 'c', 'c ends']);
});
