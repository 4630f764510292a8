// What a NumPy file holds is told by the names of its arrays.
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { startsWith, type ByteSource } from '../bytes.js';
import { NotARecording } from '../not-a-recording.js';
import { holdsSmpl } from '../smpl/parameters.js';
import { refusePickle } from '../smpl/pickled.js';
import { openSmplRecording } from '../smpl/recording.js';
import { holdsTraining, openTrainingArrays } from '../training/recording.js';
import { NPZ_MAGIC, readNumpy } from './read.js';

export async function openNumpyRecording(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  const { name: file } = source;
  // PyTorch's files are archives too, which open with their pickle.
  const head = Buffer.from(await source.read(0, 512));
  if (startsWith(head, NPZ_MAGIC) && head.includes('/data.pkl')) refusePickle(file);
  const arrays = await readNumpy(source);
  if (holdsTraining(arrays)) return openTrainingArrays(file, arrays, options);
  if (holdsSmpl(arrays)) return openSmplRecording(file, arrays, options);
  // AMASS keeps such a file beside each person's clips.
  if (arrays.has('betas') || arrays.has('shapedirs'))
    throw new NotARecording({ file, cause: "it holds a SMPL body's shape, and no motion", remedy: 'Name a clip.' });
  return (await import('../array/recording.js')).openArrayRecording(source, arrays, options);
}
