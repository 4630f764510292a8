import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import type { Triangles } from '../../../src/formats/mesh/mesh.js';
import { readRobotMeshes } from '../../../src/formats/mesh/robot.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import type { RobotLooks } from '../../../src/rig/character.js';
import { scratchFolder } from '../../support/command.js';
import { needShared } from '../../support/needs.js';
import { AvatarMaker, triangleAt } from '../usd/avatars.js';

async function meshesOf(path: string) {
  const { looks, warnings: onOpening } = await openCharacter(path);
  const warnings = onOpening.filter((warning) => !warning.includes('stand-in'));
  return { meshes: await readRobotMeshes(looks as RobotLooks, (message) => warnings.push(message)), warnings };
}

function robotWith(geometry: string, files: Record<string, string | Uint8Array> = {}) {
  const folder = scratchFolder();
  const visual = `<origin xyz="0 0 5"/><geometry>${geometry}</geometry><material name="m"><color rgba="1 .5 0 1"/></material>`;
  const urdf = `<robot name="r"><link name="a"><visual>${visual}</visual></link></robot>`;
  for (const [name, content] of Object.entries({ ...files, 'r.urdf': urdf }))
    writeFileSync(join(folder, name), content);
  return meshesOf(join(folder, 'r.urdf'));
}

/** Positive only if the faces look outwards. */
function volumeOf({ positions, indices }: Triangles) {
  const corner = (at: number) => [...positions.subarray(indices[at] * 3, indices[at] * 3 + 3)];
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3)
    volume += vec3.dot(corner(at), vec3.cross([0, 0, 0], corner(at + 1), corner(at + 2))) / 6;
  return volume;
}

const POINTS = ['0 0 0', '1 0 0', '0 1 0', '0 0 1'];
const FACES = ['0 2 1', '0 1 3', '0 3 2', '1 2 3'].map((face) => face.split(' ').map(Number));
const IMAGE = PNG.sync.write(new PNG({ width: 1, height: 1 }));

function binaryStl() {
  const bytes = Buffer.alloc(84 + 50 * FACES.length);
  bytes.write('solid, though binary');
  bytes.writeUInt32LE(FACES.length, 80);
  FACES.forEach((face, index) =>
    face
      .flatMap((point) => POINTS[point].split(' '))
      .forEach((value, at) => bytes.writeFloatLE(Number(value), 96 + 50 * index + 4 * at)),
  );
  return bytes;
}

test.for([
  ['<box size="1 2 3"/>', 6],
  ['<sphere radius="1"/>', (4 / 3) * Math.PI],
  ['<cylinder radius="1" length="2"/>', 2 * Math.PI],
  ['<capsule radius="1" length="2"/>', (10 / 3) * Math.PI],
] as const)('%s encloses its volume, around its origin, in a linear colour', async ([geometry, volume]) => {
  const [mesh] = (await robotWith(geometry)).meshes;
  expect(volumeOf(mesh) / volume).toBeCloseTo(0.985, 1);
  const heights = mesh.positions.filter((_value, at) => at % 3 === 2);
  expect(Math.min(...heights) + Math.max(...heights)).toBeCloseTo(10);
  expect(mesh.material.color[1]).toBeCloseTo(0.214, 3);
});

test('STL is read as binary or text, and a mirrored mesh still faces outwards', async () => {
  const loops = FACES.map((face) => `outer loop\r\n${face.map((at) => `vertex ${POINTS[at]}\r\n`).join('')}endloop`);
  for (const content of [binaryStl(), `solid a\r\n${loops.join('\r\n')}\r\nendsolid`]) {
    const [mesh] = (await robotWith('<mesh filename="a.STL" scale="2 -3 1"/>', { 'a.STL': content })).meshes;
    expect(mesh.positions).toHaveLength(12);
    expect(volumeOf(mesh)).toBeCloseTo(1);
  }
});

