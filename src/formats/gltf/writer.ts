export { openGlbWriter } from './glb-writer.js';
export { openVrmaWriter } from './vrma-writer.js';
