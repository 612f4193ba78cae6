#!/bin/bash
# Runs every command and flag of the releases up to model format 2, and checks what each one does.
# Where it can, it compares with another way to the same result, so the wording may change.
#
#   flags2.sh PROGRAM

here=$(realpath "$(dirname "$0")")
source "$here/checks.sh"

# Sixty samples of six features, in three classes that any method can tell apart.
awk 'BEGIN {
  split("ash elm oak", names, " ")
  print "a,b,c,d,e,f,tree"
  for (i = 0; i < 60; i++) {
    for (j = 0; j < 6; j++) printf "%.3f,", (j % 3 == i % 3 ? 4 : 0) + sin(i * (j + 1) + 1) / 2
    print names[i % 3 + 1]
  }
}' > t.csv
tail -n +2 t.csv | cut -d, -f1-6 > x.csv
tail -n +2 t.csv | cut -d, -f7 > y.txt
right=$(paste -sd ' ' y.txt)
# The same with so much noise that a result depends on the split.
awk -F, -v OFS=, 'NR > 1 { for (j = 1; j <= 6; j++) $j += 4 * sin(NR * NR * (j + 0.37)) } 1' t.csv > noisy.csv
# changed ACTIONS: t.csv, after awk has done them to each row. added NAME VALUE: with a first column.
changed() { awk -F, -v OFS=, "NR > 1 { $1 } 1" t.csv; }
added() { awk -F, -v OFS=, "{ print NR == 1 ? \"$1\" : $2, \$0 }" t.csv; }

scores() { discern predict m "${@:-x.csv}" --scores | columns 'ash|elm|oak'; }
train() { discern train "$@" -o m; }
trains() { is "$right" "train $1 && discern predict m ${2:-x.csv}"; }
# as_plain TRAINING [PREDICTING]: the model is that of t.csv with no flag.
as_plain() { same 'cat plain' "train $1 && scores ${2:-}"; }
runs 'train t.csv && scores > plain'

holds '$1 == "discern" && $2 ~ /^[0-9]+\.[0-9]+\.[0-9]+$/' 'discern --version'
for command in train predict evaluate compare info transform export; do
  runs "discern --help | grep -w $command && discern $command -h | grep -e --help"
done
ends 2 'train t.csv --no-such-flag'
ends 1 'train absent.csv'

# Training.
is 'wcsdlsr yes no' 'discern train t.csv --output m && told method && told linear && told probabilities'
for method in lctl wcsdlsr ridge dlsr dtl src llc ksvd dksvd lcksvd1 lcksvd2 rlctl auto; do
  trains "t.csv --method $method"
  is $method 'told method'
done
is yes 'train t.csv --method auto --set family=linear && told linear'
is 'alm false' 'train t.csv --preset paper && told solver && told intercept'
is '2 0.5' 'train t.csv --set alpha=2 --set wcsdlsr.beta=0.5 && told alpha && told beta'
differ 'cat plain' scores
is accelerated 'train t.csv --set solver=accelerated --preset paper && told solver'
random='t.csv --project 4'
same "train $random --seed 7 && scores" "train $random --seed 7 && scores"
differ "train $random --seed 7 && scores" "train $random --seed 8 && scores"
is '4 yes' 'told dimensions && told linear'
near 1e-2 'cat plain' 'train t.csv --float && scores'
differ 'cat plain' scores
as_plain 't.csv --threads 1'

ridge='--method ridge --set lambda=1'
changed '$1 *= 1000' > wide.csv
same "train t.csv $ridge --scale standard && scores" "train wide.csv $ridge --scale standard && scores wide.csv"
differ scores "train wide.csv $ridge && scores wide.csv"
changed 'for (j = 1; j <= 6; j++) $j *= NR' > long.csv
near 1e-5 'train t.csv --scale unit && scores' 'scores long.csv'

