import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, type TestContext } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { repairUsd } from '../../../src/formats/usd/repair/repair.js';
import { run, scratchFolder } from '../../support/command.js';
import { warmStandin as standin } from '../../cli/warm-command.js';
import { needSharedFiles, needTool } from '../../support/needs.js';
import { largestGap, readUsd } from '../../support/usd.js';

const IDENTITY = '( (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1) )';
const at = (y: number) => `((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,${y},0,1))`;
const BOUND = '(prepend apiSchemas = ["SkelBindingAPI"])';

const skeleton = (name: string, top: string, { extra = '', rest = true } = {}) => `
  def Skeleton "${name}" ${BOUND} {
    uniform token[] joints = ["${top}", "${top}/Spine"]
    uniform matrix4d[] bindTransforms = [${at(1)}, ${at(2)}]
    ${rest ? `uniform matrix4d[] restTransforms = [${at(1)}, ${at(1)}]` : ''}
    rel skel:animationSource = <Bend>
    ${extra}
    def SkelAnimation "Bend" {
      uniform token[] joints = ["${top}", "${top}/Spine"]
      float3[] translations = [(0, 1, 0), (0, 1, 0)]
      quatf[] rotations.timeSamples = { 0: [(1, 0, 0, 0), (1, 0, 0, 0)], 24 : [(0.8, 0, 0.6, 0), (0.8, 0.6, 0, 0)], }
      half3[] scales = [(1, 1, 1), (1, 1, 1)]
    }
  }`;

const VERTEX = '(interpolation = "vertex"; elementSize = 1)';
const mesh = (name: string, extra: string, indices = `jointIndices = [0, 1, 1] ${VERTEX}`) => `
  def Mesh "${name}" ${BOUND} {
    point3f[] points = [(1, 1, 0), (1, 2, 0), (0, 3, 1)]
    int[] primvars:skel:${indices}
    float[] primvars:skel:jointWeights = [1, 1, 1] ${VERTEX}
    ${extra}
  }`;

const stage = (...parts: string[]) => `#usda 1.0\ndef SkelRoot "Model" ${BOUND} {${parts.join('\n')}\n}\n`;
const BIND = 'rel skel:skeleton = </Model/Skel>';
const SIMPLE = stage(skeleton('Skel', 'Hips'), mesh('Body', BIND));

async function repaired(content: string | Uint8Array) {
  return Buffer.concat([...(await repairUsd(memorySource('in.usda', content))).pieces]);
}
const repairedText = async (content: string) => (await repaired(content)).toString();

async function expectSameSkinning(context: TestContext, contents: (string | Buffer)[]) {
  const folder = scratchFolder();
  const jobs = [];
  for (const [index, content] of contents.entries()) {
    const result = await repaired(content);
    expect((await repaired(result)).equals(result), 'a second run changes nothing').toBe(true);
    for (const [side, bytes] of [content, result].entries()) {
      jobs.push({ file: join(folder, `${index}-${side}.usda`), times: [0, 0.1, 0.3, 1], describe: ['Skeleton'] });
      writeFileSync(jobs.at(-1)!.file, bytes);
    }
  }
  const stages = await readUsd(context, jobs, /size of 'restTransforms' attr \[0\]/);
  for (let index = 0; index < stages.length; index += 2) {
    const [before, after] = stages.slice(index);
    for (const { values } of Object.values(after.prims)) expect(values.joints?.[0] ?? 'Root').toBe('Root');
    before.samples.forEach(({ points, places }, time) => {
      expect(Object.keys(points).length + Object.keys(places).length).toBeGreaterThan(0);
      const now = after.samples[time];
      for (const path in points)
        expect(largestGap(points[path], now.points[path]), `${index / 2} ${path}`).toBeLessThan(1e-6);
      for (const joint in places)
        expect(largestGap(places[joint], now.places[`Root/${joint}`] ?? now.places[joint])).toBeLessThan(1e-6);
    });
  }
}

describe('OpenUSD skins to the same points as before', () => {
  test("for Pixar's samples", async (context) => {
    const files = needSharedFiles(context, 'data/characters/usd', /\.usda$/);
    await expectSameSkinning(
      context,
      files.map((file) => readFileSync(file)),
    );
  });

  test('however the meshes are bound', async (context) => {
    const skel = skeleton('Skel', 'Hips');
    const order = 'uniform token[] skel:joints = ["Hips/Spine", "Hips"]';
    const constant = 'int[] primvars:skel:jointIndices = [1]\nfloat[] primvars:skel:jointWeights = [1]';
    await expectSameSkinning(context, [
      SIMPLE,
      stage(
        skel,
        mesh(
          'Body',
          `${BIND}\nuniform token[] skel:joints = ["", "Hips/Spine", "Hips"]`,
          `jointIndices = [2, 1, 1] ${VERTEX}`,
        ),
      ),
      stage(skel, `def Xform "Group" ${BOUND} {\n${BIND}\n${order}\n${mesh('Body', '')}\n}`, mesh('Other', BIND)),
      stage(skel, BIND, constant, `def Mesh "Hat" ${BOUND} {\npoint3f[] points = [(0, 3, 1)]\n}`),
      stage(skel, mesh('Body', `${BIND}\nuniform token[] skel:joints = None`)),
      stage(
        skel,
        mesh(
          'Body',
          BIND,
          `jointIndices ${VERTEX}\nint[] primvars:skel:jointIndices.timeSamples = {0: [0,1,1], 9: [1,0,0]}`,
        ),
      ),
      stage(skel, mesh('Body', `${BIND}\nint[] primvars:skel:jointIndices:indices = [1, 0, 1]`)),
      stage(skel, skeleton('Rooted', 'Root'), mesh('A', BIND), mesh('B', 'rel skel:skeleton = [<../Rooted>]')),
      stage(skeleton('Skel', 'Hips', { rest: false }), mesh('Body', BIND)),
      stage(skel, `variantSet "look" = {\n"a" {${mesh('Body', BIND)}\n}\n}`).replace(
        BOUND,
        '(prepend variantSets = "look"; variants = { string look = "a" })',
      ),
      `${SIMPLE}def "Copy" (references = </Model>) {\nover "Body" {\nint[] primvars:skel:jointIndices = [1, 0, 0]\n}\n}\n`,
    ]);
  });
});

