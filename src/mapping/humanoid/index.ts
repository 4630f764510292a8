export { createHumanoidMapper } from './mapper.js';
export { planHumanoid, type HumanoidPlan } from './plan.js';
export { humanoidSection, type HumanoidSection } from './schema.js';
