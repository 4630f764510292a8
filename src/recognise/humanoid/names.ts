export { readName, type Finger, type NameHint, type Part } from '../../body/vocabulary.js';
