// From how a face differs from its neutral to the weights of ARKit's blend shapes.
import { DEGREE, lerp, smoothstep } from '../math/scalars.js';
import type { FaceMeasures } from './face-measures.js';
import type { NeutralFace } from './face-neutral.js';
import { ramp } from './face-presets.js';

/** Where each movement starts to show, above the mesh's noise, and where it is full. In spans of the eyes. */
const BROW_UP = [0.008, 0.045] as const;
const BROW_DOWN = [-0.012, -0.045] as const;
const GAZE_ASIDE = [0.003, 0.04] as const;
const GAZE_UPRIGHT = [0.004, 0.022] as const;
const LIPS_APART = [0.012, 0.37] as const;
const LIPS_FUNNELLED = [0.03, 0.13] as const;
const MOUTH_WIDER = [0.025, 0.12] as const;
const MOUTH_NARROWER = [-0.045, -0.15] as const;
const CORNER_UP = [0.008, 0.06] as const;
const CORNER_DOWN = [-0.02, -0.05] as const;
const MOUTH_ASIDE = [0.02, 0.07] as const;
/** The same for the lids, where 0 is shut and 1 is the eye at rest. */
const LIDS_CLOSING = [0.78, 0.2] as const;
const LIDS_WIDENING = [1.2, 1.6] as const;
/** The mesh half closes one eye with the other, so they differ only from here on, as in a wink. */
const WINK = [0.3, 0.55] as const;
/** As the head turns from the camera, the far side of the mesh becomes a guess, and both sides take their mean. */
const TURNED = [12 * DEGREE, 25 * DEGREE] as const;

/** `turn` is the angle in radians by which the head has turned aside from the camera. */
export function shapesOf(face: FaceMeasures, neutral: NeutralFace, turn: number): Record<string, number> {
  const moved = (name: keyof FaceMeasures): number => face[name] - neutral[name];
  const frontal = 1 - smoothstep(...TURNED, turn);
  const apart = (left: number, right: number, share: number): number[] =>
    [left, right].map((own) => lerp((left + right) / 2, own, share));
  const pair = (part: 'innerBrow' | 'outerBrow' | 'corner'): number[] =>
    apart(moved(`${part}Left`), moved(`${part}Right`), frontal);

  const [leftLid, rightLid] = (['eyeLeft', 'eyeRight'] as const).map(
    (eye) => (face[eye] / neutral[eye] - neutral.shut) / (1 - neutral.shut),
  );
  const lids = apart(leftLid, rightLid, frontal * smoothstep(...WINK, Math.abs(leftLid - rightLid)));
  const aside = [1, -1].map((sign) => ramp(...GAZE_ASIDE, sign * moved('gazeLeft')));
  const [innerBrows, outerBrows, corners] = [pair('innerBrow'), pair('outerBrow'), pair('corner')];
  const wider = ramp(...MOUTH_WIDER, moved('mouthWidth'));
  const rounded = ramp(...MOUTH_NARROWER, moved('mouthWidth'));
  const funnelled = ramp(...LIPS_FUNNELLED, moved('lipGap'));

  const shapes: Record<string, number> = {
    browInnerUp: ramp(...BROW_UP, (innerBrows[0] + innerBrows[1]) / 2),
    jawOpen: ramp(...LIPS_APART, moved('lipGap')),
    mouthFunnel: rounded * funnelled,
    mouthPucker: rounded * (1 - funnelled),
  };
  ['Left', 'Right'].forEach((side, at) => {
    // A smile both lifts a corner and widens the mouth. Either alone is as likely to be a nod or a vowel.
    const smile = Math.sqrt(ramp(...CORNER_UP, corners[at]) * wider);
    shapes[`eyeBlink${side}`] = ramp(...LIDS_CLOSING, lids[at]);
    shapes[`eyeWide${side}`] = ramp(...LIDS_WIDENING, lids[at]);
    shapes[`eyeLookOut${side}`] = aside[at];
    shapes[`eyeLookIn${side}`] = aside[1 - at];
    shapes[`eyeLookUp${side}`] = ramp(...GAZE_UPRIGHT, moved('gazeUp'));
    shapes[`eyeLookDown${side}`] = ramp(...GAZE_UPRIGHT, -moved('gazeUp'));
    shapes[`browOuterUp${side}`] = ramp(...BROW_UP, outerBrows[at]);
    shapes[`browDown${side}`] = ramp(...BROW_DOWN, innerBrows[at]);
    shapes[`mouthSmile${side}`] = smile;
    shapes[`mouthStretch${side}`] = Math.max(0, wider - smile);
    shapes[`mouthFrown${side}`] = ramp(...CORNER_DOWN, Math.max(...corners));
    shapes[`mouth${side}`] = frontal * ramp(...MOUTH_ASIDE, (1 - 2 * at) * moved('mouthLeft'));
  });
  return shapes;
}
