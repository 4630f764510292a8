export { createPath, type Path } from './path.js';
export { pathSchema, type PathFile } from './schema.js';
