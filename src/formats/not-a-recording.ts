import { InputError } from '../errors.js';

/** A file that holds something else, such as notes or an avatar at rest, as against a recording with a fault. */
export class NotARecording extends InputError {}
