"""Builds the native parts into the wheel."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeParts(BuildHookInterface[Any]):
    """All that the tarball holds, but onnxruntime, which has a wheel of its own."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        subprocess.run(["make", "stage"], cwd=self.root, check=True)
        stage = Path(self.root) / ".build" / "stage"
        for path in [*stage.glob("bin/*"), *stage.glob("lib/lamella/*")]:
            if "onnxruntime" not in path.name:
                build_data["force_include"][str(path)] = f"lamella/{path.relative_to(stage)}"
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data |= {"pure_python": False, "tag": f"py3-none-{platform}"}
