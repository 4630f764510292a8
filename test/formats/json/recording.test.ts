import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { JOINT } from '../../../src/body/joints.js';
import { AZURE_KINECT, KINECT_V2, MEDIAPIPE } from '../../../src/body/layouts.js';
import { InputError } from '../../../src/errors.js';
import { toSkeletonMessage } from '../../../src/protocol/skeleton.js';
import {
  expectPoses,
  inPicture,
  performance,
  readJson,
  SENSORS,
  tracked,
  worldLandmarks,
  type Point,
} from '../../support/tracker-files.js';

const bodies = performance();
const others = performance(12, 9);
const jsonLines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const cameraJoints = (points: Point[]) =>
  points.map(([cameraX, cameraY, cameraZ]) => ({
    depthX: 0.5,
    depthY: 0.5,
    cameraX,
    cameraY,
    cameraZ,
    orientationW: 1,
  }));
const kinectron = tracked(bodies, KINECT_V2).map((points, index) => ({
  bodyIndex: 3,
  tracked: true,
  trackingId: '72057594037928243',
  joints: cameraJoints(points),
  record_startime: 1_518_026_639_637,
  record_timestamp: 11 + 40 * index,
}));
const world = bodies.map(worldLandmarks);
const messages = bodies.map((body, index) => toSkeletonMessage({ time: 100 + index / 25, bodies: [body] }));

describe('Kinectron', () => {
  it('gives a recorded body under its id, at its times', async () => {
    const { all } = await readJson(JSON.stringify(kinectron));
    expectPoses(all, bodies);
    expect([all[2].time, all[2].bodies[0].id]).toEqual([0.08, '72057594037928243']);
  });

  it('gives the tracked bodies of whole body frames', async () => {
    const frames = kinectron.map((body, index) => ({
      bodies: [{ bodyIndex: 0, tracked: false }, index === 3 ? { ...body, tracked: false } : body],
      floorClipPlane: { x: 0, y: 1, z: 0, w: 1 },
    }));
    const { all } = await readJson(JSON.stringify(frames));
    expect(all[3].bodies).toEqual([]);
    expectPoses(all.toSpliced(3, 1), bodies.toSpliced(3, 1));
  });

  it('gives the bodies of an Azure Kinect', async () => {
    const frames = tracked(bodies, AZURE_KINECT, SENSORS.optical, 1000).map((points) => ({
      id: 4,
      skeleton: { joints: cameraJoints(points) },
    }));
    const { all } = await readJson(JSON.stringify(frames));
    expectPoses(all, bodies);
    expect(all[0].bodies[0].id).toBe('4');
  });
});

describe("Azure Kinect's offline processor", () => {
  const people = [bodies, others].map((each) => tracked(each, AZURE_KINECT, SENSORS.optical, 1000));
  const document = (kept: (label: string) => boolean) => {
    const keep = <Item>(items: readonly Item[]) => items.filter((_, joint) => kept(AZURE_KINECT.joints[joint][0]));
    return {
      bone_list: [['SPINE_CHEST', 'SPINE_NAVEL']],
      frames: bodies.map((_, frame) => ({
        bodies: (frame === 0 ? [] : people).map((frames, person) => ({
          body_id: person + 5,
          joint_orientations: keep(frames[frame]).map(() => [0.5, 0.5, 0.5, 0.5]),
          joint_positions: keep(frames[frame]),
        })),
        frame_id: frame,
        timestamp_usec: 200_000 + 200_000 * frame,
      })),
      joint_names: keep(AZURE_KINECT.joints).map(([label]) => label.toUpperCase()),
      source_file: 'C:\\takes\\"one" [2].mkv',
    };
  };

  it.each([
    [32, () => true],
    [26, (label: string) => !/hand|thumb/.test(label)],
  ])('gives every body, with %i joints', async (_, kept) => {
    const { all, assumed } = await readJson(JSON.stringify(document(kept), undefined, 4));
    expect(assumed).toMatchObject({ units: 'millimetres', axes: '-y up, -z forward, +x left', times: 'microseconds' });
    expect([all[0].bodies, all[1].time, all[1].bodies.map(({ id }) => id)]).toEqual([[], 0.2, ['5', '6']]);
    expectPoses(all.slice(1), bodies.slice(1));
    expectPoses(
      all.slice(1).map((frame) => frame.bodies[1]),
      others.slice(1),
    );
  });
});

