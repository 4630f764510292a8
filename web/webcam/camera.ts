// This device's cameras: which there are, which is chosen, and why one will not open.
import { signal } from '@preact/signals';
import { messageOf } from '../../src/errors.js';
import { remembered } from '../remembered.js';

/** A browser names its cameras only once the page may use them. */
export const cameras = signal<readonly MediaDeviceInfo[]>([]);
/** A device's id. Empty for the browser's own choice. */
export const chosenCamera = remembered('camera', '');

const TROUBLES: Readonly<Record<string, string>> = {
  NotAllowedError: 'The browser may not use the camera. Allow it in the address bar.',
  NotFoundError: 'No camera was found. Plug one in.',
  NotReadableError: 'The camera is busy. Close the program that uses it, or choose another in the Performer settings.',
};

export function explainCameraTrouble(error: unknown): string {
  return (error instanceof Error && TROUBLES[error.name]) || messageOf(error);
}

export async function listCameras(): Promise<void> {
  const devices = await navigator.mediaDevices.enumerateDevices();
  cameras.value = devices.filter(({ kind, deviceId }) => kind === 'videoinput' && deviceId !== '');
}

/** Opens the camera with that id. If it is not there, any other will do, unless `only`. */
export async function openCamera(id: string, only: boolean): Promise<MediaStream> {
  if (!isSecureContext)
    throw new Error(
      'A browser lends its camera only to localhost or HTTPS. Open the dashboard on the machine that runs Standin.',
    );
  const which = id ? { deviceId: { exact: id } } : { facingMode: 'user' };
  const video = { width: 640, height: 480, resizeMode: 'none', ...which };
  try {
    return await navigator.mediaDevices.getUserMedia({ video });
  } catch (error) {
    const absent = ['OverconstrainedError', 'NotFoundError'].includes((error as Error).name);
    if (id && absent && !only) return await openCamera('', false);
    throw error;
  } finally {
    void listCameras();
  }
}
