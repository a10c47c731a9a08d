"""Run clang-tidy on the C++ files that changed lately, on the files named, or on all.

clang-tidy takes seconds a file, so a pass is remembered under the user's cache folder, by the
content of the file, of its own header and of .clang-tidy. --all ignores what is remembered.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/lint"
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tutti/tidy"
LATELY_SECONDS = 4 * 3600
MOST_IN_ONE_RUN = 150  # About nine minutes on two cores.


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).splitlines()


def compiled_sources() -> list[Path]:
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    files = {Path(command["file"]).resolve() for command in commands}
    return sorted(file for file in files if ROOT / "build" not in file.parents)


def changed_lately() -> list[Path]:
    """What is uncommitted, then what was committed in the hours before, the newest first."""
    since = int(git("log", "-1", "--format=%ct")[0]) - LATELY_SECONDS
    names = git("diff", "--name-only", "HEAD") + git("ls-files", "--others", "--exclude-standard")
    names += git("log", f"--since=@{since}", "--name-only", "--format=")
    return list(dict.fromkeys((ROOT / name).with_suffix(".cpp") for name in names if name))


def pass_marker(source: Path) -> Path:
    digest = hashlib.sha256()
    for file in (source, source.with_suffix(".hpp"), ROOT / ".clang-tidy"):
        if file.exists():
            digest.update(file.read_bytes())
    return PASSES / digest.hexdigest()


def passes(source: Path) -> bool:
    marker = pass_marker(source)
    command = ["clang-tidy", "--quiet", "-p", str(BUILD), str(source)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    sources = compiled_sources()
    if options.paths:
        wanted = [path.resolve() for path in options.paths]
        sources = [file for file in sources if any(map(file.is_relative_to, wanted))]
    elif not options.all:
        compiled = set(sources)
        sources = [file for file in changed_lately() if file in compiled]
    due = [file for file in sources if options.all or not pass_marker(file).exists()]
    unchanged = len(sources) - len(due)
    if not options.paths and not options.all and len(due) > MOST_IN_ONE_RUN:
        print(f"clang-tidy: {len(due) - MOST_IN_ONE_RUN} older changes are left for the next run")
        due = due[:MOST_IN_ONE_RUN]

    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        failures = list(pool.map(passes, due)).count(False)
    print(f"clang-tidy: {len(due)} files checked, {failures} with findings, "
          f"{unchanged} unchanged since they passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
