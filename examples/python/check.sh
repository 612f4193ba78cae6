#!/usr/bin/env bash
# Checks the Python package: its style and types, then its tests on a wheel that is made from the
# sdist, then an install from a git URL. Both are built from the last commit, outside the checkout.
# It needs micromamba, git, ccache, a C++ compiler and Eigen.
#
#   examples/python/check.sh ENVIRONMENT [PROGRAM]
#
# ENVIRONMENT is a folder for the conda-forge packages, which is made if it is not there. With
# PROGRAM, the built `discern`, the tests also pass models to it and take models from it.
set -euo pipefail
environment=$(realpath -m "$1")
[ $# -lt 2 ] || DISCERN_PROGRAM=$(realpath "$2")
export DISCERN_PROGRAM
root=$(realpath "$(dirname "$0")/../..")
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

[ -x "$environment/bin/pyproject-build" ] || micromamba create -y -q -p "$environment" -c conda-forge \
  python=3.12 pip python-build nanobind scikit-build-core ninja scikit-learn pandas polars pytest ruff mypy
export PATH=$environment/bin:$PATH

cd "$root"
ruff check --config .ruff.toml examples/python tests/release
ruff format --config .ruff.toml --check examples/python tests/release

# With relative paths, ccache serves the next run of this script too.
export TMPDIR=$outside CCACHE_BASEDIR=$outside CCACHE_NOHASHDIR=1 CMAKE_CXX_COMPILER_LAUNCHER=ccache
export PIP_ROOT_USER_ACTION=ignore
offline=(--quiet --no-index --no-deps --no-build-isolation --no-cache-dir)
cd "$outside"
git init -q -b main source
git -C source pull -q --update-shallow "$root" HEAD
pyproject-build --sdist --no-isolation -o wheels source/examples/python > /dev/null
mkdir unpacked && tar -xf wheels/*.tar.gz -C unpacked --strip-components=1
pip wheel "${offline[@]}" -C build-dir=build -w wheels ./unpacked
pip install "${offline[@]}" --target from-wheel wheels/*.whl

# scikit-learn and pandas have no annotations of their own.
strict=(mypy --strict --ignore-missing-imports --allow-subclassing-any --allow-untyped-decorators)
"${strict[@]}" from-wheel/discern source/examples/python/write_stub.py
mv from-wheel/discern/_methods.pyi stub
"${strict[@]}" from-wheel/discern/_methods.py
mv stub from-wheel/discern/_methods.pyi
PYTHONPATH=$outside/from-wheel OMP_WAIT_POLICY=passive pytest -q source/examples/python/tests source/tests/release

# This one only has to build and run, so it is not optimised.
pip install "${offline[@]}" -C build-dir=build -C cmake.build-type=None --target from-git \
  "git+file://$outside/source#subdirectory=examples/python"
for script in quickstart example; do PYTHONPATH=$outside/from-git python "source/examples/python/$script.py"; done
