import { defineConfig } from 'vitest/config';
import { skipReporter } from './test/support/skip-reporter.js';

// Tests that change nothing global share a process, and so load and compile the source once.
const FOLDERS = 'body|formats|gesture|ik|mapping|math|pipeline|recognise|skin|tracking';
const [PURE, REST] = [`test/@(${FOLDERS})/**/*.test.ts`, `test/{*,!(${FOLDERS})/**/*}.test.ts`];
const IMPURE = ['urdf/character', 'usd/audio2face', 'usd/repair', 'numpy/refusals', 'rosbag/recording'].map(
  (name) => `test/formats/${name}.test.ts`,
);

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'pure', include: [PURE], exclude: IMPURE, isolate: false } },
      { extends: true, test: { name: 'rest', include: [REST, ...IMPURE] } },
    ],
    // Seconds of work in each of many short-lived services.
    env: { STANDIN_WARM_UP: '0' },
    setupFiles: ['test/support/seed.ts'],
    reporters: [skipReporter, 'default'],
    // Time-outs catch hangs only: speed is judged in the benchmarks.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI has cores, since many tests wait for a service.
    maxWorkers: 3,
  },
});
