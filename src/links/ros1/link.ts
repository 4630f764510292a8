import type { Stage } from '../../live/stage.js';
import type { Link, LinkOptions } from '../link.js';
import { joinStage } from '../ros/join-stage.js';
import { Ros1Node } from './node.js';
import { readRos1Settings } from './settings.js';

/** Resolves once the node is registered, or has begun to wait for the master. */
export async function connectRos1(stage: Stage, options: LinkOptions): Promise<Link> {
  const node = new Ros1Node(readRos1Settings(options.rosArguments), (topic, problem) => stage.report(topic, problem));
  const leaveStage = joinStage(node, stage, options);
  await node.registrar.start();
  return {
    async close() {
      await leaveStage();
      return node.close();
    },
  };
}