test('only the arrays of joints change, whatever the line ends, comments and other bytes', async () => {
  const text = (joints: string, bind: string, order: string, indices: string) =>
    Buffer.from(
      [
        '#usda 1.0',
        '( """ uniform token[] joints = ["x"] ) """ )',
        'def SkelRoot "\xe9\xa0\xad" { # \xff def Skeleton "No" {',
        `\tdef Skeleton 'Skel' (doc = "a \\" { bracket") { asset a = @C:\\b\\@; uniform token[] joints = ${joints}`,
        `\t\tuniform matrix4d[] bindTransforms = [${bind}`,
        `\t\t\t${at(1)} ] }`,
        '\trel skel:skeleton = <Skel> // [',
        `\tdef Mesh "A" { token[] skel:joints = ${order}; int[] primvars:skel:jointIndices = [0,1] }`,
        `\tdef Mesh "B" { int[] primvars:skel:jointIndices = ${indices} } }`,
      ].join('\r\n'),
      'latin1',
    );
  const before = text("[ 'Hips', ]", '', '["", "Hips"]', '[0,9, /* 5 */ -1]');
  const after = text(`[ "Root", 'Root/Hips', ]`, `\r\n\t\t\t${IDENTITY},`, '["", "Root/Hips"]', '[1,10, /* 5 */ -1]');
  expect((await repaired(before)).toString('latin1')).toBe(after.toString('latin1'));
});

test("the skeleton's other per-joint arrays gain an entry, and its extent does not", async () => {
  const extra = `uniform token[] jointNames = ["a", "b"]
    uniform token[] controlRig:retargetTags = ["Hips", "Chest"]
    uniform matrix4d[] controlRig:retargetTransforms = [${at(1)}, ${at(1)}]
    custom float[] lengths = [0.5, 0.25]
    custom float[] others = [1, 2, 3]
    float3[] extent = [(0, 0, 0), (1, 1, 1)]`;
  const text = await repairedText(stage(skeleton('Skel', 'Hips', { extra })));
  for (const part of ['["Root", "a", "b"]', '["", "Hips", "Chest"]', `retargetTransforms = [${IDENTITY}, `])
    expect(text).toContain(part);
  for (const part of ['[0, 0.5, 0.25]', '[1, 2, 3]', '[(0, 0, 0), (1, 1, 1)]']) expect(text).toContain(part);
});

test('a joint named Root that is not above all the others is no root', async () => {
  const text = await repairedText(stage('def Skeleton "Skel" {\ntoken[] joints = ["Root", "Hips"]\n}'));
  expect(text).toContain('["Root", "Root/Root", "Root/Hips"]');
});

test('a mesh that is bound from another file follows the only skeleton, and other files get a warning', async () => {
  const text = stage(skeleton('Skel', 'Hips'), mesh('Body', '')).replace('\n', '\n(subLayers = [@more.usda@])\n');
  expect(await repairedText(text)).toContain('jointIndices = [1, 2, 2]');
  expect((await repairUsd(memorySource('in.usda', text))).warnings).toEqual([expect.stringContaining('--flatten')]);
});

test.for([
  ['', /empty/],
  ['PK\x03\x04', /USDZ.*usdcat/],
  ['glTF', /standin convert/],
  ['#usda 1.0\ndef Xform "A" {}', /no Skeleton/],
  [SIMPLE.slice(0, SIMPLE.indexOf('(0, 3, 1)')), /line \d+: a bracket is never closed/],
  [SIMPLE.replace('[0, 1, 1]', '[0, 1.5, 1]'), /line \d+: .*whole number/],
  [`#usda 1.0\n${'def "A" {'.repeat(100_000)}`, /nested deeper/],
] as const)('bad input %# is refused with its cause', async ([text, message]) => {
  await expect(repaired(text)).rejects.toThrow(message);
});

test('damaged text is repaired or refused, and never crashes', async () => {
  const damage = fc.tuple(fc.nat(SIMPLE.length), fc.nat(20), fc.constantFrom(...'[]{}()"@<#=,.: 1'.split(''), ''));
  await fc.assert(
    fc.asyncProperty(damage, async ([start, length, text]) => {
      await repaired(SIMPLE.slice(0, start) + text + SIMPLE.slice(start + length)).catch((error) =>
        expect(error).toBeInstanceOf(InputError),
      );
    }),
    { numRuns: 500 },
  );
});

test('the command repairs in place, and says how to turn binary USD into text', async (context) => {
  const [text, binary, output] = ['a.usda', 'b.usd', 'c.usda'].map((name) => join(scratchFolder(), name));
  writeFileSync(text, SIMPLE);
  await run(needTool(context, 'usdcat'), [text, '-o', binary]);
  const refusal = await standin('repair', binary, '-o', output);
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*binary USD.*usdcat .*\n$/) });
  expect(existsSync(output)).toBe(false);
  const { stdout } = await standin('repair', text, '-o', text);
  expect(stdout).toBe('/Model/Skel: added Root to joints, bindTransforms, restTransforms\n');
  expect(readFileSync(text, 'utf8')).toBe(await repairedText(SIMPLE));
});
