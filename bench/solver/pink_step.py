"""Times one step of Pink a frame. Reads {urdf, step, goals} as JSON; prints {seconds, places}."""
import json
import sys
import time

import numpy as np
import pink
import pinocchio as pin

job = json.load(sys.stdin)
model = pin.buildModelFromUrdf(job["urdf"], pin.JointModelFreeFlyer())
configuration = pink.Configuration(model, model.createData(), pin.neutral(model))
tasks = [
    pink.FrameTask(goal["link"], position_cost=1.0, orientation_cost=0.3 if "rotation" in goal else 0.0)
    for goal in job["goals"][0]
]


def aim(frame):
    for task, goal in zip(tasks, frame):
        rotation = pin.Quaternion(np.array(goal.get("rotation", [0.0, 0.0, 0.0, 1.0]), float)).matrix()
        task.set_target(pin.SE3(rotation, np.array(goal["position"], float)))


def step():
    velocity = pink.solve_ik(configuration, tasks, job["step"], solver="quadprog", damping=1e-4, safety_break=False)
    configuration.integrate_inplace(velocity, job["step"])


aim(job["goals"][0])
for _ in range(100):
    step()
seconds, places = [], []
for frame in job["goals"]:
    aim(frame)
    start = time.perf_counter()
    step()
    seconds.append(time.perf_counter() - start)
    places.append({task.frame: configuration.get_transform_frame_to_world(task.frame).translation.tolist() for task in tasks})
print(json.dumps({"seconds": seconds, "places": places}))
