// The package's index needs an older three.js, so its parts are imported one by one.
import { Goal as IkGoal } from 'closed-chain-ik/src/core/Goal.js';
import { DOF } from 'closed-chain-ik/src/core/Joint.js';
import { Solver } from 'closed-chain-ik/src/core/Solver.js';
import { urdfRobotToIKRoot } from 'closed-chain-ik/src/three/urdfHelpers.js';
import { JSDOM } from 'jsdom';
import URDFLoader from 'urdf-loader';
import type { Goal, Places } from './targets.js';

/** closed-chain-ik with its default settings, on a floating base and within the joints' position limits. */
export function closedChainIk(xml: string, first: readonly Goal[]) {
  const { DOMParser, Document, Element } = new JSDOM().window;
  Object.assign(globalThis, { DOMParser, Document, Element });
  const loader = Object.assign(new URDFLoader(), { parseVisual: false });
  const root = urdfRobotToIKRoot(loader.parse(xml));
  const links = first.map(({ link }) => root.find((frame: any) => frame.isLink && frame.name === link));
  // The shoulders and hips follow from the trunk, and it is quicker without goals for them.
  const goals = first.map(({ link, rotation }, index) => {
    if (link.includes('_roll_')) return undefined;
    const goal = new IkGoal();
    if (!rotation) goal.setGoalDoF(DOF.X, DOF.Y, DOF.Z);
    goal.makeClosure(links[index]);
    return goal;
  });
  const solver = new Solver([root, ...goals.filter(Boolean)]);
  return {
    solve(frame: readonly Goal[]) {
      frame.forEach(({ position, rotation }, index) => {
        goals[index]?.setPosition(...position);
        if (rotation) goals[index]?.setQuaternion(...rotation);
      });
      solver.solve();
    },
    places(): Places {
      root.updateMatrixWorld(true);
      return Object.fromEntries(links.map((link) => [link.name, link.matrixWorld.slice(12, 15)]));
    },
  };
}