test('OBJ gives a mesh for each material, with quads, relative indices and textures', async () => {
  const { meshes } = await robotWith('<mesh filename="a.obj"/>', {
    'a.obj': `mtllib a.mtl\nv ${POINTS.join('\nv ')}\nvt 0 .25\nusemtl red\nf 1 2 3 4\nusemtl wood\nf -1/1 -2/1 -3/1 # end`,
    'a.mtl': 'newmtl red\nKd 1 0 0\nd 0.5\nnewmtl wood\nmap_Kd -s 1 1 1 wood.png',
    'wood.png': IMAGE,
  });
  expect(meshes.map(({ indices }) => indices.length)).toEqual([6, 3]);
  expect(meshes[0].material.color).toEqual([1, 0, 0, 0.5]);
  expect(meshes[1].material.texture).toMatchObject({ name: 'wood', mimeType: 'image/png' });
  expect([...meshes[1].positions.subarray(0, 3), meshes[1].uvs![1]]).toEqual([0, 0, 6, 0.75]);
});

const collada = (node: string) => `<COLLADA><asset><unit meter="0.5"/><up_axis>Y_UP</up_axis></asset>
  <library_effects><effect id="e"><diffuse><color>0 1 0 1</color></diffuse></effect></library_effects>
  <library_materials><material id="green"><instance_effect url="#e"/></material></library_materials>
  <library_geometries><geometry id="g"><mesh><source id="p"><float_array>${POINTS.join(' ')}</float_array></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <polylist material="s"><input semantic="VERTEX" source="#v" offset="0"/><vcount>3 3 3 3</vcount>
    <p>${FACES.flat().join(' ')}</p></polylist></mesh></geometry></library_geometries>
  <visual_scene><node id="n"><matrix>1 0 0 8 0 1 0 0 0 0 1 0 0 0 0 1</matrix><node><scale>2 2 12</scale>${node}</node></node>
  </visual_scene></COLLADA>`;

test("COLLADA honours its nodes' transforms, its unit and its colours", async () => {
  const instance = '<instance_geometry url="#g"><instance_material symbol="s" target="#green"/></instance_geometry>';
  const [mesh] = (await robotWith('<mesh filename="a.dae"/>', { 'a.dae': collada(instance) })).meshes;
  expect(volumeOf(mesh)).toBeCloseTo(1);
  expect([...mesh.positions.subarray(0, 3)]).toEqual([4, 0, 5]);
  expect(mesh.material.color).toEqual([0, 1, 0, 1]);
});

test('a GLB is turned from Y up to Z up', async () => {
  const maker = new AvatarMaker();
  const material = maker.document.createMaterial('blue').setBaseColorFactor([0, 0, 0.5, 1]);
  maker.mesh(maker.node('part', undefined, [0, 2, 3]), [{ ...triangleAt(1, 0, 0), material }]);
  const glb = readFileSync(await maker.save(join(scratchFolder(), 'a.glb')));
  const [mesh] = (await robotWith('<mesh filename="a.glb"/>', { 'a.glb': glb })).meshes;
  expect([...mesh.positions.subarray(0, 3)]).toEqual([1, -3, 7]);
  expect(mesh.material).toMatchObject({ name: 'blue', color: [0, 0, 0.5, 1] });
});

test.for([
  ['a.glb', 'glTF....', /left out/],
  ['a.stl', binaryStl().subarray(0, 200), /cut short/],
  ['a.obj', 'v 0 0 0\nf 1 2 3', /corner/],
  ['a.dae', collada('<instance_node url="#n"/>').replace('2 2 12', '1 1 1'), /cycle/],
  ['a.dae', '<COLLADA>', /XML/],
] as const)('a damaged %s is left out with a warning', async ([name, content, message]) => {
  const result = await robotWith(`<mesh filename="${name}"/>`, { [name]: content });
  expect(result).toEqual({ meshes: [], warnings: [expect.stringMatching(message)] });
});

test("a real robot's COLLADA fingers have their size, and share their textures", async (context) => {
  const { meshes, warnings } = await meshesOf(
    needShared(context, 'data/characters/urdf/urdf_tutorial/urdf/06-flexible.urdf'),
  );
  const fingers = meshes.filter(({ name }) => name === 'l_finger');
  expect(warnings).toEqual([expect.stringContaining('"rpy" in <axis>')]);
  expect(Math.max(...fingers[0].positions)).toBeCloseTo(0.1, 1);
  expect(fingers[0].material.texture?.name).toBe('l_finger_color');
  expect(fingers[1].material).toBe(fingers[0].material);
});