# Corners of a square, of which no line parts the classes.
awk 'BEGIN { print "a,b,side"; for (i = 0; i < 80; i++) print i % 2 + sin(i) / 9 "," int(i / 2) % 2 + cos(3 * i) / 9 "," (i % 4 % 3 ? "odd" : "even") }' > corners.csv
accuracy() { discern evaluate m "$@" --json | json accuracy | head -1; }
holds '$1 < 0.8' 'train corners.csv && accuracy corners.csv'
for kernel in rbf learned; do
  holds '$1 == 1 && $2 == 12' "train corners.csv --kernel $kernel --landmarks 12 && accuracy corners.csv && told landmarks"
done
is 0.25 'train corners.csv --kernel rbf --set gamma=0.25 && told gamma'

# One row in six is rare. Only a huge penalty never answers it, which is the more accurate.
awk 'BEGIN { print "a,kind"; for (i = 0; i < 120; i++) print sin(i * i) + (i % 6 ? 0 : 0.6) "," (i % 6 ? "usual" : "rare") }' > rare.csv
tune='train rare.csv --method ridge --set lambda=0.001 --tune class_weight=none,balanced'
is none "$tune && told class_weight"
is none "$tune --tune-by accuracy && told class_weight"
is balanced "$tune --tune-by balanced_accuracy && told class_weight"
is balanced "$tune --tune-by f1 && told class_weight"
is '0.5 1' 'train corners.csv --kernel rbf --tune gamma=1e9,0.5 --tune alpha=1 --folds 2 && told gamma && told alpha'

# Four near copies of each of 30 rows, whose labels are noise.
awk 'BEGIN { print "who,a,b,c,kind"
  for (i = 0; i < 120; i++) { p = i % 30; print "p" p "," sin(p * p) + i / 1e4 "," sin(7.3 * p * p) "," sin(3.1 * p * p) "," (p % 2 ? "x" : "y") } }' > visits.csv
tail -n +2 visits.csv | cut -d, -f1 > who.txt
cut -d, -f2- visits.csv > unnamed.csv
near_copies='--methods ridge --set rule=nearest --kernel rbf --set gamma=5 --json | json accuracy'
holds '$1 < 0.8' "discern compare visits.csv --groups who $near_copies"
same "discern compare visits.csv --groups who $near_copies" "discern compare unnamed.csv --groups who.txt $near_copies"
is 3 'train visits.csv --groups who && told features'

same "train t.csv $ridge && scores" 'train - --stream --set lambda=1 < t.csv && scores'
is ridge 'told method'
near 1e-2 'train t.csv --set lambda=1 && scores' 'train t.csv --stream --method wcsdlsr --set lambda=1 && scores'
trains 't.csv --stream --method lctl'

# Reading.
as_plain 'x.csv --labels y.txt'
as_plain 'x.csv --labels y.txt --header no'
paste -d, y.txt x.csv > first.csv
as_plain 'first.csv --label-column 1'
as_plain 't.csv --label-column tree' '- < t.csv'
awk -F, -v OFS=, '{ print $6, $5, toupper($4), $3, $2, $1 }' t.csv > reversed.csv
as_plain t.csv reversed.csv
cut -d, -f3- t.csv > fewer.csv
same 'train t.csv --drop-columns a,2 && scores t.csv' 'train fewer.csv && scores fewer.csv'
sed '1s/.*/10,20,30,40,50,60,70/' t.csv > numbered.csv
as_plain 'numbered.csv --header yes' 'numbered.csv --header yes'
for pair in 'comma ,' 'semicolon ;' 'tab \t' 'pipe |' 'space \040'; do
  tr , "${pair#* }" < t.csv > parted.txt
  as_plain "parted.txt --separator ${pair% *}" parted.txt
done
ends 1 'train t.csv --separator tab'
tr ,. ';,' < t.csv > comma.csv
as_plain 'comma.csv --decimal comma' 'comma.csv --decimal comma'
as_plain 't.csv --decimal point'
for packer in gzip bzip2 xz; do
  command -v $packer > /dev/null && $packer < t.csv > packed && as_plain packed packed
done
sed 's/oak/ch\xeane/' t.csv > western.csv
is "${right//oak/chêne}" 'train western.csv --encoding cp1252 && discern predict m x.csv'
sed '5s/ash/Ash/;8s/ash/Ash/' t.csv > case.csv
ends 1 'train case.csv'
is 3 'train case.csv --label-case fold && told classes'
is 4 'train case.csv --label-case keep && told classes'
sed 's/oak/NA/' t.csv > na.csv
ends 1 'train na.csv'
is "${right//oak/NA}" 'train na.csv --not-missing NA && discern predict m x.csv'

