"""Makes small glTF models for check.py."""
import base64
import struct
import zlib

# A unit square that faces +Z. Its UVs start at the top left.
CORNERS = [(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
ORTHOGRAPHIC = {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0.1, "zfar": 20}}


def png(rows):
    """Rows of (red, green, blue) or (red, green, blue, alpha), from the top."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    data = b"".join(b"\0" + b"".join(bytes((*pixel, 255)[:4]) for pixel in row) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def data_uri(data, kind="application/octet-stream"):
    return f"data:{kind};base64," + base64.b64encode(data).decode()


def lit(color=(1, 1, 1, 1), texture=None, metallic=0, roughness=1, **more):
    factors = {"baseColorFactor": color, "metallicFactor": metallic, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": factors | ({"baseColorTexture": texture} if texture else {}), **more}


def unlit(*arguments, **more):
    return lit(*arguments, extensions={"KHR_materials_unlit": {}}, **more)


class Model:
    """Node 0 is a camera at (0, 0, 5) that faces the origin. By default it sees x from -3 to 3, and y from -2 to 2."""

    def __init__(self, camera=ORTHOGRAPHIC):
        self.json = {"asset": {"version": "2.0"}, "extensions": {"KHR_lights_punctual": {"lights": []}},
                     "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit", "KHR_texture_transform",
                                        "KHR_materials_emissive_strength", "EXT_mesh_gpu_instancing",
                                        "EXT_texture_webp"]}
        self.add("nodes", camera=self.add("cameras", **camera), translation=[0, 0, 5])

    def add(self, key, **value):
        self.json.setdefault(key, []).append(value)
        return len(self.json[key]) - 1

    def accessor(self, rows, code="f"):
        width = len(rows[0])
        data = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
        buffer = self.add("buffers", byteLength=len(data), uri=data_uri(data))
        return self.add("accessors", bufferView=self.add("bufferViews", buffer=buffer, byteLength=len(data)),
                        componentType={"f": 5126, "H": 5123}[code], count=len(rows),
                        type={1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"))

    def accessors(self, attributes):
        return {key: self.accessor(rows, "H" if key.startswith("JOINTS") else "f")
                for key, rows in attributes.items() if rows}

    def image(self, rows):
        return self.add("images", uri=data_uri(png(rows), "image/png"))

    def texture(self, image, **sampler):
        sampler = self.add("samplers", **{"magFilter": 9728, "minFilter": 9728, **sampler})
        return {"index": self.add("textures", source=image, sampler=sampler)}

    def square(self, material, targets=(), **attributes):
        attributes = {"POSITION": CORNERS, "NORMAL": [(0, 0, 1)] * 4, "TEXCOORD_0": UVS, **attributes}
        primitive = {"attributes": self.accessors(attributes), "material": self.add("materials", **material),
                     "indices": self.accessor([(i,) for i in (0, 1, 2, 0, 2, 3)], "H")}
        if targets:
            primitive["targets"] = [self.accessors(target) for target in targets]
        return self.add("meshes", primitives=[primitive])

    def place(self, mesh, x, y, z=0, **more):
        return self.add("nodes", mesh=mesh, translation=[x, y, z], **more)

    def light(self, node, **light):
        lights = self.json["extensions"]["KHR_lights_punctual"]["lights"]
        lights.append(light)
        self.add("nodes", extensions={"KHR_lights_punctual": {"light": len(lights) - 1}}, **node)

    def animate(self, seconds, *channels):
        """Each channel is a node, a path, and the rows of its keys at 0 and at `seconds`."""
        times = self.accessor([(0,), (seconds,)])
        self.add("animations", samplers=[{"input": times, "output": self.accessor(rows)} for _, _, rows in channels],
                 channels=[{"sampler": i, "target": {"node": node, "path": path}}
                           for i, (node, path, _) in enumerate(channels)])
