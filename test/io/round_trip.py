"""See round_trip.sh."""
import json
import pathlib
import re
import subprocess
import sys
import tempfile

PROGRAM, SHARED = sys.argv[1], pathlib.Path(sys.argv[2])
TIMES = "0,0.3,1.1"


class Failure(Exception):
    pass


def call(*words):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, check=False, timeout=300)
    if done.returncode != 0:
        raise Failure(f"{words[0]} exits with {done.returncode}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def dump(file, *words):
    return call("run", file, "--dump", "--workers", 1, *words).splitlines()


def results(line):
    """A frame's objects and materials. Numbers stay as they were printed."""
    frame = json.loads(line, parse_float=str, parse_int=str)
    return frame["objects"], frame["materials"]


def sorted_changes(line):
    """The order of a change list is not content."""
    head, tail = line.rsplit(b',"changed":', 1)
    rest = json.loads(b'{"changed":' + tail)
    return head, sorted(rest["changed"]), rest["evaluated"]


def require(holds, complaint):
    if not holds:
        raise Failure(complaint)


def convert(source, folder, *words):
    saved, again = folder / "saved.json", folder / "again.json"
    call("convert", source, saved, *words)
    call("convert", saved, again)
    require(saved.read_bytes() == again.read_bytes(), "a second save differs")
    return saved


def check_case(path, folder):
    case = json.loads(path.read_text(encoding="utf-8"))
    scene, steps = folder / "scene.json", folder / "steps.json"
    scene.write_text(json.dumps(case["scene"]), encoding="utf-8")
    steps.write_text(json.dumps(case["steps"]), encoding="utf-8")
    expected = dump(scene, "--script", steps)
    require(len(expected) == len(case["steps"]) + 1, "frames are missing")
    saved = convert(scene, folder)
    require(not re.search(rb'"(id": "?[0-9]|stale"|index")', saved.read_bytes()), "it needs keys beyond the format's")
    found = dump(saved, "--script", steps)
    require(list(map(sorted_changes, found)) == list(map(sorted_changes, expected)), "the dumps differ")
    played = convert(scene, folder, "--script", steps)
    require(results(dump(played)[0]) == results(expected[-1]), "the results differ when saved after the script")


def check_model(path, folder):
    """A model's dump also numbers its nodes, and leaves out the object that holds them."""
    expected = dump(path, "--any-folder", "--times", TIMES)
    found = dump(convert(path, folder, "--any-folder"), "--times", TIMES)
    require(len(found) == len(expected) == len(TIMES.split(",")), "frames are missing")
    for (objects, materials), (nodes, wanted) in zip(map(results, found), map(results, expected)):
        require(materials == wanted, "the materials differ")
        require(len(objects) == len(nodes) + 1, "other objects are shown")
        for name, node in nodes.items():
            del node["node"]
            require(objects.get(name) == node, f"{name} differs")


def check_all(title, check, paths):
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(paths):
            try:
                check(path, pathlib.Path(folder))
            except Failure as failure:
                failed += 1
                print(f"{path.relative_to(SHARED)}: {failure}", file=sys.stderr)
    print(f"{len(paths) - failed} {title} survive a save and a load, {failed} do not")
    return bool(paths) and not failed


def main():
    cases = list((SHARED / "conformance" / "cases").rglob("*.json"))
    models = [path for path in (SHARED / "gltf" / "models").rglob("*") if path.suffix in (".gltf", ".glb")]
    return 0 if all([check_all("cases", check_case, cases), check_all("models", check_model, models)]) else 1


if __name__ == "__main__":
    sys.exit(main())
