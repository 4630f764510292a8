import type { Command } from 'commander';
import type { RecordingOptions } from '../body/recording.js';
import { InputError } from '../errors.js';
import { FileSet } from '../formats/file-identity.js';
import { withRecordingOptions } from './options.js';
import { printable, warn } from './report.js';

type Flags = RecordingOptions & { output?: string; motion?: string };

async function automap(name: string, flags: Flags): Promise<void> {
  const { output } = flags;
  if (output !== undefined && !/\.ya?ml$/i.test(output)) {
    throw new InputError({ file: output, cause: 'a mapping is YAML', remedy: 'End its name with .yaml.' });
  }
  if (output !== undefined) new FileSet([name, flags.motion, flags.layout]).refuseAsOutput(output);
  const { mappingToYaml } = await import('../formats/mapping/write.js');
  const { openCharacter } = await import('../formats/open-character.js');
  const { openRecording } = await import('../formats/open-recording.js');
  const { writeWholeFile } = await import('../formats/output-file.js');
  const { samplesOf } = await import('../mapping/solver/assign/samples.js');
  const { explainSolver } = await import('../mapping/solver/explain.js');
  const { planSolver } = await import('../mapping/solver/plan.js');
  const { planMapping } = await import('../mapping/plan.js');
  const { complainAbout } = await import('../mapping/complain.js');
  const complain = complainAbout(name);

  const character = await openCharacter(name);
  const recording = flags.motion === undefined ? undefined : await openRecording(flags.motion, flags);
  [...character.warnings, ...(recording?.warnings ?? [])].forEach(warn);
  let plan = planMapping(character, { version: 1 }, complain);
  if (plan.solver && recording) {
    const solver = planSolver(character, {}, complain, await samplesOf(recording));
    plan = { ...planMapping(character, { version: 1, solver: solver.section }, complain), solver };
  }
  if (output !== undefined)
    await writeWholeFile(output, (sink) => sink.write(mappingToYaml(plan, character.rig.names)));
  const lines = [
    ...(plan.solver ? explainSolver(character, plan.solver) : []),
    ...(plan.humanoid
      ? [`${character.name} is a humanoid, so each of its bones follows the same bone of the performer.`]
      : []),
    ...plan.hands.map(({ drive }) => `${drive.targets.join(', ')}: the performer's ${drive.measure}.`),
  ];
  process.stdout.write(`${printable(lines.join('\n'))}\n`);
}

export function addAutomapCommand(program: Command): void {
  const command = program
    .command('automap')
    .description('work out what drives each part of a character, explain it, and write it as a mapping file')
    .argument('<character>', 'a URDF, xacro, MJCF, glTF, VRM, FBX or BVH file, or stand, mannequin or cylinder')
    .option('-o, --output <file>', 'the mapping file to write, or replace (default: only explain)')
    .option('--motion <recording>', 'choose what suits this motion (default: the demo)');
  withRecordingOptions(command).action(automap);
}
