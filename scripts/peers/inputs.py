"""Makes a large input from a seed. Usage: inputs.py FILE, whose name says what it holds, such as torus-1000000.stl."""

import io
import json
import struct
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import numpy as np
from PIL import Image

Array = Any
MAP_SIDE = 4096
MAP_KINDS = ("colour", "normal", "roughness", "emission")


@dataclass(frozen=True)
class Mesh:
    positions: Array
    normals: Array
    uvs: Array
    triangles: Array


def torus(triangles: int) -> Mesh:
    """With ripples, and its faces in the order of a grid."""
    across = round((triangles / 4) ** 0.5)
    around = triangles // (2 * across)
    u, v = np.meshgrid(np.linspace(0, 1, around + 1), np.linspace(0, 1, across + 1), indexing="ij")
    a, b = 2 * np.pi * u, 2 * np.pi * v
    tube = 0.4 + 0.02 * np.sin(24 * a) * np.sin(9 * b)
    points = np.dstack([(1 + tube * np.cos(b)) * np.cos(a), (1 + tube * np.cos(b)) * np.sin(a), tube * np.sin(b)])
    normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    first = (np.arange(around)[:, None] * (across + 1) + np.arange(across)).reshape(-1, 1)
    corners = first + np.array([0, across + 1, across + 2, 0, across + 2, 1])
    return Mesh(points.reshape(-1, 3).astype("<f4"), normals.reshape(-1, 3).astype("<f4"),
                np.dstack([u, v]).reshape(-1, 2).astype("<f4"), corners.reshape(-1, 3).astype("<u4"))


def lines(form: str, rows: Array) -> bytes:
    return ((form * len(rows)) % tuple(rows.ravel().tolist())).encode()


def texture(folder: Path, index: int, suffix: str) -> Path:
    """A 4K map with detail at every scale, so that it compresses about as a scanned material does."""
    def encode() -> bytes:
        random = np.random.default_rng(index)
        levels = random.integers(-3, 4, (MAP_SIDE, MAP_SIDE, 1), np.int16)
        for side, strength in ((16, 110), (128, 50), (1024, 30)):
            noise = Image.fromarray(random.integers(0, strength, (side, side, 3), np.uint8))
            levels = levels + np.asarray(noise.resize((MAP_SIDE, MAP_SIDE))) - np.int16(strength // 2)
        middle = {"normal": (128, 128, 255), "emission": (8, 8, 8)}.get(MAP_KINDS[index % 4])
        levels = levels // 4 + np.array(middle, np.int16) if middle else levels + 128
        file = io.BytesIO()
        Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(file, "PNG" if suffix == "png" else "JPEG",
                                                                   quality=90, compress_level=3)
        return file.getvalue()

    return made(folder / f"map-{index}.{suffix}", encode)


def glb(mesh: Mesh, maps: list[Path], seed: int = 0) -> bytes:
    """A copy of the mesh for each four maps. Without maps, the seed chooses its material."""
    arrays = [mesh.triangles, mesh.positions, mesh.normals, *([mesh.uvs] if maps else [])]
    blobs = [array.tobytes() for array in arrays] + [file.read_bytes() for file in maps]
    starts = np.cumsum([0] + [len(blob) + -len(blob) % 4 for blob in blobs]).tolist()
    accessors: list[dict[str, Any]] = [{"bufferView": 0, "componentType": 5125, "count": mesh.triangles.size,
                                        "type": "SCALAR"}]
    accessors += [{"bufferView": view, "componentType": 5126, "count": len(array), "type": f"VEC{array.shape[1]}",
                   "min": array.min(0).tolist(), "max": array.max(0).tolist()}
                  for view, array in enumerate(arrays) if view > 0]
    color = [*np.random.default_rng(seed).uniform(0.3, 0.9, 3).tolist(), 1]
    materials = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": first}, "metallicFactor": 0.2,
                                           "metallicRoughnessTexture": {"index": first + 2}},
                  "normalTexture": {"index": first + 1}, "emissiveTexture": {"index": first + 3},
                  "emissiveFactor": [1, 1, 1]} for first in range(0, len(maps), 4)] or [
                      {"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": seed % 2}}]
    attributes = dict(zip(("POSITION", "NORMAL", "TEXCOORD_0"), range(1, len(arrays))))
    copies = range(len(materials))
    document = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": list(copies)}], "scene": 0, "materials": materials,
        "nodes": [{"mesh": copy, "translation": place(copy, len(copies))} for copy in copies],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 0, "material": copy}]} for copy in copies],
        "accessors": accessors, "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": len(blob)}
                        for start, blob in zip(starts, blobs)],
        "textures": [{"source": index} for index in range(len(maps))],
        "images": [{"bufferView": len(arrays) + index, "mimeType": "image/" + file.suffix[1:].replace("jpg", "jpeg")}
                   for index, file in enumerate(maps)]}
    text = json.dumps({key: value for key, value in document.items() if value != []}).encode()
    text += b" " * (-len(text) % 4)
    return b"".join([struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + starts[-1], len(text), b"JSON"), text,
                     struct.pack("<I4s", starts[-1], b"BIN"), *(blob + bytes(-len(blob) % 4) for blob in blobs)])


