"""Usage: schema_test.py MULLI ROOT. The schema accepts every scene in the tree, and refuses what the reader refuses."""
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema

mulli, root = sys.argv[1], Path(sys.argv[2])
schema = json.loads(subprocess.check_output([mulli, "schema"]))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

scenes = [*root.glob("assets/*/*.json"), root / "engine/tests/scene/version-1-rules.json",
          root / "engine/tests/scene/version-1.json"]
assert len(scenes) > 50
for scene in scenes:
    for error in validator.iter_errors(json.loads(scene.read_text(encoding="utf-8"))):
        sys.exit(f"{scene}: {list(error.path)}: {error.message}")

ball = {"type": "sphere", "radius": 1}
for fault in [{"bodys": []}, {"bodies": [{}]}, {"bodies": [{"shape": {"type": "sphere", "size": 1}}]},
              {"bodies": [{"shape": ball, "type": "fixed"}]}, {"bodies": [{"shape": ball, "color": "red"}]},
              {"world": {"gravity": [0, 1]}}, {"matter": [{"cap": -1}]}, {"mulli": 2},
              {"bodies": [{"shape": {"type": "sphere", "radius": -1}}]}, {"bodies": [{"shape": ball, "restitution": 5}]},
              {"rules": [{"set": {}}]}, {"rules": [{"when": 1, "do": [{"explode": "x"}]}]}, {"variables": {"x": "1"}}]:
    scene = {"mulli": 1, **fault}
    assert not validator.is_valid(scene), fault
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        checked = subprocess.run([mulli, "check", file.name], capture_output=True, text=True)
        assert checked.returncode == 2 and f"{file.name}:1: " in checked.stderr, (fault, checked.stderr)
assert subprocess.run([mulli, "check", scenes[-1]], capture_output=True).returncode == 0


def nodes(value: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yields the kind of place, the container and the key of everything within a value."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        place = f"{path}.{key}" if isinstance(key, str) else path
        yield place, value, key
        yield from nodes(child, place)


assert all(len(parent) == 1 for _, parent, key in nodes(schema) if key == "$ref"), "draft 7 ignores keys beside $ref"

# Each kind of number is set to -1 and to 5. The schema must accept what the reader does, and know every plain sign and
# fraction that the reader asks for.
tried = {".fields.strength"}  # whether it may be negative depends on the type of the field
faults: list[str] = []
for sample in sorted(root.glob("engine/tests/scene/version-1*.json")):
    scene = json.loads(sample.read_text(encoding="utf-8"))
    for place, parent, key in nodes(scene):
        own = parent[key]
        if place in tried or type(own) not in (int, float) or ".at_start" in place:
            continue
        tried.add(place)
        for number, rule in (-1, r"must be (from \d|more than 0)"), (5, r"must be from 0 to 1,"):
            parent[key] = number
            checked = subprocess.run([mulli, "check", "/dev/stdin"], input=json.dumps(scene), capture_output=True, text=True)
            list_key = place.split(".")[1]
            valid = validator.is_valid({"mulli": 1, list_key: scene[list_key]})
            if (checked.returncode == 0 and not valid) or (valid and re.search(rule, checked.stderr)):
                faults.append(f"{place} = {number}: {checked.stderr.strip() or 'only the schema refuses it'}")
        parent[key] = own
assert len(tried) > 200
assert not faults, "\n".join(faults)
