#!/bin/sh
# Gets what this machine lacks, builds in build/, and runs the demo or the tests. After the demo it
# builds the discern program.
#
#   cmake/bootstrap.sh demo|test [CMAKE_OPTION]...
set -eu
cd "$(dirname "$0")/.."

goal=${1:-}
case $goal in
  demo | test) shift ;;
  *) echo "usage: cmake/bootstrap.sh demo|test [CMAKE_OPTION]..." >&2; exit 2 ;;
esac

has() { command -v "$1" > /dev/null; }

tools=""
has cmake || tools="cmake"
has make || tools="$tools make"
has "${CXX:-c++}" || tools="$tools g++"

libraries="libeigen3-dev libarchive-dev libcli11-dev libcsv-dev libfast-float-dev libmatio-dev nlohmann-json3-dev zlib1g-dev"
[ "$goal" = demo ] || libraries="$libraries catch2"

if has apt-get; then
  missing=$tools
  for package in $libraries; do
    dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  if [ -n "$missing" ]; then
    echo "Installing with apt-get:$missing"
    as_root=""
    [ "$(id -u)" = 0 ] || as_root=sudo
    # shellcheck disable=SC2086
    { $as_root apt-get update -qq &&
      $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing > /dev/null; } ||
      echo "That failed. CMake will download Eigen and Catch2, and skip what needs the rest."
  fi
elif [ -n "$tools" ]; then
  echo "Please install these first: $tools" >&2
  exit 1
fi

if has ccache; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

if [ "$goal" = demo ]; then
  [ -f build/CMakeCache.txt ] || set -- -DDISCERN_BUILD_TESTS=OFF "$@"
  cmake -S . -B build "$@"
  cmake --build build --parallel "$jobs" --target discern_demo
  build/examples/demo
  # The demo needs Eigen alone, so a library that the program lacks cannot hold it up.
  echo "Now building the discern program."
  if cmake --build build --parallel "$jobs" --target discern_program; then
    echo "It is build/examples/discern."
  else
    echo "The demo ran, but the program was not built; the messages above say why." >&2
  fi
else
  cmake -S . -B build -DDISCERN_BUILD_TESTS=ON "$@"
  cmake --build build --parallel "$jobs"
  ctest --test-dir build --output-on-failure --parallel "$jobs"
fi
