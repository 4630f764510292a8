import { remembered } from '../remembered.js';
import type { Models } from './landmarker.js';

/** Off, the webcam and videos give the body alone, which is faster. */
export const faceAndHands = remembered('face-and-hands', true);

export const chosenModels = (): Models => ({ page: location.href, bodyOnly: !faceAndHands.peek() });
