import { quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import type { Body, Frame } from '../../../src/body/body.js';
import { poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import type { TransformStamped } from '../../../src/recognise/ros/messages.js';
import { swapSides } from '../../../src/body/sides.js';
import { SkeletonAssembler, type AssemblerOptions } from '../../../src/recognise/ros/skeleton-assembler.js';
import { angleBetweenRotations, newQuat } from '../../../src/math/rotations.js';
import { FORWARD, LEFT, newVec3, UP } from '../../../src/math/vectors.js';
import {
  azure,
  edge,
  kinect2,
  openni,
  performer,
  ros4hri,
  stampAt,
  START,
  worstDistance,
} from '../../support/ros-trackers.js';

const TIMES = [0, 1, 2, 3, 4, 5].map((frame) => 4 + frame / 30);

/** Sends each transform as a message of its own. */
function assemble(
  transforms: TransformStamped[],
  options: Partial<AssemblerOptions> = {},
  fixed: TransformStamped[] = [],
) {
  const assembler = new SkeletonAssembler({ live: false, ...options });
  assembler.addTransforms({ transforms: fixed }, true, stampAt(0));
  const frames = transforms.flatMap((each) =>
    assembler.addTransforms({ transforms: [each] }, false, each.header.stamp),
  );
  return [...frames, ...assembler.finish()];
}

function expectPerformer(frames: Frame[], times = TIMES) {
  expect(frames).toHaveLength(times.length);
  frames.forEach(({ bodies }, at) => expect(worstDistance(bodies[0], performer(times[at]))).toBeLessThan(1e-9));
}

const idsOf = (frames: Frame[]) => frames.map(({ bodies }) => bodies.map(({ id }) => id).join(''));
const turned = (angle: number): Body => poseFigure({ pelvis: quat.setAxisAngle(newQuat(), UP, angle) }, [-2.5, 0, 0]);

describe('openni_tracker', () => {
  const messages = (options = {}) => TIMES.flatMap((time) => openni(performer(time), time, options));

  test('a live skeleton goes out with its last joint, at the time of its first', () => {
    const assembler = new SkeletonAssembler({ live: true });
    const results = messages().map((each) => assembler.addTransforms({ transforms: [each] }, false, stampAt(99)));
    expect(results.flatMap((frames, at) => (frames.length > 0 ? [at % 15] : []))).toEqual(TIMES.map(() => 14));
    expect(results.flat().map(({ time, tracker }) => [time, tracker])).toEqual(
      TIMES.map((time) => [START + time, 'nite']),
    );
  });

  test.for([true, false])("the sides are the performer's own when the tracker's are swapped: %s", (swapped) => {
    expectPerformer(assemble(messages({ swapped })));
  });

  test('the override wins over geometry', () => {
    const [{ bodies }] = assemble(messages(), { sides: 'as-named' });
    const right = performer(TIMES[0]).joints[JOINT.right_wrist].position;
    expect(vec3.distance(bodies[0].joints[JOINT.left_wrist].position, right)).toBeLessThan(1e-9);
  });

  test('a performer who turns round keeps their sides', () => {
    const angles = [0, 1, 2, 3];
    const frames = assemble(angles.flatMap((angle) => openni(turned(angle), angle / 30)));
    angles.forEach((angle, at) => expect(worstDistance(frames[at].bodies[0], turned(angle))).toBeLessThan(1e-9));
  });

  test('rotations are identity in T-pose, and hands and feet have none', () => {
    const { joints } = assemble(messages())[3].bodies[0];
    for (const name of ['torso', 'left_shoulder', 'right_elbow', 'left_knee'] as const) {
      expect(joints[JOINT[name]].hasRotation, name).toBe(true);
      expect(
        angleBetweenRotations(joints[JOINT[name]].rotation, performer(TIMES[3]).joints[JOINT[name]].rotation),
      ).toBeLessThan(1e-6);
    }
    expect([joints[JOINT.left_wrist].hasRotation, joints[JOINT.right_ankle].hasRotation]).toEqual([false, false]);
  });

  test.for([
    ['shuffled', ({ x, y, z, w }: { x: number; y: number; z: number; w: number }) => ({ x: w, y: -x, z: y, w: z })],
    ['zeros', () => ({ x: 0, y: 0, z: 0, w: 0 })],
    ['NaN', () => ({ x: NaN, y: 0, z: 0, w: 1 })],
  ] as const)('quaternions that are %s are dropped, and the positions stay', ([, spoil]) => {
    const frames = assemble(
      messages().map((each) => ({
        ...each,
        transform: { ...each.transform, rotation: spoil(each.transform.rotation) },
      })),
    );
    expectPerformer(frames);
    expect(frames.flatMap(({ bodies }) => bodies[0].joints).some((joint) => joint.hasRotation)).toBe(false);
  });

  test('listening from the middle of a skeleton loses that one only', () => {
    for (const skipped of [1, 7, 14]) expectPerformer(assemble(messages().slice(skipped)), TIMES.slice(1));
  });

  test('a lost message costs no frame, and its joint keeps its place', () => {
    for (const lost of [0, 4, 14]) {
      const frames = assemble(messages().toSpliced(30 + lost, 1));
      expect(frames).toHaveLength(TIMES.length);
      expect(worstDistance(frames[2].bodies[0], performer(TIMES[2]))).toBeLessThan(0.2);
      expectPerformer(frames.slice(3), TIMES.slice(3));
    }
  });

  test('a tracker of the upper body gives every frame, without legs', () => {
    const frames = assemble(messages().filter(({ child_frame_id }) => !/hip|knee|foot/.test(child_frame_id)));
    expectPerformer(frames);
    expect(frames[5].bodies[0].joints[JOINT.left_knee].confidence).toBe(0);
  });

  test('a joint that is NaN counts as not seen', () => {
    const spoilt = messages().map((each) =>
      each.child_frame_id === 'head_1' ? edge(4, 'openni_depth_frame', 'head_1', [NaN, 0, 0]) : each,
    );
    expect(assemble(spoilt.slice(0, 15))[0].bodies[0].joints[JOINT.head]).toMatchObject({
      confidence: 0,
      position: [0, 0, 0],
    });
  });

  test('stamps left at zero give way to the time of arrival', () => {
    const assembler = new SkeletonAssembler({ live: true });
    const transforms = openni(performer(0), 0).map((each) => ({
      ...each,
      header: { ...each.header, stamp: { sec: 0, nsec: 0 } },
    }));
    expect(assembler.addTransforms({ transforms }, false, stampAt(7))[0].time).toBe(START + 7);
  });

  test('a camera that is pitched and turned in a map is levelled through the tree', () => {
    const pitch = quat.setAxisAngle(newQuat(), LEFT, 0.4);
    const seen = messages({ parent: '/camera' }).map(({ child_frame_id, transform: { translation: at } }, order) => {
      const position = vec3.transformQuat(newVec3(), [at.x, at.y, at.z], quat.conjugate(newQuat(), pitch));
      return edge(TIMES[Math.floor(order / 15)], '/camera', child_frame_id, position);
    });
    const mount = [
      edge(0, 'map', 'tripod', [5, 6, 1], quat.setAxisAngle(newQuat(), UP, 2)),
      edge(0, '/tripod', 'camera', [0, 0, 0.3], pitch),
    ];
    expectPerformer(assemble(seen, {}, mount));
  });
});

describe('several people', () => {
  const cycles = (...present: string[]) =>
    present.flatMap((ids, cycle) =>
      ids.split('').flatMap((id, order) => openni(performer(0, { id, aside: order }), cycle / 30 + order * 5e-4)),
    );

  test('a recording has the people of one cycle in one frame, as they come and go', () => {
    const present = ['12', '12', '2', '12', '123', '3', '4'];
    expect(idsOf(assemble(cycles(...present)))).toEqual(present);
  });

  test('live, a newcomer joins with their second skeleton, and no frame is lost', () => {
    expect(idsOf(assemble(cycles('1', '12', '12', '12', '1', '1'), { live: true }))).toEqual([
      '1',
      '1',
      '12',
      '12',
      '1',
      '1',
    ]);
  });

  test.for([0.012, 0.02, 0.03])('people whose trackers are %f s out of step still share frames', (lag) => {
    const sent = TIMES.flatMap((time) => [
      ...openni(performer(0), time),
      ...openni(performer(0, { id: '2' }), time + lag),
    ]);
    expect(
      assemble(sent)
        .slice(2, -1)
        .map(({ bodies }) => bodies.length),
    ).toEqual([2, 2, 2, 2]);
  });

  test('of two trackers that run at once, the first is followed', () => {
    const both = TIMES.flatMap((time) => [
      ...openni(performer(time), time),
      ...kinect2(performer(0, { id: '5' }), time),
    ]);
    expect(idsOf(assemble(both))).toEqual(TIMES.map(() => '1'));
  });
});

describe('other trackers', () => {
  test('kinect2_tracker, whose y is up, comes out upright', () => {
    expectPerformer(assemble(TIMES.flatMap((time) => kinect2(performer(time), time))));
  });

  test.for(['before', 'after'])(
    'a ROS4HRI tree with static wrists is resolved, with its root sent %s its limbs',
    (order) => {
      const trees = TIMES.map((time) => ros4hri(performer(time, { id: 'ab3_x' }), time));
      const sent = trees.flatMap(({ root, moving }) => (order === 'before' ? [root, ...moving] : [...moving, root]));
      const frames = assemble(sent, { live: true }, trees[0].fixed);
      expectPerformer(frames);
      expect([frames[0].tracker, frames[0].bodies[0].id]).toEqual(['ros4hri', 'ab3_x']);
      expect(frames[0].bodies[0].joints[JOINT.left_wrist].confidence).toBe(1);
    },
  );

  test('a ROS4HRI body that is first seen from behind keeps its sides', () => {
    const { root, moving, fixed } = ros4hri(turned(Math.PI), 0);
    expect(worstDistance(assemble([root, ...moving], {}, fixed)[0].bodies[0], turned(Math.PI))).toBeLessThan(1e-9);
  });

  test("Azure Kinect's markers give all bodies, the turn of the head, and a loss", () => {
    const assembler = new SkeletonAssembler({ live: true });
    const bodies = [performer(4, { id: '3' }), performer(5, { id: '12', aside: 1 })];
    const [frame] = assembler.addMarkers(azure(bodies, 4), '/body_tracking_data', stampAt(4.1));
    expect(idsOf([frame])).toEqual(['312']);
    bodies.forEach((body, at) => expect(worstDistance(frame.bodies[at], body)).toBeLessThan(1e-9));
    expect(
      angleBetweenRotations(frame.bodies[0].joints[JOINT.head].rotation, bodies[0].joints[JOINT.head].rotation),
    ).toBeLessThan(1e-6);
    expect(assembler.addMarkers({ markers: [] }, '/obstacles', stampAt(4.2))).toEqual([]);
    const [lost] = assembler.addMarkers({ markers: [] }, '/body_tracking_data', stampAt(4.6));
    expect(lost.bodies).toEqual([]);
    expect(lost.time).toBeCloseTo(START + 4.5, 5);
  });
});

describe("Azure Kinect's sides", () => {
  const seen = (body: Body) =>
    new SkeletonAssembler({ live: true }).addMarkers(azure([body], 0), '/body_tracking_data', stampAt(0))[0].bodies[0];

  test('are kept for someone who is first seen from behind', () => {
    expect(worstDistance(seen(turned(Math.PI)), turned(Math.PI))).toBeLessThan(1e-9);
  });

  test('are put right where the feet show them to be swapped', () => {
    const relabelled = turned(0);
    swapSides(relabelled);
    expect(worstDistance(seen(relabelled), turned(0))).toBeLessThan(1e-9);
  });
});

describe('what is not a person', () => {
  test("a robot's links", () => {
    const names = [
      'body_link',
      'torso_link',
      'l_shoulder_link',
      'r_shoulder_link',
      'head_1',
      'torso_1',
      'l_shoulder_motor',
      'r_shoulder_motor',
    ];
    expect(assemble(TIMES.flatMap((time) => names.map((name) => edge(time, 'base', name, FORWARD))))).toEqual([]);
  });

  test('markers that happen to be numbered from 0', () => {
    const markers = azure([performer(0, { id: '0' })], 0).markers.map((marker, x) => ({
      ...marker,
      pose: { position: { x, y: 0, z: 0 } },
    }));
    expect(new SkeletonAssembler({ live: true }).addMarkers({ markers }, '/path', stampAt(0))).toEqual([]);
  });

  test('frames that form a loop', () => {
    const loop = [edge(0, 'a', 'openni_depth_frame', FORWARD), edge(0, 'openni_depth_frame', 'a', FORWARD)];
    expect(assemble(openni(performer(0), 0), {}, loop)).toEqual([]);
  });
});
