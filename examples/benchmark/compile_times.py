"""What an #include costs: the compiler's time for our short programs, over a bare Eigen product's."""

import os
import resource
import subprocess
from pathlib import Path

from timing import header, row

EXAMPLES = Path(__file__).parents[1]
YARDSTICK = """#include <Eigen/Core>
#include <iostream>

int main() {
  const Eigen::MatrixXd a = Eigen::MatrixXd::Random(50, 50), b = Eigen::MatrixXd::Random(50, 50);
  const Eigen::MatrixXd product = a * b;
  std::cout << product(0, 0) << '\\n';
}
"""


def seconds_to_compile(source: str, eigen: Path, *flags: str) -> float:
    """Processor seconds, so that another process on the machine matters less."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    folders = [f"-I{EXAMPLES.parent / 'include'}", "-isystem", str(eigen)]
    command = [os.environ.get("CXX", "g++"), "-std=c++17", "-O2", *folders, *flags]
    start = used()
    subprocess.run(
        [*command, "-x", "c++", "-c", "-", "-o", os.devnull], input=source, text=True, check=True
    )
    return used() - start


def compile_times(eigen: Path) -> None:
    quickstart = (EXAMPLES / "quickstart.cpp").read_text()
    programs = {
        "`serve.cpp`": ((EXAMPLES / "serve.cpp").read_text(), []),
        "`quickstart.cpp`": (quickstart, []),
        "The same with LCTL": (quickstart.replace("WCSDLSR", "LCTL").replace("wcsdlsr", "lctl"), []),
        "`quickstart.cpp`, with `discern::precompiled`": (quickstart, ["-DDISCERN_PRECOMPILED"]),
    }
    header("Program", "s", "A product of two Eigen matrices, s", "Ratio")
    for name, (source, flags) in programs.items():
        before = seconds_to_compile(YARDSTICK, eigen)
        ours = seconds_to_compile(source, eigen, *flags)
        bare = (before + seconds_to_compile(YARDSTICK, eigen)) / 2
        row(name, f"{ours:.1f}", f"{bare:.1f}", f"{ours / bare:.1f}")
