import { InvalidArgumentError, type Command } from 'commander';
import { isOutput, OUTPUTS } from '../links/links.js';
import { LEAST_SCALE } from '../protocol/status.js';
import type { ServeOptions } from './service.js';
import { numberBetween, withPerformanceOptions, withRecordingOptions } from './options.js';
import { complain, inform, warn } from './report.js';
import { ENDING_SIGNALS } from './signals.js';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function collectOutput(value: string, earlier?: string[]): string[] {
  if (isOutput(value)) return collect(value, earlier);
  throw new InvalidArgumentError(`Give ${OUTPUTS}.`);
}

/** Takes ROS's own arguments off the command line: all from `--ros-args` on, and ROS 1's `name:=value`. */
export function splitRosArguments(words: readonly string[]): { ours: string[]; ros: string[] } {
  if (words[2] !== 'serve') return { ours: [...words], ros: [] };
  const start = words.includes('--ros-args') ? words.indexOf('--ros-args') : words.length;
  const isRemapping = (word: string): boolean => /^[\w/~]+:=/.test(word);
  const before = words.slice(0, start);
  return {
    ours: before.filter((word) => !isRemapping(word)),
    ros: [...before.filter(isRemapping), ...words.slice(start)],
  };
}

export function addServeCommand(program: Command, rosArguments: readonly string[]): void {
  const command = program
    .command('serve')
    .description('run the dashboard and stream joint states')
    .argument('[source]', "a recording, or demo, ws, webcam, ros2, ros1 or vmc (default: the show's, or demo)")
    .option('--show <folder>', 'keep the show in this folder, and open what it holds')
    .option('--host <host>', 'the address to listen on; any other than loopback needs the token', '127.0.0.1')
    .option(
      '--port <port>',
      'the port to listen on; 0 picks a free one',
      numberBetween(0, 65_535, { whole: true }),
      8470,
    )
    .option('--record <file>', 'record a take to this .mcap file')
    .option('--publish <output>', `also send to ${OUTPUTS}; may be repeated`, collectOutput)
    .option(
      '--control <topic=joints>',
      'command these joints of a real robot on CONTROLLER/joint_trajectory or CONTROLLER/commands; may be repeated',
      collect,
    )
    .option(
      '--control-scale <share>',
      'the share of its limits that the robot may use (default: 1)',
      numberBetween(LEAST_SCALE, 1),
    )
    .option(
      '--control-acceleration <limit>',
      "in rad/s², where the robot's file has none (default: 10)",
      numberBetween(0.01, 1000),
    )
    .option(
      '--control-tolerance <angle>',
      'radians behind at which the robot is stopped (default: 0.3)',
      numberBetween(0.001, 10),
    )
    .option('--gestures <file>', 'a gesture set to spot, and to save taught gestures in')
    .option(
      '--bind <gesture=action>',
      'make a gesture calibrate, record, freeze, mirror or character:NAME; may be repeated',
      collect,
    )
    .addHelpText('after', "\nROS's own arguments come last: --ros-args ... for ROS 2, and NAME:=VALUE for ROS 1.");
  withRecordingOptions(withPerformanceOptions(command)).action(
    async (source: string | undefined, flags: Omit<ServeOptions, 'source' | 'rosArguments'>) => {
      const { startService } = await import('./service.js');
      const service = await startService({ ...flags, source, rosArguments }, warn);
      let isStopping = false;
      const stop = (): void => {
        if (isStopping) return;
        isStopping = true;
        // A later signal ends the process at once. `ros2 launch` and npm repeat the first, which must not cut a take short.
        setTimeout(() => process.off('SIGINT', stop).off('SIGTERM', stop), 1000);
        service.close().then(
          () => process.exit(0),
          (error: unknown) => {
            complain(error);
            process.exit(1);
          },
        );
      };
      for (const signal of ENDING_SIGNALS) process.on(signal, stop);
      console.log(service.url);
      if (process.stderr.isTTY) inform('Open that address in a browser. Ctrl+C stops the service.');
    },
  );
}
