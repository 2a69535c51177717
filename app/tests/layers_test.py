"""Checks that includes in app/ point one way, and that no folder has grown into two modules.

usage: layers_test.py ROOT
"""
import collections
import pathlib
import re
import sys

# A folder may include itself and the folders before it. "" stands for the files directly in app/.
ORDER = ["assets", "platform", "platform/posix", "platform/windows",
         "document/edit", "document/history", "document", "document/arrange", "measure", "sound", "draw/list",
         "draw", "models", "models/reading", "models/writing",
         "tools/support", "tools/machines", "tools", "overlay", "render", "ui/widgets", "ui/canvas",
         "ui/export", "ui/shell", "ui/panels", "ui/rules", "ui", "cli", "", "bench", "tests/support", "tests/history",
         "tests/tools", "tests/window", "tests"]
MAX_FILES = 25

app = pathlib.Path(sys.argv[1]) / "app"
sources = [path.relative_to(app) for path in sorted(app.rglob("*.[ch]pp"))]
sizes = collections.Counter("/".join(path.parts[:-1]) for path in sources)
faults = [f"app/{folder} is not in ORDER" for folder in sizes if folder not in ORDER]
faults += [f"app/{folder} has no sources" for folder in ORDER if folder not in sizes]
faults += [f"app/{folder} has {size} files; split it" for folder, size in sizes.items() if size > MAX_FILES]
for source in sources if not faults else []:
    for header in re.findall(r'^#include "(.*)"', (app / source).read_text(encoding="utf-8"), flags=re.M):
        if (app / header).exists() and ORDER.index(header.rpartition("/")[0]) > ORDER.index("/".join(source.parts[:-1])):
            faults.append(f"app/{source} includes {header}, which is in a later folder")
sys.exit("\n".join(faults) or 0)
