// A whole frame of the solver on G1, beside closed-chain-ik and one step of Pink on the same dance.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { cloneBody, type Body } from '../src/body/body.js';
import { BodyCompleter } from '../src/tracking/complete.js';
import { openCharacter } from '../src/formats/open-character.js';
import { openRecording } from '../src/formats/open-recording.js';
import { Animator } from '../src/pipeline/animator.js';
import { Measures } from '../src/tracking/measures.js';
import { planMapping } from '../src/mapping/plan.js';
import { createWorldPose, forwardKinematics } from '../src/rig/kinematics.js';
import { report, sharedOrSkip } from './report.js';
import { closedChainIk } from './solver/closed-chain-ik.js';
import { goalsFor, limbError, type Places } from './solver/targets.js';

const RATE = 30;
const ROUNDS = 5;
const urdf = sharedOrSkip('data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf');
const recording = await openRecording(sharedOrSkip('data/motion/bvh/cmu_mb_05_20_dance.bvh'));
const character = await openCharacter(urdf);
const { rig } = character;

const started = process.cpuUsage();
const plan = planMapping(character, { version: 1 }, (_path, cause) => {
  throw new Error(cause);
});
const { user, system } = process.cpuUsage(started);
report('working out the mapping, cold', (user + system) / 1e6, 's of CPU', { atMost: 1 });

const bodies: Body[] = [];
for await (const frame of recording.frames(0.3)) {
  if (frame.time < 0.3 + bodies.length / RATE - 1e-3) continue;
  bodies.push(cloneBody(frame.bodies[0]));
  new BodyCompleter().complete(bodies.at(-1)!, 0);
}
const goals = goalsFor(rig, bodies);

/** Microseconds a frame, as a mean over the frames. Each frame counts its quickest run, which leaves out the machine's noise. */
function timeOf(runs: readonly (readonly number[])[]) {
  return (runs[0].reduce((sum, _, frame) => sum + Math.min(...runs.map((run) => run[frame])), 0) / bodies.length) * 1e6;
}

function timeFrames(solve: (frame: number) => void, places: () => Places) {
  const result = { seconds: [] as number[], places: [] as Places[] };
  for (let frame = 0; frame < bodies.length; frame++) {
    const start = performance.now();
    solve(frame);
    result.seconds.push((performance.now() - start) / 1000);
    result.places.push(places());
  }
  return result;
}

const measures = new Measures();
const animator = new Animator({ character, plan, files: [] }, measures, { raw: false });
function runStandin() {
  const [{ pose }, world] = [animator, createWorldPose(rig)];
  const animate = (frame: number) => {
    measures.update(bodies[frame], 1 / RATE);
    animator.move(0);
  };
  measures.restart();
  animate(0);
  return timeFrames(animate, () =>
    Object.fromEntries(forwardKinematics(world, rig, pose).positions.map((at, node) => [rig.names[node], [...at]])),
  );
}

function runClosedChainIk() {
  const peer = closedChainIk(readFileSync(urdf, 'utf8'), goals[0]);
  for (let settling = 0; settling < 40; settling++) peer.solve(goals[0]);
  return timeFrames(
    (frame) => peer.solve(goals[frame]),
    () => peer.places(),
  );
}

const python = `${process.env.STANDIN_TOOLS ?? fileURLToPath(new URL('../.tools', import.meta.url))}/bin/python`;
function runPink(): ReturnType<typeof timeFrames> {
  const script = fileURLToPath(new URL('solver/pink_step.py', import.meta.url));
  const input = JSON.stringify({ urdf, step: 1 / RATE, goals });
  const env = { ...process.env, OPENBLAS_NUM_THREADS: '1' };
  return JSON.parse(execFileSync(python, ['-B', script], { input, env, encoding: 'utf8' }));
}

function summarise(name: string, runs: readonly ReturnType<typeof timeFrames>[]) {
  const [time, error] = [timeOf(runs.map(({ seconds }) => seconds)), limbError(bodies, runs[0].places)];
  report(`${name}, a frame`, time, 'µs');
  report(`${name}, limb error`, error, '°');
  return { time, error };
}

const hasPink = existsSync(python) && spawnSync(python, ['-c', 'import pink, quadprog']).status === 0;
for (let warming = 0; warming < 20; warming++) runStandin();
// They take turns, so that all meet the same load on the machine.
const rounds = Array.from({ length: ROUNDS }, () => ({
  ours: runStandin(),
  pink: hasPink ? [runPink()] : [],
  peer: runClosedChainIk(),
}));
const ours = summarise(
  'Standin',
  rounds.map((round) => round.ours),
);
const peer = summarise(
  'closed-chain-ik',
  rounds.map((round) => round.peer),
);
report("share of closed-chain-ik's time", ours.time / peer.time, '', { atMost: 1 / 3 });
report("share of closed-chain-ik's error", ours.error / peer.error, '', { atMost: 1 });
if (hasPink) {
  const pink = summarise(
    'Pink',
    rounds.flatMap((round) => round.pink),
  );
  report('share of one step of Pink', ours.time / pink.time, '', { atMost: 0.2 });
} else {
  console.log('  Pink skipped: needs pink and quadprog from conda-forge, in .tools');
}
