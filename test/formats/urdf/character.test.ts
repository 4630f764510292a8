import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { describeForViewers } from '../../../src/formats/ros/description.js';
import type { RobotLooks } from '../../../src/rig/character.js';
import { applyMimics, createPose } from '../../../src/rig/pose.js';
import { scratchFolder } from '../../support/command.js';
import { needShared } from '../../support/needs.js';
import { chainUrdf, writeScratch } from '../../support/performing.js';
import { A, B, C, folderOf, joint, meshLink, open, robot } from '../../support/urdf.js';

test.for([
  ['a link defined twice', robot(A, A), /line 3: link "a" is already defined on line 2/],
  [
    'an undefined link',
    robot(A, B, joint('j', 'a', 'bb')),
    /line 4: the child of joint "j" is link "bb".*Did you mean "b"/,
  ],
  ['two roots', robot(A, B), /line 3: links "a" and "b" are both roots/],
  ['two parents', robot(A, B, C, joint('j', 'a', 'c'), joint('k', 'b', 'c')), /line 6: link "c" is the child of both/],
  ['a cycle', robot(A, B, joint('j', 'a', 'b'), joint('k', 'b', 'a')), /line 4: .*cycle/],
  ['a link that is its own parent', robot(A, B, joint('j', 'b', 'b')), /line 4: .*cycle/],
  ['an unknown joint type', chainUrdf(['j', 'revolut']), /line 3: .*Did you mean "revolute"/],
  ['a slider without limits', chainUrdf(['j', 'prismatic']), /line 3: prismatic joint "j" has no <limit>/],
  ['NaN', chainUrdf(['j', 'fixed', '<origin xyz="0 NaN 0"/>']), /line 3: xyz="0 NaN 0"/],
  ['decimal commas', chainUrdf(['j', 'fixed', '<origin xyz="0 0,5 0"/>']), /line 3: .*decimal point/],
  ['an axis of zero length', chainUrdf(['j', 'continuous', '<axis xyz="0 0 0"/>']), /line 3: .*zero length/],
  [
    'mimics of each other',
    chainUrdf(['j', 'continuous', '<mimic joint="k"/>'], ['k', 'continuous', '<mimic joint="j"/>']),
    /cycle of mimics/,
  ],
  ['an unclosed tag', robot(A, '<link name="b">'), /line \d: it is not well-formed XML/],
  ['another kind of XML', '<sdf/>', /top element is <sdf>/],
  ['nesting past the limit', robot('<a>'.repeat(5000) + '</a>'.repeat(5000)), /nested deeper than the limit/],
] as [string, string, RegExp][])('%s is refused with its line and cause', async ([, urdf, message]) => {
  await expect(open(urdf)).rejects.toThrow(message);
});

test('B mimics A with multiplier −1 and offset 0.1, and a mimic of B follows A too', async () => {
  const { rig } = await open(
    chainUrdf(
      ['A'],
      ['B', 'continuous', '<mimic joint="A" multiplier="-1" offset="0.1"/>'],
      ['C', 'continuous', '<mimic joint="B" multiplier="2"/>'],
    ),
  );
  const pose = createPose(rig);
  pose.values.set([0.5, 9, 9]);
  applyMimics(pose, rig);
  expect([...pose.values]).toEqual([0.5, expect.closeTo(-0.4), expect.closeTo(-0.8)]);
});

