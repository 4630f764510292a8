// ROS looks for its peers over the network, so every program of a test runs in a namespace that has only `lo`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { vec3 } from 'gl-matrix';
import { expect, type TestContext } from 'vitest';
import type { JointState, TransformStamped } from '../../src/recognise/ros/messages.js';
import { placeInRoot, newTransform, setTransform, type TransformTree } from '../../src/recognise/ros/transform-tree.js';
import { angleBetweenRotations } from '../../src/math/rotations.js';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import { createPose } from '../../src/rig/pose.js';
import { loadCast } from '../../src/stage/cast.js';
import { readColumns, scratchFolder, STANDIN, standin } from './command.js';
import { need } from './needs.js';

export async function isolatedNetwork(context: TestContext) {
  const up = 'ip link set lo up';
  need(
    context,
    spawnSync('unshare', ['-rn', 'sh', '-c', up]).status === 0,
    'unshare and ip, to make a network namespace',
  );
  const holder = spawn('unshare', ['-rn', 'sh', '-c', `${up} && echo ready && exec cat`]);
  context.onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  const home = scratchFolder();
  const settings = {
    ROS_HOME: home,
    ROS_LOG_DIR: home,
    ROS_MASTER_URI: 'http://localhost:11311',
    ROS_HOSTNAME: undefined,
    ROS_IP: '127.0.0.1',
    ROS_NAMESPACE: undefined,
    ROS_LOCALHOST_ONLY: '1',
    PYTHONUNBUFFERED: '1',
  };

  /** The program is ended with the test. */
  function start(command: string[], env: NodeJS.ProcessEnv = {}) {
    const enter = ['-t', String(holder.pid), '-U', '-n', '--preserve-credentials'];
    const child = spawn('nsenter', [...enter, ...command], {
      env: { ...process.env, ...settings, ...env },
      detached: true,
    });
    const program = {
      child,
      lines: [] as string[],
      errors: '',
      ended: once(child, 'close').then(([code]) => code as number | null),
      /** Waits until `check` holds, and shows what the program complained of if it never does. */
      async until(check: () => unknown) {
        for (const end = Date.now() + 60_000; !(await check()); await sleep(25))
          if (Date.now() > end) throw new Error(`Never so: ${check.toString()}\n${program.errors}`);
      },
    };
    createInterface(child.stdout).on('line', (line) => program.lines.push(line));
    child.stderr.on('data', (data) => (program.errors += data));
    context.onTestFinished(() => {
      // Its whole group, for a launcher has children.
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
    });
    return program;
  }

  async function serve(args: string[], env?: NodeJS.ProcessEnv) {
    const service = start([process.execPath, STANDIN, 'serve', '--port', '0', ...args], env);
    await service.until(() => service.lines.length > 0 || service.child.exitCode !== null);
    expect(service.lines[0] ?? '', service.errors).toMatch(/^http:/);
    return service;
  }

  /** Starts a program that prints each message that it hears as `[topic, message]` in JSON. */
  function listen(command: string[]) {
    const program = start(command);
    const heard = new Map<string, never[]>();
    const on = <Message>(topic: string): Message[] => {
      for (const [name, message] of program.lines.splice(0).map((line) => JSON.parse(line) as [string, never]))
        heard
          .set(name, heard.get(name) ?? [])
          .get(name)!
          .push(message);
      return heard.get(topic) ?? [];
    };
    return Object.assign(program, { on });
  }
  return { start, serve, listen };
}

/** With `--raw`, since the wall clock's limits would slow a bag that is played fast. */
export async function mappedColumns(bag: string) {
  const output = join(scratchFolder(), 'joints.csv');
  expect((await standin('map', bag, '--raw', '-o', output)).code).toBe(0);
  return readColumns(output);
}

/** Live stamps count from 1970, and so hold fewer digits than a bag's times. */
export function expectSameAsMap(states: JointState[], columns: Record<string, number[]>) {
  const errors = columns.time.flatMap((_, row) =>
    states[row].name.map((name, joint) => Math.abs(states[row].position[joint] - columns[name][row])),
  );
  expect(errors.length).toBeGreaterThan(4000);
  expect(Math.max(...errors)).toBeLessThan(1e-4);
  const stamps = states.map(({ header }) => stampOf(header));
  expect(stamps.every((stamp, row) => row === 0 || stamp > stamps[row - 1])).toBe(true);
  return Math.max(...errors);
}

const stampOf = ({ stamp }: JointState['header']) =>
  BigInt(stamp.sec) * 10n ** 9n + BigInt(stamp.nsec ?? stamp.nanosec ?? 0);

/**
 * Checks the stand's links, as TF has them at each joint state's stamp, against our own kinematics.
 * Returns how many frames had all their transforms.
 */
export async function expectSameKinematics(
  states: JointState[],
  moving: TransformStamped[],
  fixed: TransformStamped[],
) {
  const { rig } = (await loadCast()).character;
  const [pose, world, placed] = [createPose(rig), createWorldPose(rig), newTransform()];
  let compared = 0;
  const stamps = moving.map(({ header }) => stampOf(header));
  states.forEach((_, row) => {
    const tree: TransformTree = new Map();
    const stamp = stampOf(states[row].header);
    for (const transform of [...fixed, ...moving.filter((_each, at) => stamps[at] === stamp)])
      setTransform(tree, transform, false);
    if (!rig.names.every((name) => tree.has(name))) return;
    pose.values.set(states[row].position);
    placeInRoot({ position: pose.rootPosition, rotation: pose.rootRotation }, tree, rig.names[0]);
    forwardKinematics(world, rig, pose);
    rig.names.forEach((name, node) => {
      expect(placeInRoot(placed, tree, name)).toBe('world');
      expect(vec3.distance(placed.position, world.positions[node]), name).toBeLessThan(1e-4);
      expect(angleBetweenRotations(placed.rotation, world.rotations[node]), name).toBeLessThan(1e-4);
    });
    compared++;
  });
  return compared;
}