sed '3s/^[^,]*//' t.csv > gap.csv
sed 3d t.csv > without.csv
trains gap.csv gap.csv
same 'train without.csv && scores' 'train gap.csv --drop-incomplete && scores'
is "${right/elm/}" 'discern predict m gap.csv --drop-incomplete'
paste -d, <(echo mood; yes $'glad\nsad' | head -60) gap.csv > mood.csv
same 'train without.csv && scores' 'train mood.csv --drop-unusable && scores t.csv'

# The middle code is a class of its own, which no line through the numbers can give.
awk 'BEGIN { print "code,noise,kind"; for (i = 0; i < 60; i++) print i % 3 + 1 "," sin(i) "," (i % 3 == 1 ? "middle" : "end") }' > codes.csv
holds '$1 < 0.8' 'train codes.csv && accuracy codes.csv'
holds '$1 == 1' 'train codes.csv --categories code && accuracy codes.csv'
added id 'NR - 1' > ids.csv
as_plain ids.csv ids.csv
is 7 'train ids.csv --numbers id && told features'
changed 'if (NR == 3) $1 = "broken"' > stray.csv
same 'train gap.csv && scores' 'train stray.csv --numbers a && scores'

arrays="'$here/two_arrays.npz'"
is '0 1 0 1 0 1' "train $arrays --variables first,kinds --samples-in columns &&
  discern predict m $arrays --variables first --samples-in columns"
is 2 "train $arrays --variables second,kinds --samples-in rows && told features"
is 0.75 "discern compare '$here/two_parts.npz' --variables early,kinds --test-variables late,truth \
  --methods ridge --json | json accuracy"
awk -F, '{ printf "%d", (NR - 1) % 3; for (j = 1; j <= 6; j++) printf " %d:%s", j, $j; print "" }' x.csv > t.svm
is 6 'train t.svm && told features'
is 7 'train t.svm --zero-based && told features'
is 1.0 'train t.svm --method src --scale standard && accuracy t.svm'
printf '0 2:4 5:4\n' > middle.svm
runs 'train x.csv --labels y.txt'
ends 1 'discern predict m middle.svm'
is 'elm oak' 'discern predict m middle.svm --one-based && discern predict m middle.svm --zero-based'

# Predicting.
runs 'train ids.csv'
same 'discern predict m ids.csv --keep id,a | columns "id|a|label"' 'columns "id|a|tree" < ids.csv'
is "$right" 'discern predict m ids.csv --top 2 | columns class_1'
same 'discern predict m ids.csv --top 2 | columns "score_1|score_2"' \
  'scores ids.csv | while read -r row; do tr , "\n" <<< "$row" | sort -gr | head -2; done'
ends 1 'discern predict m ids.csv --probabilities'

probabilities() { discern predict m noisy.csv --probabilities "$@"; }
differ 'train noisy.csv --probabilities --folds 2 && probabilities' 'train noisy.csv --probabilities --folds 3 && probabilities'
near 1e-5 'probabilities | columns "ash|elm|oak" | awk -F, "{ print \$1 + \$2 + \$3 }"' 'yes 1 | head -60 || true'
runs 'probabilities --top 1 | columns "class_1|probability_1" > best'
sure() { awk -F, -v word="$1" '{ print ($2 >= 0.7 ? $1 : word) }' best; }
holds '$1 > 0 && $1 < 60' 'sure unknown | grep -c unknown'
same 'sure unknown' 'discern predict m noisy.csv --threshold 0.7'
same 'sure none' 'train noisy.csv --threshold 0.7 --folds 3 && discern predict m noisy.csv --unknown none'
is 0 'discern predict m noisy.csv --threshold 0 | awk "/unknown/ { n++ } END { print n + 0 }"'
same 'discern evaluate m noisy.csv --json | json unknown_share' 'sure unknown | awk "/unknown/ { n++ } END { print n / NR }"'
holds '$1 == 0' 'discern evaluate m noisy.csv --threshold 0 --json | json unknown_share'
holds '$1 > 0 && $1 < 0.5 && $2 > 0.1 && $2 < 1.1' \
  'discern evaluate m noisy.csv --json > e && json calibration_error < e && json log_loss < e | head -1'

