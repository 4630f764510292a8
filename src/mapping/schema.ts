import { z } from 'zod';
import { solverSection } from './solver/section.js';
import { examplesSection } from './examples/schema.js';
import { humanoidSection } from './humanoid/schema.js';
import { bodySection } from './solids/schema.js';
import { rootSection, rulesSection } from './rules/schema.js';

export const mappingSchema = z
  .strictObject({
    version: z.literal(1),
    humanoid: humanoidSection.optional(),
    solver: solverSection.optional(),
    rules: rulesSection.optional(),
    examples: examplesSection.optional(),
    root: rootSection.optional(),
    body: bodySection.optional(),
  })
  .meta({ title: 'Standin mapping' });

/** What a mapping file holds. */
export type Mapping = z.infer<typeof mappingSchema>;
