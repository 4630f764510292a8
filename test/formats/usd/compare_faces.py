"""Finds each face of a split avatar in the whole one, by its material and UVs, and prints how far they differ."""
import json
import sys
from collections import defaultdict

import numpy as np
from pxr import Usd, UsdGeom, UsdShade, UsdSkel


class Mesh:
    def __init__(self, prim):
        mesh, binding = UsdGeom.Mesh(prim), UsdSkel.BindingAPI(prim)
        self.name = prim.GetName()
        self.points = np.array(mesh.GetPointsAttr().Get(), dtype=float)
        self.faces = np.array(mesh.GetFaceVertexIndicesAttr().Get()).reshape(-1, 3)
        st = UsdGeom.PrimvarsAPI(prim).GetPrimvar("st")
        uvs = np.array(st.ComputeFlattened())
        self.uvs = uvs[self.faces] if st.GetInterpolation() == "vertex" else uvs.reshape(-1, 3, 2)
        material_of = lambda bound: UsdShade.MaterialBindingAPI(bound).ComputeBoundMaterial()[0].GetPrim().GetName()
        self.materials = np.full(len(self.faces), material_of(prim), dtype=object)
        for subset in UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets():
            self.materials[np.array(subset.GetIndicesAttr().Get())] = material_of(subset.GetPrim())
        joints, weights = binding.GetJointIndicesAttr().Get(), binding.GetJointWeightsAttr().Get()
        self.weights = np.zeros((len(self.points), len(binding.GetSkeleton().GetJointsAttr().Get())), dtype=np.float32)
        np.add.at(self.weights, (np.arange(len(joints)) // (len(joints) // len(self.points)), np.array(joints)), weights)
        self.shapes = {}
        for name, path in zip(binding.GetBlendShapesAttr().Get() or [], binding.GetBlendShapeTargetsRel().GetTargets()):
            shape = UsdSkel.BlendShape.Get(prim.GetStage(), path)
            self.shapes[name] = self.points.copy()
            self.shapes[name][np.array(shape.GetPointIndicesAttr().Get())] += np.array(shape.GetOffsetsAttr().Get())

    def key(self, face):
        return self.materials[face], self.uvs[face].tobytes()

    def components(self):
        groups = list(range(len(self.points)))

        def top(point):
            while groups[point] != point:
                groups[point] = groups[groups[point]]
                point = groups[point]
            return point

        for a, b, c in self.faces.tolist():
            groups[top(b)] = top(a)
            groups[top(c)] = top(a)
        return len({top(point) for point in range(len(groups))})


def meshes_of(path):
    stage = Usd.Stage.Open(path)
    return [Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]


def furthest(a, b):
    return float(np.linalg.norm(a - b, axis=-1).max())


whole, parted = map(meshes_of, sys.argv[1:])
unmatched = defaultdict(list)
for mesh in whole:
    for face in range(len(mesh.faces)):
        unmatched[mesh.key(face)].append((mesh, face))

result = {"point": 0, "shape": 0, "weight": 0, "meshes": {}}
for mesh in parted:
    pairs = defaultdict(list)
    for face in np.flatnonzero(mesh.materials != "Bridge"):
        twins, corners = unmatched[mesh.key(face)], mesh.points[mesh.faces[face]]
        gap = lambda twin: furthest(twin[0].points[twin[0].faces[twin[1]]], corners)
        twin = min(twins, key=gap) if len(twins) > 1 else twins[0]
        twins.remove(twin)
        pairs[twin[0]].append((face, twin[1]))
    for source, faces in pairs.items():
        ours, theirs = mesh.faces[[a for a, _ in faces]], source.faces[[b for _, b in faces]]
        result["point"] = max(result["point"], furthest(mesh.points[ours], source.points[theirs]))
        result["weight"] = max(result["weight"], float(abs(mesh.weights[ours] - source.weights[theirs]).max()))
        for name, points in source.shapes.items():
            result["shape"] = max(result["shape"], furthest(mesh.shapes[name][ours], points[theirs]))
    result["meshes"][mesh.name] = {
        "components": mesh.components(),
        "faces": len(mesh.faces),
        "bridges": int((mesh.materials == "Bridge").sum()),
        "centre": ((mesh.points.min(0) + mesh.points.max(0)) / 2).tolist(),
        "shapes": [name for name, points in mesh.shapes.items() if furthest(points, mesh.points) > 5e-4],
    }
lost = [mesh.points[mesh.faces[face]] for twins in unmatched.values() for mesh, face in twins]
result["lostArea"] = float(sum(np.linalg.norm(np.cross(b - a, c - a)) / 2 for a, b, c in lost))
print(json.dumps(result))