test('a URDF as people save it gives the same Rig', async () => {
  const clean = `<?xml version="1.0"?>\n${chainUrdf(['épaule', 'revolute', '<limit lower="-1" upper="2" velocity="3"/>'])}`;
  const { rig } = await open(clean);
  const saved = [
    `\uFEFF${clean}`,
    `\n\n${clean.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    Buffer.from(clean, 'latin1'),
    clean.replace('revolute', 'Revolute'),
  ];
  for (const variant of saved) expect((await open(variant)).rig).toEqual(rig);
});

test('a damaged URDF loads or gets a clear error', async () => {
  const text = chainUrdf(
    ['j', 'revolute', '<origin xyz="1 2 3"/><limit lower="-1" upper="2"/>'],
    ['k', 'continuous', '<mimic joint="j"/>'],
  );
  const folder = scratchFolder();
  await fc.assert(
    fc.asyncProperty(fc.nat(text.length), fc.nat(12), fc.string({ maxLength: 4 }), async (at, cut, insert) => {
      const damaged = writeScratch('robot.urdf', text.slice(0, at) + insert + text.slice(at + cut), folder);
      await openCharacter(damaged).catch((error) => expect(error).toBeInstanceOf(InputError));
    }),
  );
});

describe('meshes', () => {
  const triangle = 'solid\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendsolid';
  const looksOf = async (top: string) => {
    const character = await openCharacter(join(top, 'bot/urdf/robot.urdf'));
    return { looks: character.looks as RobotLooks, warning: character.warnings.join() };
  };

  test.for([
    'package://bot/meshes/arm.stl',
    'package:///bot/meshes/arm.stl',
    'package://renamed/meshes/arm.stl',
    'file://TOP/bot/meshes/arm.stl',
    'file:///elsewhere/install/bot/share/bot/meshes/arm.stl',
    '/opt/elsewhere/share/bot/meshes/arm.stl',
    '../meshes/arm.stl',
    '..\\Meshes\\ARM.STL',
  ])('%s resolves', async (name) => {
    const top = folderOf({ 'bot/urdf/robot.urdf': robot(meshLink(name)), 'bot/meshes/arm.stl': triangle });
    const { looks, warning } = await looksOf(top);
    expect(Object.values(looks.files)).toEqual([join(top, 'bot/meshes/arm.stl')]);
    expect(warning).toBe('');
  });

  test('a package is found on ROS_PACKAGE_PATH by its manifest', async () => {
    const top = folderOf({
      'bot/urdf/robot.urdf': robot(meshLink('package://parts/arm.obj')),
      'ws/src/x/package.xml': '<name>parts</name>',
      'ws/src/x/arm.obj': 'mtllib arm.mtl\n',
      'ws/src/x/arm.mtl': 'map_Kd skin.png\n',
      'ws/src/x/skin.png': '.',
    });
    vi.stubEnv('ROS_PACKAGE_PATH', join(top, 'ws'));
    const { looks } = await looksOf(top).finally(() => vi.unstubAllEnvs());
    expect(Object.keys(looks.files)).toEqual(['ws/src/x/arm.obj', 'ws/src/x/arm.mtl', 'ws/src/x/skin.png']);
  });

  test('a missing one gives stand-in shapes, and a warning with the paths tried', async () => {
    const top = folderOf({ 'bot/urdf/robot.urdf': robot(meshLink('package://bot/meshes/arm.stl')) });
    const { looks, warning } = await looksOf(top);
    expect(warning).toContain(`(tried ${join(top, 'bot/meshes/arm.stl')})`);
    expect(looks.visuals).toMatchObject([{ standIn: true }]);
  });

  test('a missing package is told from a missing file', async () => {
    const { warning } = await looksOf(folderOf({ 'bot/urdf/robot.urdf': robot(meshLink('package://parts/arm.stl')) }));
    expect(warning).toContain('"package://parts/arm.stl" was not found, and neither was its package (ROS_PACKAGE_PATH');
  });

  test('a dropped URDF reads nothing around its temporary folder, but does read ROS packages', async () => {
    const names = ['package://bot/meshes/a.stl', '../meshes/b.stl', 'package://arm/meshes/c.stl'];
    const visuals = names.map((name) => `<visual><geometry><mesh filename="${name}"/></geometry></visual>`);
    const top = folderOf({
      'upload/file': robot(`<link name="a">${visuals.join('')}</link>`),
      'bot/meshes/a.stl': triangle,
      'meshes/b.stl': triangle,
      'ws/arm/meshes/c.stl': triangle,
    });
    vi.stubEnv('ROS_PACKAGE_PATH', join(top, 'ws'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const found = ({ looks }) => Object.keys(looks.meshFiles);
    const dropped = await openCharacter(join(top, 'upload/file'), 'robot.urdf');
    expect([found(await openCharacter(join(top, 'upload/file'))), found(dropped)]).toEqual([names, names.slice(2)]);
    expect(dropped.warnings.join()).toMatch(/does not come with a dropped file/);
    expect(dropped.warnings.join()).not.toContain(top);
  });

  test('a dropped URDF finds the meshes that came with it, flat or in folders', async () => {
    const names = ['package://bot/meshes/left/arm.stl', '../meshes/Hand.STL'];
    const visuals = names.map((name) => `<visual><geometry><mesh filename="${name}"/></geometry></visual>`);
    const meshes = ['x/right/arm.stl', 'x/left/arm.stl', 'hand.stl'].map((name) => [`upload/${name}`, triangle]);
    const top = folderOf({
      'upload/file': robot(`<link name="a">${visuals.join('')}</link>`),
      ...Object.fromEntries(meshes),
    });
    const { looks } = await openCharacter(join(top, 'upload/file'), 'robot.urdf');
    expect(Object.values(looks.meshFiles)).toEqual(['x/left/arm.stl', 'hand.stl']);
  });

  test('of many missing ones only the first is spelled out', async () => {
    const visuals = [1, 2, 3, 4, 5].map((n) => `<visual><geometry><mesh filename="${n}.stl"/></geometry></visual>`);
    const { warning } = await looksOf(
      folderOf({ 'bot/urdf/robot.urdf': robot(`<link name="a">${visuals.join('')}</link>`) }),
    );
    expect(warning).toMatch(/5 meshes are missing.*"1.stl" was not found \(tried .*\), and 4 more\./);
    expect(warning).not.toContain('2.stl');
  });

  test('collision meshes are found for RViz, and a missing one is no cause for a warning', async () => {
    const shapes = ['hull', 'gone'].map(
      (name) => `<collision><geometry><mesh filename="package://bot/meshes/${name}.stl"/></geometry></collision>`,
    );
    const urdf = robot(`<link name="a">${shapes.join('')}</link>`);
    const top = folderOf({ 'bot/urdf/robot.urdf': urdf, 'bot/meshes/hull.stl': 'solid' });
    const { looks, warning } = await looksOf(top);
    expect(describeForViewers({ looks }).match(/(?<=filename=")[^"]*/g)).toEqual([
      pathToFileURL(join(top, 'bot/meshes/hull.stl')).href,
      'package://bot/meshes/gone.stl',
    ]);
    expect(warning).toMatch(/hull.stl: this mesh is left out/);
  });

  test.for([
    '../../private/a.stl',
    'package://bot/../private/a.stl',
    'package://private/a.stl',
    'file://TOP/private/a.stl',
    'file:///elsewhere/share/private/a.stl',
    'link.stl',
  ])("%s leaves the character's folders, and is refused", async (name) => {
    const top = folderOf({ 'bot/urdf/robot.urdf': robot(meshLink(name)), 'private/a.stl': 'solid' });
    symlinkSync(join(top, 'private/a.stl'), join(top, 'bot/urdf/link.stl'));
    const { looks, warning } = await looksOf(top);
    expect(looks.files).toEqual({});
    expect(warning).toMatch(/refused, as it lies outside/);
  });

  test("Poppy's are all found, whatever their letter case", async (context) => {
    expect(
      (await openCharacter(needShared(context, 'data/characters/urdf/poppy/robots/Poppy_Humanoid.URDF'))).warnings,
    ).toEqual([]);
  });
});
