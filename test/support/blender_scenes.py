"""Run by Blender: imports each file of a JSON list of jobs, and prints what it finds at the jobs' times."""

import json
import sys

import bpy
import numpy

# Debian's importers still use this alias, which its NumPy has dropped.
numpy.bool = bool


def y_up(point):
    return [point[0], point[2], -point[1]]


def sample(scene):
    places, points = {}, []
    graph = bpy.context.evaluated_depsgraph_get()
    for item in scene.objects:
        places.setdefault(item.name, y_up(item.matrix_world.translation))
        if item.type == 'ARMATURE':
            places.update({bone.name: y_up(item.matrix_world @ bone.head) for bone in item.pose.bones})
        if item.type == 'MESH':
            mesh = item.evaluated_get(graph).data
            points += [y_up(item.matrix_world @ vertex.co) for vertex in mesh.vertices]
    box = [list(numpy.min(points, 0)), list(numpy.max(points, 0))] if points else None
    shapes = {key.name: key.value for keys in bpy.data.shape_keys for key in keys.key_blocks[1:]}
    return {'places': places, 'box': box, 'shapes': shapes}


def describe(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    if job['file'].endswith('.fbx'):
        bpy.ops.import_scene.fbx(filepath=job['file'], anim_offset=0)
    else:
        scene.render.fps = 30
        bpy.ops.import_scene.gltf(filepath=job['file'])
    rate = scene.render.fps / scene.render.fps_base
    start = min((action.frame_range[0] for action in bpy.data.actions), default=0)
    samples = []
    for time in job['times']:
        frame = start + time * rate
        scene.frame_set(int(frame // 1), subframe=frame % 1)
        samples.append(sample(scene))
    bones = [bone.name for armature in bpy.data.armatures for bone in armature.bones]
    images = [list(image.size) for image in bpy.data.images]
    return {'samples': samples, 'bones': bones, 'images': images, 'rate': rate, 'actions': bpy.data.actions.keys()}


print('RESULT', json.dumps([describe(job) for job in json.loads(sys.argv[-1])]))
