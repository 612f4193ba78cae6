# What the shell tests share. It moves to a scratch folder, and the program is the first argument.

program=$(realpath "$1") folder=$(mktemp -d) failures=0
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1

discern() { echo "$*" >> "$folder/calls" && "$program" "$@"; }

fail() {
  printf '%s\n' "$@"
  cat notes
  failures=$((failures + 1))
}

# output COMMANDS: what they print, on one line. Their status is that of the first to fail.
output() { (set -o pipefail; eval "$1" 2> notes | paste -sd ' '); }

# runs COMMANDS: they succeed.
runs() { output "$1" > /dev/null || fail "$1" "  failed"; }

# ends STATUS COMMANDS: they print nothing, and end with the status.
ends() {
  local found
  found=$(output "$2")
  [[ $? == "$1" && -z $found ]] || fail "$2" "  wanted the status $1 and no output"
}

# is TEXT COMMANDS: they succeed, and print just that.
is() {
  local found
  found=$(output "$2") && [[ $found == "$1" ]] || fail "$2" "  wanted: $1" "  found:  $found"
}

# holds CONDITION COMMANDS: they succeed, and awk finds the condition true of what they print.
holds() {
  local found
  found=$(output "$2") && awk "{ exit !(NF > 0 && ($1)) }" <<< "$found" ||
    fail "$2" "  wanted: $1" "  found:  $found"
}

# near TOLERANCE COMMANDS COMMANDS: both succeed, and print the same words and nearly the same numbers.
near() {
  local first second
  first=$(output "$2") && second=$(output "$3") && [[ -n $first ]] &&
    printf '%s\n' "$first" "$second" | awk -F '[ ,]' -v most="$1" '
      function is_number(text) { return text ~ /^-?[0-9.]+(e[-+]?[0-9]+)?$/ }
      NR == 1 { count = split($0, first); next }
      NF != count { exit 1 }
      { for (i = 1; i <= NF; i++)
          if (is_number($i) && is_number(first[i]) ? ($i - first[i]) ^ 2 > most ^ 2 : $i != first[i]) exit 1 }' ||
    fail "$2" "  gave: $first" "$3" "  gave: $second"
}
same() { near 1e-6 "$@"; }

# differ COMMANDS COMMANDS: both succeed, and print different things.
differ() {
  local first second
  first=$(output "$1") && second=$(output "$2") && [[ $first != "$second" ]] ||
    fail "$1" "$2" "  wanted two successes that differ"
}

# columns PATTERN: the CSV columns whose whole names match, without the header.
columns() {
  awk -F, -v pattern="^($1)\$" '
    NR == 1 { for (i = 1; i <= NF; i++) if ($i ~ pattern) wanted[++count] = i; next }
    { for (i = 1; i <= count; i++) printf "%s%s", $wanted[i], i < count ? "," : "\n" }'
}

# json KEY: each number, word or list that has the key.
json() { tr -d ' \n' | grep -oE "\"$1\":(\[[^]]*\]|[^,}]*)" | cut -d: -f2- | tr -d '"[]' | tr , ' '; }

# told NAME: the first word after it in the output of `discern info m`.
told() { discern info m | awk -v name="$1" '$1 == name && !seen++ { sub(/:$/, "", $2); print $2 }'; }
