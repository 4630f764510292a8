import { expect, test } from 'vitest';
import { z } from 'zod';
import { mappingSchema } from '../../src/mapping/schema.js';

test('the published JSON Schema is that of the mapping file (update it with `npx vitest -u schema-file`)', async () => {
  await expect(`${JSON.stringify(z.toJSONSchema(mappingSchema, { io: 'input' }), null, 2)}\n`).toMatchFileSnapshot(
    '../../docs/mapping.schema.json',
  );
});
