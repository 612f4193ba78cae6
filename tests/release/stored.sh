#!/bin/bash
# The model files of earlier releases give the answers, scores and probabilities that they gave then.
#
#   stored.sh PROGRAM

here=$(realpath "$(dirname "$0")")
source "$here/checks.sh"

for known in "$here"/../model/version*/*.csv; do
  model=${known%.csv}.model
  inputs=$(head -1 "$known" | sed 's/,answer,.*//' | tr , '\n' | wc -l)
  classes=$(head -1 "$known" | grep -o 'score:[^,]*' | cut -d: -f2 | paste -sd '|')
  cut -d, -f "1-$inputs" "$known" > inputs.csv
  same "discern predict '$model' inputs.csv" "columns answer < '$known'"
  same "discern predict '$model' inputs.csv --scores | columns '$classes'" "columns 'score:.*' < '$known'"
  grep -q probability: "$known" || continue
  near 2e-6 "discern predict '$model' inputs.csv --probabilities | columns '$classes'" \
    "columns 'probability:.*' < '$known'"
done
holds '$1 >= 28' 'wc -l < calls'

printf '%s\n' 5,1,0,1 0,6,1,1 1,0,4,2 > inputs.csv
for model in "$here"/../model/version1/*.model; do
  near 1e-4 "discern predict '$model' inputs.csv --scores | columns 'blue|green|red'" \
    "grep '^$(basename "$model" .model),' '$here/version1_scores.csv' | cut -d, -f3-"
done

exit $((failures > 0))
