#!/usr/bin/env python3
"""through_tools.py BUILD_FOLDER MODELS_FOLDER

Puts every .glb under MODELS_FOLDER through gltfpack and gltf-transform, which must be on PATH, and checks that each
result loads as its original's triangles: world positions, texture coordinates and winding, within the quantisation.
The tools reorder and weld vertices, so triangles are matched by where they lie.
"""
import itertools
import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterator

Corner = list[float]  # x, y, z, u, v
Triangle = list[Corner]

TOOLS = ['gltfpack -kv -i IN -o OUT', 'gltfpack -kv -cc -i IN -o OUT',
         'gltf-transform meshopt IN OUT', 'gltf-transform draco IN OUT']
# By default the tools keep 14 bits of a position and 12 of a texture coordinate. These are two steps of each.
POSITION_TOLERANCE, UV_TOLERANCE = 2 / 2**14, 2 / 2**12
# Morph targets widen the range that those bits must cover, and a skin's weights keep only 8.
DEFORMED_POSITION_TOLERANCE = 8 / 2**14


def textures(value: Any) -> Iterator[dict[str, Any]]:
    """The texture references anywhere in a material."""
    for key, member in value.items() if isinstance(value, dict) else ():
        yield from [member] if key.endswith('Texture') else textures(member)


def transform_of(material: dict[str, Any], untextured: dict[str, Any]) -> dict[str, Any]:
    """The KHR_texture_transform of the first texture that reads TEXCOORD_0."""
    first = next((each for each in textures(material) if each.get('texCoord', 0) == 0), None)
    return untextured if first is None else dict(first.get('extensions', {}).get('KHR_texture_transform', {}))


def transformed(corner: Corner, transform: dict[str, Any]) -> Corner:
    u, v = (value * scale for value, scale in zip(corner[3:], transform.get('scale', (1, 1))))
    angle, offset = transform.get('rotation', 0), transform.get('offset', (0, 0))
    cos, sin = math.cos(angle), math.sin(angle)
    return [*corner[:3], offset[0] + cos * u + sin * v, offset[1] - sin * u + cos * v]


def read_json(model: Path) -> Any:
    data = model.read_bytes()
    return json.loads(data[20:20 + int.from_bytes(data[12:16], 'little')])


def read_triangles(program: Path, model: Path, tool: str) -> list[Triangle]:
    # gltfpack scales texture coordinates, and says by how much only in a texture. With none, they cannot be compared.
    untextured = {'scale': (0, 0)} if tool.startswith('gltfpack') else {}
    materials = [*read_json(model).get('materials', []), {}]  # the last is for the index -1
    transforms = [transform_of(material, untextured) for material in materials]
    rows = ([float(word) for word in line.split()] for line in run(program, model).splitlines())
    return [[transformed(row[at:at + 5], transforms[int(row[0])]) for at in (1, 6, 11)] for row in rows]


def run(*command: Path | str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def extent(triangles: list[Triangle], axes: range) -> float:
    columns = ([corner[axis] for triangle in triangles for corner in triangle] for axis in axes)
    return max(max(column) - min(column) for column in columns)


def gap(a: Triangle, b: Triangle, tolerances: list[float]) -> float:
    """The largest difference of a coordinate, in tolerances. A triangle may start at any of its corners."""
    return min(max(abs(p - q) / tolerance for i in range(3) for p, q, tolerance in zip(a[i], b[i - turn], tolerances))
               for turn in range(3))


def largest_gap(wanted: list[Triangle], among: list[Triangle], tolerances: list[float]) -> float:
    """How far the worst of `wanted` is from its match, which is looked for in a grid of the triangles' centres."""
    def cells(triangle: Triangle, margin: float) -> Iterator[tuple[int, ...]]:
        centre = (sum(corner[axis] for corner in triangle) / 3 / tolerances[axis] for axis in range(3))
        return itertools.product(*({int((at - margin) // 8), int((at + margin) // 8)} for at in centre))

    grid = defaultdict(list)
    for triangle in among:
        for cell in cells(triangle, 4):
            grid[cell].append(triangle)
    return max((min((gap(triangle, other, tolerances) for other in grid[next(cells(triangle, 0))]), default=math.inf)
                for triangle in wanted), default=0)


def compare(original: list[Triangle], result: list[Triangle], is_deformed: bool) -> float:
    tolerances = [(DEFORMED_POSITION_TOLERANCE if is_deformed else POSITION_TOLERANCE) * extent(original, range(3))] * 3
    tolerances += [UV_TOLERANCE * max(1, extent(original, range(3, 5)))] * 2
    # Quantising can close a short edge, and the tools then drop its triangle.
    lasting = [each for each in original
               if all(math.dist(each[i][:3], each[i - 1][:3]) > tolerances[0] for i in range(3))]
    return max(largest_gap(result, original, tolerances), largest_gap(lasting, result, tolerances))


def check(program: Path, model: Path, scratch: Path) -> int:
    """Gives the number of failures."""
    content, failures = read_json(model), 0
    is_deformed = 'skins' in content or any('targets' in mesh['primitives'][0] for mesh in content['meshes'])
    for tool in TOOLS:
        paths = {'IN': model, 'OUT': scratch / 'result.glb'}
        try:
            run(*(paths.get(word, word) for word in tool.split()))
            original, result = (read_triangles(program, path, tool) for path in paths.values())
            worst = compare(original, result, is_deformed)
            outcome = f'{len(original)} triangles, within {worst:.2f} of the tolerance'
        except subprocess.CalledProcessError as error:
            worst, outcome = math.inf, f'{error.cmd[0]}: {error.stderr.strip()}'
        failures += worst > 1
        print('FAIL' if worst > 1 else 'ok  ', f'{model.name}, {tool}: {outcome}', flush=True)
    return failures


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    models = sorted(Path(sys.argv[2]).rglob('*.glb'))
    if not models:
        sys.exit(f'{sys.argv[2]} has no .glb file')
    if not all(shutil.which(tool.split()[0]) for tool in TOOLS):
        sys.exit('gltfpack and gltf-transform must be on PATH (npm: gltfpack, @gltf-transform/cli)')
    program = 'test/io/gltf/triangles'
    subprocess.run(['make', '-s', '-C', sys.argv[1], program], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        failures = sum(check(Path(sys.argv[1], program).resolve(), model, Path(scratch)) for model in models)
    print(f'{failures} of {len(models) * len(TOOLS)} failed')
    return 1 if failures else 0


if __name__ == '__main__':
    sys.exit(main())
