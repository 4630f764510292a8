"""Reads USD files with Pixar's OpenUSD, and prints what it sees as JSON. See usd.ts, which runs it."""
import base64
import json
import sys

from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation, Vt


def plain(value):
    if value is None or isinstance(value, (str, int, float, bool)):
        return value
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sdf.AssetPath):
        return value.resolvedPath
    if hasattr(value, "GetImaginary"):
        return [*value.GetImaginary(), value.GetReal()]
    return [plain(item) for item in value]


def packed(points):
    return base64.b64encode(bytes(memoryview(points))).decode() if len(points) else ""


def moved(points, matrix):
    """One joint with all the weight is a plain transform, at the speed of C++."""
    count = len(points)
    UsdSkel.SkinPointsLBS(Gf.Matrix4d(1), Vt.Matrix4dArray([matrix]), Vt.IntArray(count), Vt.FloatArray(count, [1]), 1, points)
    return points


def skinned_points(skeleton, query, time):
    prim = query.GetPrim()
    points = UsdGeom.PointBased(prim).GetPointsAttr().Get(time)
    animation = skeleton.GetAnimQuery()
    if query.HasBlendShapes() and animation and animation.GetBlendShapeOrder():
        named = dict(zip(animation.GetBlendShapeOrder(), animation.ComputeBlendShapeWeights(time)))
        shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
        weights = shapes.ComputeSubShapeWeights([named.get(name, 0) for name in query.GetBlendShapeOrder()])
        indices, offsets = shapes.ComputeBlendShapePointIndices(), shapes.ComputeSubShapePointOffsets()
        assert shapes.ComputeDeformedPoints(*weights, indices, offsets, points), prim
    if query.HasJointInfluences():
        assert query.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(time), points, time), prim
    return moved(points, UsdGeom.XformCache(time).GetLocalToWorldTransform(skeleton.GetPrim()))


def sample(stage, time):
    cache, transforms = UsdSkel.Cache(), UsdGeom.XformCache(time)
    points, places = {}, {}
    for prim in stage.Traverse():
        if prim.IsA(UsdSkel.Root):
            cache.Populate(UsdSkel.Root(prim), Usd.PrimDefaultPredicate)
            for binding in cache.ComputeSkelBindings(UsdSkel.Root(prim), Usd.PrimDefaultPredicate):
                for query in binding.GetSkinningTargets():
                    if query.GetPrim().IsA(UsdGeom.PointBased):
                        skeleton = cache.GetSkelQuery(binding.GetSkeleton())
                        points[str(query.GetPrim().GetPath())] = packed(skinned_points(skeleton, query, time))
        elif prim.IsA(UsdSkel.Skeleton) and UsdSkel.Skeleton(prim).GetJointsAttr().Get():
            query = cache.GetSkelQuery(UsdSkel.Skeleton(prim))
            for joint, matrix in zip(query.GetJointOrder(), query.ComputeJointWorldTransforms(transforms)):
                places[joint] = plain(matrix.ExtractTranslation())
        elif prim.IsA(UsdGeom.Xform):
            places[str(prim.GetPath())] = plain(transforms.GetLocalToWorldTransform(prim).ExtractTranslation())
        elif prim.IsA(UsdGeom.Mesh) and str(prim.GetPath()) not in points:
            rigid = UsdGeom.Mesh(prim).GetPointsAttr().Get(time)
            points[str(prim.GetPath())] = packed(moved(rigid, transforms.GetLocalToWorldTransform(prim)))
    return {"points": points, "places": places}


def describe(prim):
    values = {attribute.GetName(): plain(attribute.Get()) for attribute in prim.GetAuthoredAttributes()}
    links = {link.GetName(): link.GetTargets() for link in prim.GetAuthoredRelationships()}
    links.update({a.GetName(): a.GetConnections() for a in prim.GetAuthoredAttributes() if a.GetConnections()})
    schemas = prim.GetMetadata("apiSchemas")
    return {
        "type": prim.GetTypeName(),
        "schemas": list(schemas.GetAddedOrExplicitItems()) if schemas else [],
        "displayName": prim.GetDisplayName(),
        "customData": plain(prim.GetCustomData()),
        "values": values,
        "links": {name: [str(target) for target in targets] for name, targets in links.items()},
    }


def faults(stage):
    """Those of usdchecker's validators, and the topology, which they pass over."""
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    found = [error.GetErrorAsString() for error in UsdValidation.ValidationContext(validators).Validate(stage)]
    for prim in stage.Traverse():
        if prim.IsA(UsdSkel.Skeleton):
            found.append(UsdSkel.Topology(UsdSkel.Skeleton(prim).GetJointsAttr().Get() or []).Validate()[1])
        elif prim.IsA(UsdGeom.Mesh):
            mesh = UsdGeom.Mesh(prim)
            corners, counts = mesh.GetFaceVertexIndicesAttr().Get(), mesh.GetFaceVertexCountsAttr().Get()
            found.append(mesh.ValidateTopology(corners, counts, len(mesh.GetPointsAttr().Get()))[1])
            if UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets():
                found.append(UsdGeom.Subset.ValidateFamily(mesh, "face", "materialBind")[1])
    return [fault for fault in found if fault]


def read(job):
    stage = Usd.Stage.Open(job["file"])
    rate = stage.GetTimeCodesPerSecond()
    wanted = [prim for prim in stage.Traverse() if prim.GetTypeName() in job.get("describe", [])]
    return {
        "upAxis": UsdGeom.GetStageUpAxis(stage),
        "metersPerUnit": UsdGeom.GetStageMetersPerUnit(stage),
        "rate": rate,
        "duration": stage.GetEndTimeCode() / rate,
        "layerData": plain(stage.GetRootLayer().customLayerData),
        "faults": faults(stage) if job.get("check") else [],
        "prims": {str(prim.GetPath()): describe(prim) for prim in wanted},
        "samples": [sample(stage, Usd.TimeCode(seconds * rate)) for seconds in job.get("times", [0])],
    }


print(json.dumps([read(job) for job in json.loads(sys.argv[1])]))
