"""Checks that the docs quote their code from compiled files, and that their links lead somewhere."""

import re
import sys
from pathlib import Path


def without_indentation(text: str) -> str:
    return "\n".join(line.strip() for line in text.splitlines())


def main() -> None:
    files = [path for top in ("examples", "include") for path in Path(top).rglob("*")]
    sources = [
        without_indentation(path.read_text())
        for path in files
        if path.suffix in (".cpp", ".hpp", ".c", ".py")
    ]
    faults = []
    for page in [Path("README.md"), *Path("docs").glob("*.md")]:
        text = page.read_text()
        for code in re.findall(r"```(?:cpp|c|python)\n(.*?)```", text, re.DOTALL):
            if not any(without_indentation(code) in source for source in sources):
                faults.append(
                    f"{page}: no compiled file holds the code from {code.splitlines()[0]!r}"
                )
        prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            if not (page.parent / link).exists():
                faults.append(f"{page}: {link} does not exist")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
