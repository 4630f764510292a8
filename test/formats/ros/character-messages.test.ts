import { expect, test } from 'vitest';
import { CharacterMessages } from '../../../src/formats/ros/character-messages.js';
import { createPose } from '../../../src/rig/pose.js';
import { A, B, C, joint, open, robot } from '../../support/urdf.js';

test('a floating joint is sent, and a planar one is left to robot_state_publisher, but for a take', async () => {
  const joints = [joint('ab', 'a', 'b').replace('fixed', 'planar'), joint('bc', 'b', 'c').replace('fixed', 'floating')];
  const character = await open(robot(A, B, C, ...joints));
  const sent = (everyLink: boolean) =>
    new CharacterMessages(character, { everyLink })
      .transforms({ sec: 0, nanosec: 0 }, createPose(character.rig), '')
      .map(({ header, child_frame_id }) => `${header.frame_id} ${child_frame_id}`);
  expect(sent(false)).toEqual(['world a', 'b c']);
  expect(sent(true)).toEqual(['world a', 'a b', 'b c']);
});
