import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { JSDOM } from 'jsdom';
import { Quaternion, Vector3 } from 'three';
import URDFLoader from 'urdf-loader';
import { expect, test } from 'vitest';
import { openCharacter } from '../../src/formats/open-character.js';
import { displayUrdf } from '../../src/formats/urdf/display.js';
import { angleBetweenRotations } from '../../src/math/rotations.js';
import type { RobotLooks } from '../../src/rig/character.js';
import { freeRange } from '../../src/rig/joint-limits.js';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import { applyMimics, createPose, interpolatePoses } from '../../src/rig/pose.js';
import { needSharedFiles } from '../support/needs.js';
import { chainUrdf, turn, writeScratch } from '../support/performing.js';

const { DOMParser, Document, Element } = new JSDOM().window;
Object.assign(globalThis, { DOMParser, Document, Element });

function loadWithPeer(xml: string) {
  const robot = Object.assign(new URDFLoader(), { parseVisual: false }).parse(xml);
  for (const joint of Object.values(robot.joints)) joint.ignoreLimits = true;
  return robot;
}

test('every URDF loads, and its links are where urdf-loader puts them, from the file and from the display copy', async (context) => {
  const files = needSharedFiles(context, 'data/characters/urdf', /\.urdf(\.xacro)?$/i);
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const { rig, looks } = await openCharacter(file);
    const original = loadWithPeer(file.endsWith('.xacro') ? (looks as RobotLooks).xml : readFileSync(file, 'utf8'));
    const display = loadWithPeer(displayUrdf(rig, looks as RobotLooks, ''));
    const pose = createPose(rig);
    const shares = fc.sample(fc.integer({ min: 0, max: 1000 }), rig.joints.length);
    rig.joints.forEach((joint, index) => {
      const [lower, upper] = freeRange(rig, index).map((end) => Math.max(-3, Math.min(3, end)));
      pose.values[index] = lower + ((upper - lower) * shares[index]) / 1000;
      if (!joint.mimic) original.setJointValue(joint.name, pose.values[index]);
    });
    applyMimics(pose, rig);
    rig.joints.forEach(({ node }, index) => display.setJointValue(`j${node}`, pose.values[index]));
    const world = forwardKinematics(createWorldPose(rig), rig, pose);
    rig.names.forEach((name, node) => {
      for (const [link, tolerance] of [
        [original.links[name], 1e-9],
        [display.links[`n${node}`], 1e-3],
      ] as const) {
        expect(
          vec3.distance(world.positions[node], link.getWorldPosition(new Vector3()).toArray()),
          `${file} ${name}`,
        ).toBeLessThan(tolerance);
        expect(
          angleBetweenRotations(world.rotations[node], link.getWorldQuaternion(new Quaternion()).toArray()),
        ).toBeLessThan(tolerance);
      }
    });
  }
});

test('floating and planar joints rest at their origins, and take the transform that a Pose gives them', async () => {
  const urdf = chainUrdf(
    ['float', 'floating', '<origin xyz="1 0 0"/>'],
    ['plane', 'planar', '<origin xyz="0 2 0"/><axis xyz="0 0 1"/>'],
  );
  const { rig } = await openCharacter(writeScratch('robot.urdf', urdf));
  const pose = createPose(rig);
  const tip = () => forwardKinematics(createWorldPose(rig), rig, pose).positions[2];
  expect(tip()).toEqual([1, 2, 0]);
  pose.rotations.set(turn([0, 0, 1], Math.PI / 2), 4);
  expect(vec3.distance(tip(), [-1, 0, 0])).toBeLessThan(1e-12);
});

test('between two poses, positions go linearly and rotations at an even rate the short way round', async () => {
  const { rig } = await openCharacter(writeScratch('robot.urdf', chainUrdf(['a'])));
  const [a, b] = [createPose(rig), createPose(rig)];
  b.values[0] = b.rootPosition[0] = 2;
  Object.assign(
    b.rootRotation,
    [...turn([0, 0, 1], 2.4)].map((part) => -part),
  );
  const quarter = interpolatePoses(createPose(rig), rig, a, b, 0.25);
  expect([quarter.values[0], quarter.rootPosition[0]]).toEqual([0.5, 0.5]);
  expect(angleBetweenRotations(quarter.rootRotation, turn([0, 0, 1], 0.6))).toBeLessThan(1e-9);
});
