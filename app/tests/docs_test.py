"""Checks that the manual's links and source paths lead somewhere, its scenes open, its commands print what
it says, and the README lists every page.

usage: docs_test.py MULLI ROOT
"""
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

mulli, root = sys.argv[1], pathlib.Path(sys.argv[2])
pages = sorted(root.glob("docs/*.md"))
bases = [root, root / "engine/src", root / "engine/include/mulli", root / "app"]
folders = {path.name for base in bases for path in base.iterdir() if path.is_dir() and not path.name.startswith("build")}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def complaint_about(block):
    """A block is a whole scene, or some keys of one."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".json") as file:
        print(block if block.startswith("{") else '{"mulli": 1, ' + block + "}", file=file, flush=True)
        return subprocess.run([mulli, "check", file.name], capture_output=True, text=True).stderr


def wrong_outputs(text):
    """Runs each `sh` block that has a `text` block after it, beside the page's scenes, which are saved by their names."""
    with tempfile.TemporaryDirectory() as folder:
        for block in re.findall(r'^```json\n(\{\n  "mulli": 1,\n  "name".*?)^```', text, flags=re.M | re.S):
            pathlib.Path(folder, json.loads(block)["name"] + ".json").write_text(block, encoding="utf-8")
        path = os.path.dirname(os.path.abspath(mulli)) + os.pathsep + os.environ["PATH"]
        for script, expected in re.findall(r"^```sh\n([^`]*)^```\n\n```text\n([^`]*)^```", text, flags=re.M):
            ran = subprocess.run(["sh", "-c", script], cwd=folder, env={"PATH": path}, capture_output=True, text=True)
            if ran.stdout != expected:
                yield f"{script} printed {ran.stdout!r}, and not {expected!r}: {ran.stderr}"


def faults_of(page):
    yield from wrong_outputs(page.read_text(encoding="utf-8"))
    blocks = re.findall(r"^```json\n(.*?)^```", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    if page.name == "scene-format.md":  # its excerpts refer to things that they leave out
        blocks = [block for block in blocks if block.startswith("{")]
    yield from filter(None, map(complaint_about, blocks))
    for link in re.findall(r"\]\(([^):]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {link} leads nowhere"
    for folder, rest in re.findall(r"`([\w.]+)/([\w./*-]+)[` ]", prose(page)):
        if folder in folders and not any(next(base.glob(f"{folder}/{rest}"), None) for base in bases):
            yield f"there is no {folder}/{rest}"


readme = root / "README.md"
faults = [f"{page}: {fault}" for page in [readme, *pages] for fault in faults_of(page)]
table = prose(readme).partition("## Manual")[2]
faults += [f"{readme}: its table lacks {page.name}" for page in pages if f"(docs/{page.name})" not in table]
sys.exit("\n".join(faults) or 0)
