import { expect, test } from 'vitest';
import { z } from 'zod';
import * as library from '../src/index.js';
import { mappingSchema } from '../src/mapping/schema.js';

test("the library's example runs as docs/library.md shows it", async () => {
  const { createPipeline, createWorldPose, forwardKinematics, loadCast, openRecording } = library;
  const cast = await loadCast({ character: 'stand' });
  const recording = await openRecording('demo');
  const pipeline = createPipeline(cast, { kind: recording.kind });
  const { rig } = cast.character;
  const world = createWorldPose(rig);
  const heights = [];
  for await (const frame of recording.frames()) {
    heights.push(
      forwardKinematics(world, rig, pipeline.process(frame)[0].pose).positions[rig.names.indexOf('desk')][2],
    );
  }
  expect(heights).toHaveLength(recording.frameCount);
  expect(heights[0]).toBeCloseTo(1.2, 1);
});

test('the published JSON Schema is that of the mapping file (update it with `npx vitest -u test/index`)', async () => {
  await expect(`${JSON.stringify(z.toJSONSchema(mappingSchema, { io: 'input' }), null, 2)}\n`).toMatchFileSnapshot(
    '../docs/mapping.schema.json',
  );
});
