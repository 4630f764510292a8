#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { discardUnfinishedFiles } from '../formats/output-file.js';
import { addAutomapCommand } from './automap.js';
import { addConvertCommand } from './convert.js';
import { addGesturesCommand } from './gestures.js';
import { addInspectCommand } from './inspect.js';
import { addMapCommand } from './map.js';
import { complain } from './report.js';
import { addRepairCommand } from './repair.js';
import { addSendCommand } from './send.js';
import { addServeCommand, splitRosArguments } from './serve.js';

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

process.on('exit', discardUnfinishedFiles);
for (const [signal, code] of [
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const) {
  // A command that shuts down in its own way adds a listener of its own.
  process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(code));
}
// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync(words.ours);
} catch (error) {
  complain(error);
  process.exit(1);
}
