#!/bin/bash
# Uses every command and flag of version 0.1.0, as a user's script would. Never edit this file.
#
#   flags.sh PROGRAM two_arrays.npz

program=$(realpath "$1") arrays=$(realpath "$2") folder=$(mktemp -d) failures=0
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1

discern() { "$program" "$@"; }

# ends STATUS PATTERN COMMANDS: they end with the status, and their output matches the pattern.
ends() {
  local output status
  output=$(eval "$3" 2> notes | tr '\n' ' '; exit "${PIPESTATUS[0]}")
  status=$?
  [[ $status == "$1" && $output =~ $2 ]] && return
  printf '%s\n  wanted status %s and: %s\n  found status %s and: %s\n' "$3" "$1" "$2" "$status" "$output"
  cat notes
  failures=$((failures + 1))
}
gives() { ends 0 "$@"; }

# Thirty samples of six features, in three classes that any method can tell apart.
awk 'BEGIN {
  split("ash elm oak", names, " ")
  print "a,b,c,d,e,f,tree"
  for (i = 0; i < 30; i++) {
    for (j = 0; j < 6; j++) printf "%.3f,", (j % 3 == i % 3 ? 4 : 0) + sin(i * (j + 1)) / 2
    print names[i % 3 + 1]
  }
}' > t.csv
tail -n +2 t.csv | cut -d, -f1-6 > x.csv
tail -n +2 t.csv | cut -d, -f7 > y.txt
right='^(ash elm oak ){10}$'
perfect='"accuracy": 1.0,'

gives 'discern [0-9]' 'discern --version'
gives 'train.*predict.*evaluate.*compare.*info.*export' 'discern --help'
gives '--method' 'discern train -h'
ends 2 '^$' 'discern train t.csv -o m --no-such-flag'
ends 1 '^$' 'discern train absent.csv -o m'

# Training.
trains() { gives "$right" "discern train $1 -o m && discern predict m ${2:-x.csv}"; }
gives 'method +wcsdlsr.*linear +yes' 'discern train t.csv --output m && discern info m'
for method in lctl wcsdlsr ridge dlsr dtl src llc ksvd dksvd lcksvd1 lcksvd2; do
  trains "t.csv --method $method"
done
gives 'solver +alm' 'discern train t.csv -o m --preset paper && discern info m'
gives 'alpha +2 .*beta +0.5 ' 'discern train t.csv -o m --set alpha=2 --set wcsdlsr.beta=0.5 && discern info m'
gives 'seed +7 ' 'discern train t.csv -o m --method lctl --seed 7 && discern info m'
gives 'landmarks +9 ' 'discern train t.csv -o m --kernel rbf --landmarks 9 && discern info m'
gives 'lambda +1 ' 'discern train t.csv -o m --tune lambda=1,2 --tune beta=0,1 --folds 2 && discern info m'
trains 't.csv --float'
trains 't.csv --folds 3'
trains 't.csv --scale standard --project 5'
trains 't.csv --scale unit'
trains 't.csv --kernel rbf --set gamma=0.1'
gives 'method +ridge' 'discern train - --stream -o m < t.csv && discern info m'
trains 't.csv --stream --method lctl'

# Reading.
trains 'x.csv --labels y.txt'
paste -d, y.txt x.csv > first.csv
trains 'first.csv --label-column 1'
trains 't.csv --label-column tree' '- < t.csv'
gives 'features +4: c, d, e, f ' 'discern train t.csv -o m --drop-columns a,2 && discern info m'
sed '3s/^[^,]*//' t.csv > gap.csv
trains 'gap.csv --drop-incomplete'
gives '^ash  oak ash ' 'discern predict m gap.csv --drop-incomplete'
paste -d, <(echo mood; yes $'glad\nsad' | head -30) gap.csv > mood.csv
gives 'features +6: a, ' 'discern train mood.csv -o m --drop-unusable && discern info m'
sed '1s/.*/10,20,30,40,50,60,70/' t.csv > numbered.csv
gives 'features +6: 10, 20' 'discern train numbered.csv -o m --header yes && discern info m'
trains 'x.csv --labels y.txt --header no'
for pair in 'comma ,' 'semicolon ;' 'tab \t' 'pipe |' 'space \040'; do
  tr , "${pair#* }" < t.csv > parted.txt
  trains "parted.txt --separator ${pair% *}" parted.txt
