"""Usage: schema_test.py MULLI ROOT. The schema accepts every scene in the tree, and refuses what the reader refuses."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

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
              {"rules": [{"set": {}}]}, {"rules": [{"when": 1, "do": [{"explode": "x"}]}]}, {"variables": {"x": "1"}}]:
    scene = {"mulli": 1, **fault}
    assert not validator.is_valid(scene), fault
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        checked = subprocess.run([mulli, "check", file.name], capture_output=True, text=True)
        assert checked.returncode == 2 and f"{file.name}:1: " in checked.stderr, (fault, checked.stderr)
assert subprocess.run([mulli, "check", scenes[-1]], capture_output=True).returncode == 0
