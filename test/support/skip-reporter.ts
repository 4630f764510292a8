import type { Reporter } from 'vitest/node';

/** Says why tests were skipped, which the default reporter does not. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const counts = new Map<string, number>();
    for (const test of modules.flatMap((module) => [...module.children.allTests('skipped')])) {
      const result = test.result();
      const reason = (result.state === 'skipped' && result.note) || 'no reason given';
      const kind = reason.replace(/^needs \.\.\/shared.*/, 'needs ../shared');
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
    }
    for (const [reason, count] of counts) console.log(`Skipped ${count}: ${reason}`);
  },
};
