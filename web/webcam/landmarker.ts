// MediaPipe's models, for a worker.
import type { Holistic, Results } from '@mediapipe/holistic';
import type { Sighting } from '../../src/body/holistic.js';
import type { Landmark } from '../../src/body/mediapipe.js';
import { isSoftware } from '../graphics.js';
import { importAsPage } from './page-shim.js';

export interface Models {
  /** The dashboard's address, under which they are served. */
  readonly page: string;
  /** Holistic cannot leave out the face and hands, so the body alone has a library of its own. */
  readonly bodyOnly: boolean;
}

/** Finds the performer in a picture. Its time, in seconds, must be later than the last one's. */
export type Landmarker = (picture: ImageBitmap | OffscreenCanvas, time: number) => Promise<Sighting | undefined>;

/** Holistic's build has minified the name of the world landmarks to `za`. */
type Found = Partial<Results & Record<'poseWorldLandmarks' | 'za', Landmark[]>>;

export async function loadLandmarker({ page, bodyOnly }: Models): Promise<Landmarker> {
  const name = bodyOnly ? 'pose' : 'holistic';
  const locateFile = (file: string): string => new URL(`${name}/${file}`, page).href;
  importAsPage(locateFile(`${name}.js`));
  const libraries = self as unknown as Record<'Pose' | 'Holistic', typeof Holistic>;
  const library = new libraries[bodyOnly ? 'Pose' : 'Holistic']({ locateFile });
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  // The service does the smoothing. The packages' types lack `useCpuInference`, and the time that `send` takes.
  const options = { modelComplexity: 1, smoothLandmarks: false, useCpuInference: !gl || isSoftware(gl) } as const;
  library.setOptions({ ...options, ...(!bodyOnly && { refineFaceLandmarks: true }) });
  const send = library.send.bind(library) as (input: { image: unknown }, milliseconds: number) => Promise<void>;
  let found: Found = {};
  library.onResults((results) => void (found = results));
  await library.initialize();

  return async (picture, time) => {
    found = {};
    await send({ image: picture }, time * 1000);
    if (found.image instanceof ImageBitmap) found.image.close();
    const [world, image] = [found.poseWorldLandmarks ?? found.za, found.poseLandmarks];
    if (!world || !image) return undefined;
    const hands = { left: found.leftHandLandmarks, right: found.rightHandLandmarks };
    return { aspect: picture.width / picture.height, world, image, face: found.faceLandmarks, hands };
  };
}