def place(copy: int, copies: int) -> list[int]:
    columns = int(np.ceil(copies ** 0.5))
    return [3 * (copy % columns), 3 * (copy // columns), 0]


def stl(mesh: Mesh) -> bytes:
    faces = np.zeros(len(mesh.triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    faces["normal"], faces["corners"] = mesh.normals[mesh.triangles[:, 0]], mesh.positions[mesh.triangles]
    return b"".join([bytes(80), struct.pack("<I", len(faces)), faces.tobytes()])


def obj(mesh: Mesh) -> bytes:
    return (lines("v %.6f %.6f %.6f\n", mesh.positions) + lines("vn %.4f %.4f %.4f\n", mesh.normals) +
            lines("f %d//%d %d//%d %d//%d\n", np.repeat(mesh.triangles + 1, 2, axis=1)))


def ply(mesh: Mesh) -> bytes:
    faces = np.zeros(len(mesh.triangles), [("count", "u1"), ("corners", "<u4", 3)])
    faces["count"], faces["corners"] = 3, mesh.triangles
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.positions)}",
              *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")),
              f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header\n"]
    return b"".join(["\n".join(header).encode(), np.hstack([mesh.positions, mesh.normals]).tobytes(), faces.tobytes()])


def fbx(mesh: Mesh) -> bytes:
    """Binary, version 7.4, with compressed arrays and a normal at each corner, as Blender writes it."""
    def value(item: Any) -> bytes:
        if isinstance(item, str):
            return struct.pack("<cI", b"S", len(item)) + item.encode()
        if isinstance(item, int):
            return struct.pack("<ci", b"I", item)
        if item.ndim == 0:  # an object's id
            return struct.pack("<cq", b"L", item)
        packed = zlib.compress(item.tobytes(), 1)
        return struct.pack("<cIII", item.dtype.char.encode(), item.size, 1, len(packed)) + packed

    def add(file: bytearray, name: str, items: list[Any], *children: Any) -> None:
        start, values = len(file), b"".join(map(value, items))
        file += struct.pack("<IIIB", 0, len(items), len(values), len(name)) + name.encode() + values
        for child in children:
            add(file, *child)
        file += bytes(13 if children else 0)
        struct.pack_into("<I", file, start, len(file))

    root, geometry, model = np.arange(3)
    corners = mesh.triangles.astype("<i4") ^ np.array([0, 0, -1], "<i4")
    file = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
    add(file, "FBXHeaderExtension", [], ("FBXVersion", [7400]))
    add(file, "Objects", [],
        ("Geometry", [geometry, "torus\0\1Geometry", "Mesh"],
         ("Vertices", [mesh.positions.astype("<f8")]), ("PolygonVertexIndex", [corners]),
         ("LayerElementNormal", [0], ("MappingInformationType", ["ByPolygonVertex"]),
          ("ReferenceInformationType", ["Direct"]), ("Normals", [mesh.normals[mesh.triangles].astype("<f8")])),
         ("Layer", [0], ("LayerElement", [], ("Type", ["LayerElementNormal"]), ("TypedIndex", [0])))),
        ("Model", [model, "torus\0\1Model", "Mesh"], ("Version", [232])))
    add(file, "Connections", [], ("C", ["OO", geometry, model]), ("C", ["OO", model, root]))
    return bytes(file) + bytes(173)


def three_mf(mesh: Mesh) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("[Content_Types].xml", """<Types
            xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
            <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
            <Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
            </Types>""")
        archive.writestr("_rels/.rels", """<Relationships
            xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="model"
            Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
            </Relationships>""")
        archive.writestr("3D/3dmodel.model", b"".join([
            b'<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">',
            b'<resources><object id="1" type="model"><mesh><vertices>',
            lines('<vertex x="%.6f" y="%.6f" z="%.6f"/>\n', mesh.positions), b"</vertices><triangles>",
            lines('<triangle v1="%d" v2="%d" v3="%d"/>\n', mesh.triangles),
            b'</triangles></mesh></object></resources><build><item objectid="1"/></build></model>']))
    return file.getvalue()


def uastc(pixels: int) -> bytes:
    """A KTX2 file with the header of a small one, and its blocks in a random order."""
    sample = (Path(__file__).parents[2] / "renderer/load/fuzz/samples/numbers/uastc.ktx2").read_bytes()
    start, length = struct.unpack_from("<QQ", sample, 80)
    side = round(pixels ** 0.5 / 4)
    blocks = np.random.default_rng(0).choice(np.frombuffer(sample[start:start + length], "V16"), side * side)
    header = bytearray(sample[:start])
    struct.pack_into("<II", header, 20, 4 * side, 4 * side)
    struct.pack_into("<QQ", header, 88, blocks.nbytes, blocks.nbytes)
    return b"".join([header, blocks.tobytes()])


def capture(rows: int, seed: int) -> bytes:
    times = np.random.default_rng(seed).normal((16, 4, 12), (1, 0.3, 1), (rows, 3))
    return b"frame_ms,cpu_ms,gpu_ms\n" + lines("%.3f,%.3f,%.3f\n", times)


def made(file: Path, make: Callable[[], bytes]) -> Path:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_name(file.name + ".partial")
        partial.write_bytes(make())
        partial.replace(file)
    return file


def main(file: Path) -> None:
    kind, number = file.stem.rsplit("-", 1)
    count = int(number)
    if kind == "torus":  # of so many triangles
        writers: dict[str, Callable[[Mesh], bytes]] = {
            ".glb": lambda mesh: glb(mesh, []), ".stl": stl, ".obj": obj, ".ply": ply, ".fbx": fbx, ".3mf": three_mf}
        made(file, lambda: writers[file.suffix](torus(count)))
    elif kind in ("jpg-maps", "png-maps"):  # beyond eight, the same files serve as further images
        made(file, lambda: glb(torus(10_000), [texture(file.parent, index % 8, kind[:3]) for index in range(count)]))
    elif kind == "uastc":  # of so many pixels
        made(file, lambda: uastc(count))
    elif kind == "library":  # a folder of so many models
        for seed in range(count):
            made(file / f"{seed}.glb", lambda: glb(torus(500 + seed * 997 % 20_000), [], seed))
    elif kind == "captures":  # two folders of ten, each of so many rows
        for seed in range(20):
            made(file / ("before", "after")[seed % 2] / f"{seed}.csv", lambda: capture(count, seed))
    else:
        sys.exit(f"no input is called {file.name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
