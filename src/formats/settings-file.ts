import { isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { InputError, messageOf, suggestName } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Complain } from '../mapping/complain.js';
import { refuseEmpty, type ByteSource } from './bytes.js';
import { readText } from './text.js';

const TOO_DEEP = `it is nested deeper than the limit of ${LIMITS.nestingDepth}`;

export interface Settings<Value> {
  readonly value: Value;
  /** Refuses a part of the file, naming its line. */
  readonly complain: Complain;
}

/** Reads a small YAML or JSON file and checks it against a schema. `what` names the kind: "a mapping". */
export async function readSettings<Value>(
  source: ByteSource,
  schema: z.ZodType<Value>,
  what: string,
): Promise<Settings<Value>> {
  refuseEmpty(source);
  const file = source.name;
  const lineCounter = new LineCounter();
  // The parser's own check of keys takes the square of their number.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false };
  const document = parseDocument(await readText(source, LIMITS.settingsBytes), options);
  const lineAt = (offset: number): string => `line ${lineCounter.linePos(offset).line}`;
  const notYaml = (message: string, place?: string): InputError =>
    new InputError({
      file,
      place,
      cause: `it is not valid YAML: ${message.slice(0, 200)}`,
      remedy: 'Correct it there.',
    });
  const syntax = document.errors.at(0);
  if (syntax) throw notYaml(syntax.code === 'RESOURCE_EXHAUSTION' ? TOO_DEEP : syntax.message, lineAt(syntax.pos[0]));
  visit(document, {
    Collection(_key, { items, range }, above) {
      const depth = above.filter((node) => !isPair(node)).length;
      if (depth > LIMITS.nestingDepth) throw notYaml(TOO_DEEP, lineAt(range?.[0] ?? 0));
      const seen = new Set<unknown>();
      for (const item of items) {
        if (!isPair(item) || !isScalar(item.key)) continue;
        if (seen.has(item.key.value))
          throw notYaml(`the key "${String(item.key.value)}" comes twice`, lineAt(item.key.range?.[0] ?? 0));
        seen.add(item.key.value);
      }
    },
  });

  const complain: Complain = (path, cause, remedy) => {
    let offset = 0;
    for (let depth = 1; depth <= path.length; depth++) {
      const parent: unknown = depth === 1 ? document.contents : document.getIn(path.slice(0, depth - 1), true);
      const key =
        isMap(parent) && parent.items.find((item) => isScalar(item.key) && item.key.value === path[depth - 1])?.key;
      const node: unknown = key || document.getIn(path.slice(0, depth), true);
      if (isNode(node) && node.range) offset = node.range[0];
    }
    throw new InputError({ file, place: lineAt(offset), cause, remedy });
  };

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw notYaml(messageOf(error));
  }
  if (typeof data !== 'object' || data === null || Array.isArray(data)) {
    complain([], `it is not ${what}`, 'It should hold keys and values, such as "version: 1".');
  }
  return { value: checkSettings(data, schema, complain), complain };
}

/** Checks data against a schema, and explains its first fault. */
export function checkSettings<Value>(data: unknown, schema: z.ZodType<Value>, complain: Complain): Value {
  const result = schema.safeParse(data, { reportInput: true });
  return result.success ? result.data : explain(result.error.issues, [], complain);
}

function explain(issues: readonly z.core.$ZodIssue[], above: readonly PropertyKey[], complain: Complain): never {
  // A misspelt key also leaves the right one missing; the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...above, ...issue.path];
  const key = String(path.findLast((step) => typeof step === 'string') ?? 'the file');
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const weight = (faults: readonly z.core.$ZodIssue[]): number =>
      faults.reduce(
        (sum, fault) => sum + (fault.code === 'unrecognized_keys' ? fault.keys.length : fault.path.length > 0 ? 1 : 9),
        0,
      );
    return explain(issue.errors.toSorted((a, b) => weight(a) - weight(b))[0], path, complain);
  }
  if (issue.code === 'unrecognized_keys') {
    return complain(
      [...path, issue.keys[0]],
      `"${issue.keys[0]}" is not a known key here`,
      'Check its spelling and letter case.',
    );
  }
  if (issue.input === undefined) return complain(path, `"${key}" is missing`, 'Add it.');
  const given = JSON.stringify(issue.input).slice(0, 80);
  if (issue.code === 'invalid_value' && typeof issue.input === 'string' && issue.values.length > 1) {
    return complain(
      path,
      `${given} is not a valid name in "${key}"`,
      suggestName(issue.input, issue.values.map(String)),
    );
  }
  return complain(
    path,
    `"${key}" cannot be ${given}`,
    `${issue.message.replace(/^Invalid input: e/, 'E').replace(/\.$/, '')}.`,
  );
}
