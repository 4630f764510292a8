"""Prints, for each MJCF named, where MuJoCo puts its bodies at seeded joint values, and their masses."""

import json
import sys

import mujoco
import numpy as np


def describe(path):
    spec = mujoco.MjSpec.from_file(path)
    try:
        model = spec.compile()
    except ValueError:
        # Some samples lack their meshes, or name sites that they do not have.
        for part in [*spec.sensors, *(geom for geom in spec.geoms if geom.meshname), *spec.meshes]:
            spec.delete(part)
        model = spec.compile()
    data, random, values = mujoco.MjData(model), np.random.default_rng(1), {}
    for joint in map(model.joint, range(model.njnt)):
        at = joint.qposadr[0]
        if joint.type == mujoco.mjtJoint.mjJNT_FREE:
            data.qpos[at : at + 7] = [0, 0, 0, 1, 0, 0, 0]
        elif joint.type == mujoco.mjtJoint.mjJNT_BALL:
            angles = random.uniform(-0.5, 0.5, 3)
            mujoco.mju_euler2Quat(data.qpos[at : at + 4], angles, 'yxz')
            values.update({f'{joint.name}_{axis}': angle for axis, angle in zip('yxz', angles)})
        else:
            values[joint.name] = data.qpos[at] = random.uniform(*(joint.range if joint.limited else (-1, 1)))
    mujoco.mj_kinematics(model, data)
    bodies = {
        model.body(body).name: {'at': list(data.xpos[body]), 'turn': list(data.xquat[body]), 'mass': model.body_mass[body]}
        for body in range(1, model.nbody)
    }
    corners = {}
    for geom in np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_MESH):
        mesh = model.mesh(model.geom_dataid[geom])
        points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
        placed = points @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
        corners[model.body(model.geom_bodyid[geom]).name] = placed.tolist()
    return {'values': values, 'bodies': bodies, 'corners': corners}


print(json.dumps([describe(path) for path in sys.argv[1:]]))
