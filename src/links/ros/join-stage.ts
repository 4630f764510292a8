import type { Frame } from '../../body/body.js';
import { frameName, MARKERS_TYPE, TF_TYPE, type TfMessage } from '../../recognise/ros/messages.js';
import { SkeletonAssembler } from '../../recognise/ros/skeleton-assembler.js';
import type { Stage } from '../../live/stage.js';
import type { LinkOptions } from '../link.js';
import { CharacterPublisher } from './character-publisher.js';
import { RosClock } from './clock.js';
import { joinRobot } from './join-robot.js';
import type { RosNode } from './node.js';

const MARKERS_TOPIC = 'body_tracking_data';

/** Makes a node the stage's source, its sink, or both. Returns the function that parts them again. */
export function joinStage(
  node: RosNode,
  stage: Stage,
  options: Pick<LinkOptions, 'read' | 'publish' | 'sides' | 'robot'>,
): () => Promise<void> {
  const clock = new RosClock(node);
  const { publish, robot } = options;
  const publisher = publish.length > 0 ? new CharacterPublisher(node, stage, clock, robot !== undefined) : undefined;
  const leaveRobot = robot && joinRobot(node, robot);
  node.watchParameter('mirror', stage.options.mirror ?? false, (mirror) => (stage.pipeline.mirror = mirror));
  node.offerTrigger('recalibrate', () => {
    stage.pipeline.recalibrate();
    return { success: true, message: 'Stand at ease for two seconds.' };
  });

  if (options.read) {
    const assembler = new SkeletonAssembler({ live: true, sides: options.sides });
    const accept = (frames: readonly Frame[]): void => frames.forEach((frame) => stage.accept(frame));
    const onTransforms = (isStatic: boolean) => (message: TfMessage) => {
      const transforms = message.transforms.filter(({ child_frame_id }) => !publisher?.owns(frameName(child_frame_id)));
      accept(assembler.addTransforms({ transforms }, isStatic, clock.now()));
    };
    node.subscribe('/tf_static', TF_TYPE, 'latched', onTransforms(true));
    node.subscribe('/tf', TF_TYPE, 'stream', onTransforms(false));
    node.subscribe(MARKERS_TOPIC, MARKERS_TYPE, 'stream', (markers) =>
      accept(assembler.addMarkers(markers, MARKERS_TOPIC, clock.now())),
    );
  }
  return async () => {
    publisher?.close();
    await leaveRobot?.();
  };
}
