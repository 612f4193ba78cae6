#!/usr/bin/env bash
# One, two and three MPI ranks against one process.
#
#   shards.sh MPIRUN SHARDS DISCERN DIGITS
set -euo pipefail
mpirun=$1 shards=$2 discern=$3 digits=$4
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND"; cat err' ERR
cd "$folder"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

on() {
  rm -f model
  timeout 300 "$mpirun" --oversubscribe --mca btl self,vader --mca plm isolated -n "$1" "$shards" "${@:2}" 2> err
}
answers() { "$discern" predict model all.csv 2> err && "$discern" info model | grep lambda; }
refused() {
  if on "${@:2}"; then return 1; fi
  grep -q -e "$1" err && [ ! -e model ]
}

# Sorted by class, so that each shard lacks most classes.
tail -n +2 "$digits" | sort -t, -k65 > all.csv
split -l 600 all.csv shard
touch empty

for method in wcsdlsr ridge; do
  "$discern" train all.csv --method $method -o model 2> err
  answers > expected
  for ranks in 1 2 3; do
    on $ranks --method $method model shard*
    answers | diff expected -
  done
done

"$discern" train all.csv -o model 2> err
answers > expected
on 3 model empty all.csv  # One rank has an empty file, and one has none.
answers | diff expected -

refused "missing" 3 model shardaa missing shardac
cut -d, -f2- shardab > narrow
refused "different columns" 2 model shardaa narrow
printf 'a 0:1 2:1\nb 1:1\n' > zero.svm
printf 'a 2:1\nb 1:1 3:1\n' > one.svm
refused "--zero-based" 2 model zero.svm one.svm
on 2 --zero-based model zero.svm one.svm
