import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import { A, B, folderOf, joint, open, robot } from '../../support/urdf.js';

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

test('a xacro that needs an argument says so, and takes it from a file that includes it', async () => {
  const top = folderOf({
    'bot/small.xacro': robot(A),
    'bot/any.xacro': robot('<xacro:arg name="size" default="unset"/><xacro:include filename="$(arg size).xacro"/>'),
    'bot/mine.xacro': robot('<xacro:arg name="size" default="small"/><xacro:include filename="any.xacro"/>'),
  });
  await expect(openCharacter(join(top, 'bot/any.xacro'))).rejects.toThrow(/"unset.xacro" was not found.*NAME:=VALUE/);
  expect((await openCharacter(join(top, 'bot/mine.xacro'))).rig.names).toEqual(['a']);
});

test.for([
  ['an unknown macro', robot(A, '<xacro:leg/>'), /line 3: macro "leg" is not defined/],
  ['an unknown property', robot('<xacro:property name="p" value="1"/>', '<link name="${q + 1}"/>'), /line 3: .*q/],
  ['a macro that calls itself', robot('<xacro:macro name="m"><xacro:m/><xacro:m/></xacro:macro><xacro:m/>'), /limit/],
  ['a file that includes itself', robot('<xacro:include filename="robot.urdf"/>'), /limit/],
  ['a missing include', robot('<xacro:include filename="gone.xacro"/>'), /line 2: .*gone.xacro" was not found \(tried/],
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

test.for(['${s}${s}', '${s + s}', '${[s, s]}', "${s.replace('a', s)}"])(
  'a macro that doubles its argument as %s is refused',
  async (doubled) => {
    const macro = `<xacro:macro name="m" params="s n"><xacro:if value="\${n}"><xacro:m s="${doubled}" n="\${n - 1}"/></xacro:if>
        <link name="\${s}"/></xacro:macro>`;
    await expect(open(robot(macro, '<xacro:m s="aa" n="60"/>'))).rejects.toThrow(
      /line \d.*(longer than|past) the limit/,
    );
  },
);

test('an expansion of many values, each of a legal size, is refused', async () => {
  const xacro = robot(
    `<xacro:property name="p" value="${'a'.repeat(60_000)}"/>`,
    ...Array<string>(300).fill('<link name="${p}"/>'),
  );
  await expect(open(xacro)).rejects.toThrow(/limit of 16 MiB/);
});

test.for([
  ['the text "False"', '<xacro:m on="False"/>', 'no'],
  ['the text "true"', '<xacro:m on="true"/>', 'yes'],
  ['a comparison of truth values', '<xacro:property name="p" value="True"/><xacro:m on="${(p == True)}"/>', 'yes'],
  ['an inherited parameter', '<xacro:property name="on" value="0"/><xacro:m/>', 'no'],
  ['a default', '<xacro:m/>', 'yes'],
  ['a call by name', '<xacro:call macro="m" on="0"/>', 'no'],
  [
    'a property with a default',
    '<xacro:property name="p" value="x"/><xacro:property name="p" default="y"/><link name="${p}"/>',
    'x',
  ],
  [
    'a property defined further down',
    '<xacro:property name="p" value="${q*2}"/><xacro:property name="q" value="2"/><link name="l${p}"/>',
    'l4',
  ],
  ['a whole float', '<xacro:property name="v" value="2.0"/><link name="v${v}"/>', 'v2.0'],
  ['an escape', '<link name="$${a}"/>', '${a}'],
  [
    'a computed element',
    '<xacro:element xacro:name="link"><xacro:attribute name="name" value="x"/></xacro:element>',
    'x',
  ],
  [
    'blocks by position',
    '<xacro:macro name="b" params="*one **two"><xacro:insert_block name="two"/></xacro:macro><xacro:b><p/><q><link name="x"/></q></xacro:b>',
    'x',
  ],
  [
    "the caller's scope",
    '<xacro:macro name="s"><xacro:property name="p" value="x" scope="parent"/></xacro:macro><xacro:s/><link name="${p}"/>',
    'x',
  ],
])('%s is read as ROS reads it', async ([, use, name]) => {
  const macro = `<xacro:macro name="m" params="on:=^|true"><xacro:if value="\${on}"><link name="yes"/></xacro:if>
      <xacro:unless value="\${on}"><link name="no"/></xacro:unless></xacro:macro>`;
  expect((await open(robot(macro, use))).rig.names).toEqual([name]);
});

test('YAML, a namespace, and a sibling package in a folder of another name are found', async () => {
  const top = folderOf({
    'arm/package.xml': '<package><name>maker_arm</name></package>',
    'arm/limits.yaml': 'elbow:\n  most: !degrees 90\n',
    'arm/arm.xacro': robot(
      `<xacro:property name="limits" value="\${xacro.load_yaml('limits.yaml')}" lazy_eval="false"/><xacro:macro name="elbow">`,
      '<joint name="j" type="revolute"><parent link="a"/><child link="b"/>',
      `<limit lower="\${-limits.elbow.most}" upper="\${limits['elbow']['most']}"/></joint></xacro:macro>`,
    ),
    'cell/package.xml': '<package><name>maker_cell</name></package>',
    'cell/cell.xacro': robot(
      '<xacro:include filename="$(find maker_arm)/arm.xacro" ns="arm"/><xacro:arm.elbow/>',
      A,
      B,
    ),
  });
  const { rig } = await openCharacter(join(top, 'cell/cell.xacro'));
  expect(rig.joints).toMatchObject([{ lower: -Math.PI / 2, upper: Math.PI / 2 }]);
});

test('a file with expressions and no xacro element is expanded', async () => {
  const moved = joint('j', 'a', 'b').replace('<parent', '<origin xyz="${1/2} 0 0"/><parent');
  const { rig } = await open(
    robot(A, B, moved).replace('<robot', '<robot xmlns:xacro="http://www.ros.org/wiki/xacro"'),
  );
  expect(rig.restTranslations[3]).toBe(0.5);
});

test("an include from outside the character's folders is refused", async () => {
  const top = folderOf({
    'bot/robot.xacro': robot('<xacro:include filename="../private.xacro"/>'),
    'private.xacro': robot(A),
  });
  await expect(openCharacter(join(top, 'bot/robot.xacro'))).rejects.toThrow(/refused, as it lies outside/);
});
