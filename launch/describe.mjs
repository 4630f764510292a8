// Prints a character's URDF, with any xacro expanded, for the launch file.
import { InputError } from '../dist/errors.js';
import { openCharacter } from '../dist/formats/open-character.js';

const [model] = process.argv.slice(2);
try {
  const { looks } = await openCharacter(model);
  if (looks.kind !== 'urdf')
    throw new InputError({ file: model, cause: 'RViz shows only robots', remedy: 'Name a URDF, xacro or MJCF file.' });
  process.stdout.write(looks.xml);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
