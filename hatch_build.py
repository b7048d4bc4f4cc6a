"""Compiles the C part into a wheel. Where that fails, the wheel is pure Python, and everything else works."""

import runpy
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class NativeBuild(BuildHookInterface):
    def initialize(self, version, build_data):
        native = Path(self.root, "fakeslurm/native")
        self._scratch = tempfile.TemporaryDirectory()
        folder = native / "built" if version == "editable" else Path(self._scratch.name)
        for problem in runpy.run_path(str(native / "compile.py"))["compile_into"](folder):
            self.app.display_warning(f"fakeslurm goes without its C part, as {problem}")
        if version != "editable" and (built := sorted(folder.iterdir())):
            build_data["force_include"] |= {
                str(path): f"fakeslurm/native/built/{path.name}" for path in built
            }
            # No Python is linked. The first tag names this machine's own C library, and nothing older.
            tags = list(platform_tags())
            tag = next((tag for tag in tags if tag.startswith(("manylinux", "musllinux"))), tags[0])
            build_data |= {"pure_python": False, "tag": f"py3-none-{tag}"}

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
