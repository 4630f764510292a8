import { defineConfig } from 'vitest/config';
import { skipReporter } from './test/support/skip-reporter.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    reporters: [skipReporter, 'default'],
    // Time-outs catch hangs only: speed is judged in the benchmarks.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI has cores, since many tests wait for a service.
    maxWorkers: 3,
  },
});
