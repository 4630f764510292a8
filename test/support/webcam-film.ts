// A film of a seated avatar whose every move is known, as a webcam would see it. three.js alone poses and draws it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { DEGREE, lerp, smoothstep } from '../../src/math/scalars.js';
import { openAvatarPage } from '../web/avatar/browser.js';

export const FILM_AVATAR = 'data/characters/gltf/rpm-brunette-t.glb';
/** Each frame has its number along its top, as a black square of `side` pixels for each bit that is set. */
export const STAMP = { bits: 12, side: 8 };

export interface Shot {
  /** Radians: to the avatar's left, then down, then toward its right shoulder. */
  head: { yaw: number; pitch: number; roll: number };
  /** ARKit's blend shapes. */
  shapes: Record<string, number>;
  /** For the left and right hand, thumb first: 0 is straight and 1 closed. */
  curls: number[][];
  /** Radians that the palms turn from the camera, toward each other. */
  palms: number;
}

const SIGNS = ['00000', '11111', '10111', '00000', '10011', '01111', '00110', '11110', '10001', '11111', '00111'];

/** Each part moves at a period of its own, so that they meet in ever new ways. */
export function shotAt(time: number): Shot {
  const wave = (period: number) => Math.sin((2 * Math.PI * time) / period);
  const pulse = (period: number, from: number) => smoothstep(from, 1, -wave(period));
  const both = (shape: string, weight: number) => ({ [`${shape}Left`]: weight, [`${shape}Right`]: weight });
  const [gaze, brows] = [0.8 * wave(3.7), pulse(6.1, 0.3)];
  const hand = (first: number) => {
    const [from, to] = [0, 1].map((next) => SIGNS[(first + Math.floor(time) + next) % SIGNS.length]);
    return [0, 1, 2, 3, 4].map((at) => lerp(Number(from[at]), Number(to[at]), smoothstep(0.7, 1, time % 1)));
  };
  return {
    head: { yaw: 35 * DEGREE * wave(5.3), pitch: 15 * DEGREE * wave(4.1), roll: 12 * DEGREE * wave(6.7) },
    shapes: {
      ...both('eyeBlink', Math.min(1, 1.5 * pulse(1.7, 0.6))),
      jawOpen: 0.8 * pulse(2.3, 0),
      ...both('mouthSmile', 0.8 * pulse(4.7, 0.3)),
      browInnerUp: brows,
      ...both('browOuterUp', brows),
      eyeLookOutLeft: Math.max(0, gaze),
      eyeLookInRight: Math.max(0, gaze),
      eyeLookInLeft: Math.max(0, -gaze),
      eyeLookOutRight: Math.max(0, -gaze),
    },
    curls: [hand(0), hand(4)],
    palms: (15 + 30 * wave(7.9)) * DEGREE,
  };
}

/** Runs in the page. The avatar faces +z, with y up and its left along +x. */
async function buildSet(path: string) {
  const { THREE, renderer, loadGltf } = globalThis.kit;
  const { scene: avatar } = await loadGltf(path);
  const scene = new THREE.Scene().add(avatar, new THREE.HemisphereLight(0xffffff, 0x887766, 1.8));
  scene.add(new THREE.DirectionalLight(0xffffff, 1.6).translateX(0.5).translateZ(2));
  scene.background = new THREE.Color(0x9fb0c0);
  const atRest = new Map();
  avatar.traverse((node) => {
    node.frustumCulled = false;
    atRest.set(node, node.getWorldQuaternion(new THREE.Quaternion()));
  });
  const camera = new THREE.PerspectiveCamera(46, 4 / 3, 0.1, 10);
  avatar.getObjectByName('Head').getWorldPosition(camera.position).add({ x: 0.02, y: 0.03, z: 0.68 });
  renderer.setSize(640, 480);
  globalThis.set = { avatar, scene, camera, atRest };
}

/** Runs in the page, and returns a JPEG in base 64. */
function draw({ head, shapes, curls, palms }: Shot) {
  const { THREE, renderer } = globalThis.kit;
  const { avatar, scene, camera, atRest } = globalThis.set;
  const turn = (name, ...turns) => {
    const bone = avatar.getObjectByName(name);
    bone.parent.getWorldQuaternion(bone.quaternion).invert();
    for (const [x, y, z] of turns)
      bone.quaternion.multiply(new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, z)));
    bone.quaternion.multiply(atRest.get(bone));
  };
  turn('Head', [0, head.yaw, 0], [head.pitch, 0, 0], [0, 0, head.roll]);
  ['Left', 'Right'].forEach((side, index) => {
    const sign = 1 - 2 * index;
    const hand = [
      [0, -sign * palms, 0],
      [-Math.PI / 2, -sign * (Math.PI / 2), 0],
    ];
    turn(`${side}Arm`, [-0.5, 0, -sign * 1.35]);
    turn(`${side}ForeArm`, [0.25, 0, 0], ...hand);
    turn(`${side}Hand`, ...hand);
    ['Thumb', 'Index', 'Middle', 'Ring', 'Pinky'].forEach((finger, at) => {
      const curl = curls[index][at];
      for (const bone of [1, 2, 3]) {
        const across = [
          [0.5, 0.3],
          [0.6, 1],
          [0.6, 1.9],
        ][bone - 1];
        const bend =
          at === 0 ? [across[0] * curl, sign * across[1] * curl, 0] : [0, 0, -sign * [1.3, 2.9, 3.9][bone - 1] * curl];
        turn(`${side}Hand${finger}${bone}`, ...hand, bend);
      }
    });
  });
  avatar.traverse(({ morphTargetDictionary, morphTargetInfluences }) => {
    for (const name in morphTargetDictionary) morphTargetInfluences[morphTargetDictionary[name]] = shapes[name] ?? 0;
  });
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL('image/jpeg', 0.95).split(',')[1];
}

/** Writes the shots as videos, in the formats that the files' extensions name. */
export async function makeFilm(
  files: string[],
  shots: Shot[],
  fps: number,
  tools: Record<'avatar' | 'chromium' | 'ffmpeg', string>,
) {
  const browser = await openAvatarPage(tools.chromium);
  const { page } = browser;
  const pictures: Buffer[] = [];
  try {
    // tsx names functions through a helper, which does not travel into the page with them.
    await page.evaluate('globalThis.__name = (value) => value');
    await page.evaluate(buildSet, browser.serve(readFileSync(tools.avatar)));
    for (const shot of shots) pictures.push(Buffer.from(await page.evaluate(draw, shot), 'base64'));
  } finally {
    await browser.close();
  }
  const input = ['-v', 'error', '-f', 'mjpeg', '-framerate', String(fps), '-i', '-'];
  const { bits, side } = STAMP;
  const square = (bit: number) => `drawbox=${bit * side}:0:${side}:${side}:black:fill:enable='bitand(n,${2 ** bit})'`;
  const stamp = Array.from({ length: bits }, (_, bit) => square(bit));
  const outputs = files.flatMap((file) => ['-vf', stamp.join(), '-pix_fmt', 'yuv420p', file]);
  execFileSync(tools.ffmpeg, [...input, ...outputs], { input: Buffer.concat(pictures) });
}
