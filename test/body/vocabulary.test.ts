import { expect, test } from 'vitest';
import { isJointLabel, layoutOfLabels } from '../../src/body/joint-labels.js';

const jointsOf = (labels: string) => layoutOfLabels(labels.split(' '))?.joints.map(([, joint]) => joint ?? '-');
const LIMBS = ['shoulder', 'elbow', 'wrist', 'hip', 'knee', 'ankle'].map((joint) => `left_${joint}`);

test.for([
  'LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot',
  'mixamorig:LeftArm mixamorig:LeftForeArm mixamorig:LeftHand mixamorig:LeftUpLeg mixamorig:LeftLeg mixamorig:LeftFoot',
  'LeftArm LeftForeArm LeftHand LeftLeg LeftShin LeftFoot',
  'leftUpperArm leftLowerArm leftHand leftUpperLeg leftLowerLeg leftFoot',
  'upperarm_l lowerarm_l hand_l thigh_l calf_l foot_l',
  'upper_arm.L forearm.L hand.L thigh.L shin.L foot.L',
  'lShldr lForeArm lHand lThigh lShin lFoot',
  'lhumerus lradius lwrist lfemur ltibia lfoot',
  'SHOULDERLEFT ELBOWLEFT WRISTLEFT HIPLEFT KNEELEFT ANKLELEFT',
  'LSHO LELB LWRI LHIP LKNE LANK',
  'LS LE LW LH LK LA',
  '左腕 左ひじ 左手首 左足 左ひざ 左足首',
])('%s are an arm and a leg', (labels) => {
  expect(jointsOf(labels)).toEqual(LIMBS);
});

test('a word means what the other labels leave it', () => {
  expect(
    jointsOf(
      'Hips Spine Spine1 Spine2 RightShoulder RightArm RightArmRoll RightHand RightHandIndex2 RHipJoint RightUpLeg',
    ),
  ).toEqual('pelvis - torso chest right_collar right_shoulder - right_wrist right_index_2 - right_hip'.split(' '));
  expect(jointsOf('r_hand_tip r_hand r_wrist r_foot r_ankle')).toEqual(
    '- right_hand right_wrist right_toe right_ankle'.split(' '),
  );
});

test('other words are no joints', () => {
  expect(['time', 'frame', 'alarm', 'header', 'left', 'label', '12'].filter(isJointLabel)).toEqual([]);
});