printf '%s\n' 0,4,0,0,4,0 4,4,-4,4,4,-4 > stranger.csv
is 'elm unknown' 'train t.csv --accept 0.9 && discern predict m stranger.csv'
is 0 'discern predict m stranger.csv --accept 1 | awk "/unknown/ { n++ } END { print n + 0 }"'
holds '$1 > 0.3 && $1 < 0.7' 'discern evaluate m t.csv --accept 0.5 --json | json unknown_share'

# Measuring. One ash is labelled as an elm.
sed '2s/ash/elm/' t.csv > wrong.csv
runs 'train t.csv && discern evaluate m wrong.csv --json > e'
same 'json accuracy < e && json balanced_accuracy < e && json support < e' 'echo 0.9833333 0.984127 19 21 20'
is '1 19 20 20' 'json count < e | sort -n'
holds '$1 > 0.98 && $1 < 0.99 && $2 > 0' 'json macro_f1 < e && json predict_seconds < e'
same 'discern evaluate m wrong.csv --csv | columns "label|precision|recall|f1|support" | head -1' 'echo ash,0.95,1,0.974359,19'
runs 'discern evaluate m wrong.csv | grep -E "^accuracy +98.33%"'
is 1.0 'accuracy x.csv --labels y.txt'
runs 'discern evaluate m wrong.csv --latex > e && grep "begin{tabular}" e && grep "ash & 95" e'
runs 'discern evaluate m wrong.csv --report e.html && grep "<html" e.html && grep 98.3 e.html && grep Confusion e.html'

compare() { discern compare noisy.csv --methods ridge --json "$@"; }
is 'lctl wcsdlsr lcksvd2' 'discern compare t.csv --folds 2 --json | json method | grep -xE "lctl|wcsdlsr|lcksvd2"'
is 'ridge lctl' 'discern compare t.csv --methods ridge,lctl --csv | columns method'
is 5 'compare | json split_accuracies | wc -w'
is 3 'compare --folds 3 | json split_accuracies | wc -w'
is 4 'compare --train-fraction 0.5 --repeats 4 | json split_accuracies | wc -w'
# An accuracy on n rows is a multiple of 1 / n, and only 0 and 1 are so for all n.
on_rows() { echo "\$1 > 0 && \$1 < 1 && (\$1 * $1 - int(\$1 * $1 + 0.5)) ^ 2 < 1e-12"; }
holds "$(on_rows 39)" 'compare --train-per-class 7 | json accuracy'
holds "$(on_rows 33)" 'compare --train-fraction 0.45 | json accuracy'
same 'compare --seed 3 | json split_accuracies' 'compare --seed 3 | json split_accuracies'
differ 'compare --seed 3 | json split_accuracies' 'compare --seed 4 | json split_accuracies'
same 'train noisy.csv --method ridge && accuracy wrong.csv' 'compare --test wrong.csv | json accuracy'
same 'accuracy t.csv' 'compare --test x.csv --test-labels y.txt | json accuracy'
holds '$1 > 0 && $2 > 0 && $3 > 0 && $4 > 0' \
  'compare > e && for key in deviation balanced_accuracy fit_seconds predict_seconds; do json $key < e; done'
holds 'NF == 2 && $1 >= 0 && $1 <= 1' 'discern compare noisy.csv --methods ridge,src --json | json p_value'
is 5 'compare --tune lambda=1,2 | json tuned | tr " " "\n" | grep -c "^lambda=[12]$"'
same 'discern compare noisy.csv --methods ridge --sweep lambda=1,1000 --csv | columns "lambda|accuracy"' \
  'for lambda in 1 1000; do echo $lambda; compare --set lambda=$lambda | json accuracy; done'