describe('MediaPipe', () => {
  const triples = world.map((landmarks) => landmarks.map(({ x, y, z }) => [x, y, z]));
  const labels = MEDIAPIPE.joints.map(([label]) => label);

  it.each<[string, string]>([
    ['bare arrays', JSON.stringify(triples)],
    ['an array a line', jsonLines(triples)],
    ['flat arrays', JSON.stringify(triples.map((points) => points.flat()))],
    ['objects', JSON.stringify(world)],
    ['results of the tasks API', jsonLines(world.map((landmarks) => ({ worldLandmarks: [landmarks] })))],
    [
      'protocol buffers as JSON',
      JSON.stringify({ frames: world.map((landmark) => ({ pose_world_landmarks: { landmark } })) }),
    ],
    [
      'an object of frames',
      JSON.stringify(Object.fromEntries(world.map((landmarks, index) => [`frame_${index}`, landmarks]))),
    ],
    [
      'joints by name',
      JSON.stringify(
        world.map((landmarks) =>
          Object.fromEntries(labels.map((label, index) => [label.toUpperCase(), landmarks[index]]).toReversed()),
        ),
      ),
    ],
    [
      'documents one after another',
      world.map((landmarks) => JSON.stringify({ keypoints3D: landmarks }, undefined, 1)).join('\n'),
    ],
  ])('gives world landmarks saved as %s', async (_, text) => {
    const { all, warnings } = await readJson(text);
    expectPoses(all, bodies);
    expect(all[0].bodies[0].joints[JOINT.head].hasRotation).toBe(true);
    expect(warnings).toEqual([]);
  });

  it('keeps a foot on the floor where the landmarks hold the hips still', async () => {
    const { all } = await readJson(JSON.stringify(world));
    const lowest = all.map(({ bodies: [{ joints }] }) =>
      Math.min(joints[JOINT.left_ankle].position[2], joints[JOINT.right_ankle].position[2]),
    );
    expect(Math.max(...lowest) - Math.min(...lowest)).toBeLessThan(1e-9);
  });

  it('takes a stated rate, and frames without landmarks as lost', async () => {
    const frames = [null, [], { landmarks: null }, ...world.map((landmarks) => ({ landmarks }))];
    const { all } = await readJson(JSON.stringify({ fps: 5, frames }));
    expect(all.slice(0, 4).map((frame) => [frame.time, frame.bodies.length])).toEqual([
      [0, 0],
      [0.2, 0],
      [0.4, 0],
      [0.6, 1],
    ]);
  });

  it('travels as the image landmarks beside the world ones show', async () => {
    const frames = [0, 0.8].map((left) => ({
      poseLandmarks: inPicture(bodies[0], 16 / 9, [0, left, 0]),
      poseWorldLandmarks: world[0],
    }));
    const [before, after] = (await readJson(JSON.stringify(frames))).all.map(
      (frame) => frame.bodies[0].joints[JOINT.left_hip].position,
    );
    expect(after[1] - before[1]).toBeCloseTo(0.8, 1);
  });

  it.each([16 / 9, 1, 9 / 16])(
    'finds the shape of a picture of aspect %d from image landmarks alone, and warns',
    async (aspect) => {
      const { all, warnings } = await readJson(
        JSON.stringify(bodies.map((body) => ({ landmarks: inPicture(body, aspect) }))),
      );
      expectPoses(all, bodies, 0.13);
      expect(warnings).toEqual([expect.stringContaining('image landmarks')]);
    },
  );
});

