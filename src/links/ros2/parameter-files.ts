// rclnodejs passes over a node's full name in a parameter file, which is what `ros2 param dump` and launch files write.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === 'object' && value !== null ? Object.entries(value) : [];

/** `*` stands for one part of a name, and `**` for any number. */
function matches([part, ...pattern]: (string | undefined)[], name: readonly string[]): boolean {
  if (part === undefined) return name.length === 0;
  if (part === '**' && matches(pattern, name)) return true;
  if (name.length === 0) return false;
  if (part === '**') return matches([part, ...pattern], name.slice(1));
  return (part === '*' || part === name[0]) && matches(pattern, name.slice(1));
}

const partsOf = (name: string): string[] => name.split('/').filter(Boolean);

function parametersIn(section: unknown, path: string, node: string): [string, unknown][] {
  return entriesOf(section).flatMap(([key, value]) => {
    if (key !== 'ros__parameters') return parametersIn(value, `${path}/${key}`, node);
    return matches(partsOf(path), partsOf(node)) ? entriesOf(value) : [];
  });
}

/** What each `--params-file` gives the node of this full name, less what a later `-p` sets. ROS has checked the files. */
export function readParameterFiles(rosArguments: readonly string[], node: string): Map<string, unknown> {
  const parameters = new Map<string, unknown>();
  rosArguments.slice(1).forEach((word, before) => {
    const flag = rosArguments[before];
    if (flag === '-p' || flag === '--param')
      parameters.delete(word.split(':=')[0].replace(`${partsOf(node).at(-1)}:`, ''));
    if (flag !== '--params-file') return;
    // ROS reads YAML 1.1, in which `yes` and `on` are true.
    const file: unknown = parse(readFileSync(word, 'utf8'), { version: '1.1', uniqueKeys: false, logLevel: 'error' });
    for (const [name, value] of parametersIn(file, '', node)) parameters.set(name, value);
  });
  return parameters;
}
