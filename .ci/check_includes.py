"""Checks that a header includes only its own layer and those above it in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path("include/discern")


def layers() -> dict[str, int]:
    """Each folder or header, with the number of its row in the table of layers."""
    section = Path("docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    rows = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return {name: i for i, row in enumerate(rows) for name in re.findall(r"`([^`]+?)/?`", row)}


def main() -> None:
    layer = layers()
    faults = []

    def entry(path: str) -> str:
        return path if path in layer else path.split("/")[0]

    for header in sorted(ROOT.rglob("*.hpp")):
        own = entry(header.relative_to(ROOT).as_posix())
        if own not in layer:
            faults.append(f"{header}: the table of layers does not have {own}")
            continue
        for included in re.findall(r'#include "discern/(.*)"', header.read_text()):
            if layer.get(entry(included), len(layer)) > layer[own]:
                faults.append(f"{header} includes {included}, which is of a later layer")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