describe('our own messages', () => {
  it('come back as they were written, rotations too', async () => {
    const { all, kind } = await readJson(jsonLines([{ time: 99.96, bodies: [] }, ...messages]));
    expect(kind).toBe('tracker');
    expectPoses(all.slice(1), bodies, 1e-12);
    expect(all[3].time).toBeCloseTo(0.12, 9);
    expect(all[3].bodies[0].joints[JOINT.left_elbow].rotation[2]).toBeCloseTo(
      bodies[2].joints[JOINT.left_elbow].rotation[2],
      12,
    );
  });

  it('name the line and the joint that is wrong', async () => {
    const text = jsonLines(messages.slice(0, 3)) + jsonLines(messages.slice(3)).replace('left_elbow', 'left_elbo');
    await expect(readJson(text)).rejects.toThrow(/take.json, line 4, bodies.0.joints: .*Did you mean "left_elbow"/);
  });
});

describe('JSON as it is found', () => {
  const forms = {
    array: JSON.stringify(kinectron),
    object: JSON.stringify({ frames: kinectron }, undefined, 2),
    lines: jsonLines(kinectron),
    messages: jsonLines(messages),
  };

  it.each(Object.entries(forms))('as %s gives the same frames however it is saved', async (_, text) => {
    const { all } = await readJson(text);
    for (const saved of [
      `\uFEFF${text}`,
      Buffer.from(`\uFEFF${text}`, 'utf16le'),
      text.replaceAll('\n', '\r\n\r\n'),
      gzipSync(text),
    ]) {
      expect((await readJson(saved)).all).toEqual(all);
    }
  });

  it.each(Object.entries(forms))('as %s plays up to a cut, with a warning', async (_, text) => {
    const { all, warnings } = await readJson(text.slice(0, -300));
    expectPoses(all, bodies.slice(0, -1));
    expect(warnings).toEqual([expect.stringContaining('cut short')]);
  });

  it("may have Python's NaN for a joint", async () => {
    const { all } = await readJson(forms.array.replace(/"cameraX":[^,]+/, '"cameraX": NaN'));
    expect(all.slice(0, 2).map((frame) => frame.bodies[0].joints[JOINT.pelvis].confidence)).toEqual([0, 1]);
  });

  it.each([
    ['{"name": "standin", "version": "1.0.0"}', 'it is not a recording'],
    ['[]', 'it is not a recording'],
    ['[{"bodies": []}, {"bodies": []}]', 'nobody is tracked'],
    [JSON.stringify([world[0].map(() => [0, 0, 0])]), 'nobody is tracked'],
    [JSON.stringify([world[0].slice(0, 21)]), 'its skeletons have 21 joints'],
    [
      JSON.stringify(world.map((landmarks) => landmarks.map((_, index) => landmarks[(index * 7) % 33]))),
      'not a human skeleton',
    ],
    [JSON.stringify([world[0], world[1], world[2].slice(1)]), 'a skeleton has 32 joints where the others have 33'],
    [forms.lines.replace('\n{', '\n{"a": 1}\n{{'), 'line 3: it is not valid JSON'],
    [forms.array.slice(0, 200), 'cut short before its first whole frame'],
    ['['.repeat(100_000), 'nests deeper'],
  ])('is refused with its cause, case %#', async (text, message) => {
    await expect(readJson(text)).rejects.toThrow(message);
  });

  it('gives a clear error or finite frames, whatever the damage', async () => {
    const added = fc.array(fc.constantFrom(...'{}[]",:\\\n-e9'.split(''), 'null', '1e999'), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.values(forms)),
        fc.nat(),
        fc.nat(30),
        added,
        async (text, place, removed, parts) => {
          const at = place % text.length;
          const result = await readJson(text.slice(0, at) + parts.join('') + text.slice(at + removed)).catch(
            (error: unknown) => error as Error,
          );
          if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
          else expect(result.all.filter(({ time }) => Number.isFinite(time))).toHaveLength(result.frameCount);
        },
      ),
      { numRuns: Number(process.env.RUNS ?? 100) },
    );
  });
});
