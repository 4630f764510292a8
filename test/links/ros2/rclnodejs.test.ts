import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadRclnodejs } from '../../../src/links/ros2/rclnodejs.js';

test('with ROS 2 sourced and no rclnodejs, the error says how to see why npm left it out', (context) => {
  vi.stubEnv('AMENT_PREFIX_PATH', '/opt/ros/humble');
  onTestFinished(() => void vi.unstubAllEnvs());
  const folders = createRequire(import.meta.url).resolve.paths('rclnodejs') ?? [];
  if (folders.some((folder) => existsSync(join(folder, 'rclnodejs')))) context.skip('rclnodejs is installed');
  expect(loadRclnodejs).toThrow(/rclnodejs, which is not installed.*npm ci --foreground-scripts/);
});
