import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import type { RobotLooks } from '../../../src/rig/character.js';
import { applyMimics, createPose } from '../../../src/rig/pose.js';
import { scratchFolder } from '../../support/command.js';
import { needShared } from '../../support/needs.js';
import { chainUrdf, writeScratch } from '../../support/performing.js';

const open = (urdf: string | Uint8Array) => openCharacter(writeScratch('robot.urdf', urdf));
const joint = (name: string, parent: string, child: string) =>
  `<joint name="${name}" type="fixed"><parent link="${parent}"/><child link="${child}"/></joint>`;
const robot = (...lines: string[]) => `<robot name="r">\n${lines.join('\n')}\n</robot>`;
const [A, B, C] = ['a', 'b', 'c'].map((name) => `<link name="${name}"/>`);
const meshLink = (file: string) =>
  `<link name="a"><visual><geometry><mesh filename="${file}"/></geometry></visual></link>`;

function folderOf(files: Record<string, string>) {
  const top = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), content.replaceAll('TOP', top));
  }
  return top;
}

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
  ['a hinge without limits', chainUrdf(['j', 'revolute']), /line 3: revolute joint "j" has no <limit>/],
  [
    'limits the wrong way round',
    chainUrdf(['j', 'revolute', '<limit lower="1" upper="0"/>']),
    /line 3: .*above its upper/,
  ],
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
  const looksOf = async (top: string) => {
    const character = await openCharacter(join(top, 'bot/urdf/robot.urdf'));
    return { looks: character.looks as RobotLooks, warning: character.warnings.join() };
  };

  test.for([
    'package://bot/meshes/arm.stl',
    'package:///bot/meshes/arm.stl',
    'package://renamed/meshes/arm.stl',
    'file://TOP/bot/meshes/arm.stl',
    '../meshes/arm.stl',
    '..\\Meshes\\ARM.STL',
  ])('%s resolves', async (name) => {
    const top = folderOf({ 'bot/urdf/robot.urdf': robot(meshLink(name)), 'bot/meshes/arm.stl': 'solid' });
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
    expect(warning).toContain(`tried ${join(top, 'bot/meshes/arm.stl')}`);
    expect(looks.visuals).toMatchObject([{ standIn: true }]);
  });

  test.for([
    '../../private/a.stl',
    'package://bot/../private/a.stl',
    'package://private/a.stl',
    'file://TOP/private/a.stl',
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

describe('xacro', () => {
  test('properties, macros, conditions, arguments and includes are expanded', async () => {
    const top = folderOf({
      'bot/urdf/arm.xacro': robot(
        '<xacro:macro name="arm" params="name side:=1 reach:=^"><link name="${name}"/>',
        '<joint name="${name}" type="continuous"><parent link="a"/><child link="${name}"/><origin xyz="0 ${side * sqrt(reach)} 0"/></joint></xacro:macro>',
      ),
      'bot/urdf/robot.xacro': robot(
        '<xacro:include filename="$(find bot)/urdf/arm.xacro"/><xacro:arg name="both" default="true"/><xacro:property name="reach" value="4"/>',
        A,
        '<xacro:arm name="l"/><xacro:if value="$(arg both)"><xacro:arm name="r" side="-1"/></xacro:if>',
      ),
    });
    const { rig } = await openCharacter(join(top, 'bot/urdf/robot.xacro'));
    expect(rig.names).toEqual(['a', 'l', 'r']);
    expect([...rig.restTranslations]).toEqual([0, 0, 0, 0, 2, 0, 0, -2, 0]);
  });

  test.for([
    ['an unknown macro', robot(A, '<xacro:leg/>'), /line 3: .*Cannot find macro "leg"/],
    ['an unknown property', robot('<xacro:property name="p" value="1"/>', '<link name="${q + 1}"/>'), /line 3: .*q/],
    [
      'a macro that calls itself',
      robot('<xacro:macro name="m"><xacro:m/><xacro:m/></xacro:macro><xacro:m/>'),
      /limit|call stack/,
    ],
    ['a file that includes itself', robot('<xacro:include filename="robot.urdf"/>'), /limit/],
    [
      'a missing include',
      robot('<xacro:include filename="gone.xacro"/>'),
      /line 2: .*gone.xacro" was not found \(tried/,
    ],
  ] as [string, string, RegExp][])('%s is refused', async ([, xacro, message]) => {
    await expect(open(xacro)).rejects.toThrow(message);
  });

  test('properties that double each other are refused', async () => {
    const properties = Array.from(
      { length: 40 },
      (_, level) => `<xacro:property name="p${level + 1}" value="\${p${level}}\${p${level}}"/>`,
    );
    await expect(
      open(robot('<xacro:property name="p0" value="ha"/>', ...properties, '<link name="${p40}"/>')),
    ).rejects.toThrow(/limit/);
  });

  test("an include from outside the character's folders is refused", async () => {
    const top = folderOf({
      'bot/robot.xacro': robot('<xacro:include filename="../private.xacro"/>'),
      'private.xacro': robot(A),
    });
    await expect(openCharacter(join(top, 'bot/robot.xacro'))).rejects.toThrow(/refused, as it lies outside/);
  });
});
