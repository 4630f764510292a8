#!/usr/bin/env node
import { closeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { Command } from 'commander';
import { haltThreads } from '../batch/job-threads.js';
import { discardDrafts } from '../formats/drafts.js';
import { addAutomapCommand } from './automap.js';
import { addConvertCommand } from './convert.js';
import { addGesturesCommand } from './gestures.js';
import { addInspectCommand } from './inspect.js';
import { addMapCommand } from './map.js';
import { complain } from './report.js';
import { addRepairCommand } from './repair.js';
import { addSendCommand } from './send.js';
import { addServeCommand, splitRosArguments } from './serve.js';
import { ENDING_SIGNALS } from './signals.js';

const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<string, string>;

const program = new Command('standin').description(description).version(version);
const words = splitRosArguments(process.argv);
addServeCommand(program, words.ros);
addMapCommand(program);
addSendCommand(program);
addInspectCommand(program);
addAutomapCommand(program);
addConvertCommand(program);
addRepairCommand(program);
addGesturesCommand(program);

const terminals = [0, 1, 2].filter(isatty);
process.on('exit', () => {
  haltThreads();
  discardDrafts();
  // Node crashes as it puts back the settings of a terminal that has closed.
  for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
});
for (const signal of ENDING_SIGNALS) {
  // A command that shuts down in its own way adds a listener of its own.
  process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(128 + constants.signals[signal]));
}
// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());
// A message to a terminal that has closed must not cut the shutdown short.
process.stderr.on('error', () => {});

try {
  await program.parseAsync(words.ours);
} catch (error) {
  complain(error);
  process.exit(1);
}