done
tr ,. ';,' < t.csv > comma.csv
trains 'comma.csv --decimal comma' 'comma.csv --decimal comma'
trains 't.csv --decimal point'
sed '5s/ash/Ash/;8s/ash/Ash/' t.csv > case.csv
gives 'classes +3:' 'discern train case.csv -o m --label-case fold && discern info m'
gives 'classes +4:' 'discern train case.csv -o m --label-case keep && discern info m'
gives '^(0 1 ){3}$' "discern train '$arrays' -o m --variables first,kinds --samples-in columns &&
  discern predict m '$arrays' --variables first --samples-in columns"
gives 'features +2' "discern train '$arrays' -o m --variables second,kinds --samples-in rows && discern info m"
awk -F, '{ printf "%d", (NR - 1) % 3; for (j = 1; j <= 6; j++) printf " %d:%s", j, $j; print "" }' x.csv > t.svm
gives 'features +7' 'discern train t.svm -o m --zero-based && discern info m'
gives "$perfect" 'discern train t.svm -o m --method src --scale standard && discern evaluate m t.svm --json'
gzip < t.csv > t.csv.gz
trains t.csv.gz

# Probabilities.
gives '^label,ash,elm,oak ash,0\.' 'discern train t.csv -o m --probabilities --folds 3 &&
  discern predict m x.csv --probabilities'
gives '^(unknown ){30}$' 'discern predict m x.csv --threshold 1'
gives '^(none ){30}$' 'discern train t.csv -o m --threshold 1 && discern predict m x.csv --unknown none'
gives "$right" 'discern predict m x.csv --threshold 0'
gives '"calibration_error".*"unknown_share": 1.0' 'discern evaluate m t.csv --json'

# Measuring.
trains t.csv
gives 'accuracy +100.00%' 'discern evaluate m x.csv --labels y.txt'
gives "$perfect"'.*"balanced_accuracy".*"predict_seconds".*"classes".*"confusion"' 'discern evaluate m t.csv --json'
gives '^label,precision,recall,f1,support ash,1.0,1.0,1.0,10 ' 'discern evaluate m t.csv --csv'
gives 'begin.tabular' 'discern evaluate m t.csv --latex'
gives '<html.*Confusion' 'discern evaluate m t.csv --report e.html && cat e.html'
gives 'lctl.*wcsdlsr.*lcksvd2' 'discern compare t.csv --folds 2'
two='--methods ridge,lctl'
gives '"method": "ridge", +'"$perfect"'.*"deviation".*"balanced_accuracy".*"fit_seconds".*"predict_seconds"' \
  "discern compare t.csv $two --train-per-class 5 --repeats 2 --seed 3 --json"
gives '^method,accuracy,deviation,balanced_accuracy,fit_seconds,predict_seconds.* ridge,1.0,' \
  "discern compare t.csv $two --train-fraction 0.5 --float --csv"
gives 'begin.tabular' "discern compare t.csv $two --test x.csv --test-labels y.txt --latex"
gives '^method,lambda,accuracy.* ridge,1,1.0,.* ridge,2,1.0,' 'discern compare t.csv --methods ridge --sweep lambda=1,2 --csv'
gives '<html.*<svg' "discern compare t.csv $two --preset paper --set lctl.mu=1 --scale unit --project 5 \
  --kernel rbf --landmarks 9 --report c.html && cat c.html"

# Export.
cat > use.c << 'END'
#include <stdio.h>
#include "model.h"
#include "tree.h"
int main(void) {
  const model_real x[model_feature_count] = {0, 4, 0, 0, 4, 0};
  const float y[tree_feature_count] = {0, 0, 4, 0, 0, 4};
  tree_real scores[tree_class_count];
  tree_scores(y, scores);
  printf("%s %s %d %d", model_labels[model_predict(x)], tree_labels[tree_predict(y)],
         scores[2] > scores[0], tree_unknown);
  return 0;
}
END
gives '^elm oak 1 -1$' 'discern export m -o model.h && discern export m --output tree.h --prefix tree --float &&
  cc -std=c99 -Wall -Werror use.c -o use && ./use'

exit $((failures > 0))