is 4 'discern compare t.csv --methods wcsdlsr --sweep alpha=1,2 --sweep beta=0,1 --csv | columns method | wc -l'
runs 'discern compare t.csv --methods ridge --float --latex > e && grep "begin{tabular}" e && grep "ridge & .*100" e'
runs 'discern compare t.csv --methods ridge,lctl --preset paper --set lctl.mu=1 --scale unit --project 5 \
  --kernel rbf --landmarks 9 --report c.html && grep "<html" c.html && grep "<svg" c.html && grep lctl c.html'

# Arrays for NumPy. A linear method's representation is its scores.
doubles() { od -An -v -t f8 -j $((10 + $(od -An -t u2 -j 8 -N 2 "$1"))) "$1" | xargs; }
runs 'train t.csv && discern transform m x.csv -o codes.npy && grep -acE "\(60, ?3,? ?\)" codes.npy'
same 'doubles codes.npy | tr " " "\n" | sort -g' 'scores | tr , "\n" | sort -g'
runs 'train t.csv --method lctl && discern export m -o m.npz'
for array in weights intercept classes objective T W feature_names importances; do
  runs "grep -ac $array.npy m.npz"
done
runs 'train mood.csv && discern export m -o m.npz && grep -ac encoded_names.npy m.npz'

# The C header.
cat > use.c << 'END'
#include <stdio.h>
#include "model.h"
#include "tree.h"
int main(void) {
  const model_real x[model_feature_count] = {0, 4, 0, 0, 4, 0};
  const float y[tree_feature_count] = {0, 0, 4, 0, 0, 4};
  tree_real scores[tree_class_count];
  tree_scores(y, scores);
  printf("%s %s %d %f %f %f", model_labels[model_predict(x)], tree_labels[tree_predict(y)], tree_unknown,
         scores[0], scores[1], scores[2]);
  return 0;
}
END
in_c() { cc -std=c99 -Wall -Werror "$1" -o use -lm && ./use; }
for method in wcsdlsr rlctl; do
  near 1e-4 "train t.csv --method $method && discern export m -o model.h &&
    discern export m --output tree.h --prefix tree --float && in_c use.c" 'echo elm oak -1; echo 0,0,4,0,0,4 | scores -'
done
cat > table.c << 'END'
#include <math.h>
#include <stdio.h>
#include "model.h"
int main(void) {
  const char *const moods[] = {"glad", "sad", "bored"};
  for (int i = 0; i < 3; ++i) {
    const model_real x[model_feature_count] = {model_level(0, moods[i]), NAN, 4, 0, 0, 4, 0};
    model_real scores[model_class_count];
    model_scores(x, scores);
    printf("%.9f %.9f %.9f\n", scores[0], scores[1], scores[2]);
  }
  printf("%s", model_feature_names[0]);
  return 0;
}
END
{ echo mood,a,b,c,d,e,f; printf '%s,,4,0,0,4,0\n' glad sad bored; } > moods.csv
same 'train mood.csv && discern export m -o model.h && in_c table.c' 'scores moods.csv; echo mood'
cat > sure.c << 'END'
#include <stdio.h>
#include "model.h"
int main(void) {
  const model_real known[] = {0, 4, 0, 0, 4, 0}, stranger[] = {4, 4, -4, 4, 4, -4};
  printf("%d %d", model_predict(known), model_predict(stranger) == model_unknown);
  return 0;
}
END
is '1 1' 'train t.csv --accept 0.9 && discern export m -o model.h && in_c sure.c'
is '1 0' 'discern export m -o model.h --accept 1 && in_c sure.c'
is '1 1' 'discern export m -o model.h --accept 1 --threshold 0.9 && in_c sure.c'

# The flags of those releases. Each must have been run above.
for flag in accept categories csv decimal drop-columns drop-incomplete drop-unusable encoding float folds groups \
  header help json keep kernel label-case label-column labels landmarks latex method methods not-missing numbers \
  one-based output prefix preset probabilities project repeats report samples-in scale scores seed separator set \
  stream sweep test test-labels test-variables threads threshold top train-fraction train-per-class tune tune-by \
  unknown variables version zero-based; do
  runs "grep -E -e '--$flag( |\$)' calls"
done

exit $((failures > 0))
