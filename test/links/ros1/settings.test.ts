import { expect, test } from 'vitest';
import { ownAddress } from '../../../src/links/ros1/address.js';
import { readRos1Settings } from '../../../src/links/ros1/settings.js';

test('names resolve in the namespace, and remappings apply to resolved names', () => {
  const settings = readRos1Settings(
    ['joint_states:=~joints', '/tf:=people', '_mirror:=1', '--ros-args', '-r', 'a:=b'],
    { ROS_NAMESPACE: 'show' },
  );
  const names = ['/show/joint_states', '/tf', 'a', '~b', '/c'].map((name) => settings.resolve(name));
  expect(names).toEqual(['/show/standin/joints', '/show/people', '/show/a', '/show/standin/b', '/c']);
  expect([...settings.parameters]).toEqual([['mirror', '1']]);
});

test('the node listens where ROS_HOSTNAME or ROS_IP says, and otherwise on loopback for a local master', async () => {
  expect(await ownAddress(readRos1Settings([], { ROS_MASTER_URI: 'http://127.0.1.1:11311' }))).toBe('127.0.0.1');
  expect(await ownAddress(readRos1Settings([], { ROS_IP: '127.0.0.5' }))).toBe('127.0.0.5');
  expect(await ownAddress(readRos1Settings([], { ROS_IP: '127.0.0.5', ROS_HOSTNAME: '127.0.0.6' }))).toBe('127.0.0.6');
});

test("a master's address that is no URL is refused", () => {
  expect(() => readRos1Settings([], { ROS_MASTER_URI: 'robot:11311' })).toThrow(
    /ROS_MASTER_URI cannot be "robot:11311"/,
  );
});
