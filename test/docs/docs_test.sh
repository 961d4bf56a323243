# shellcheck shell=bash
# The manual's examples work, and its links lead somewhere.

pages=("$SOURCES"/*.md "$SOURCES"/docs/*.md)

# Each C block that includes a header is a whole file.
test_examples_build_and_run() {
  awk '/^```c$/ { name = FILENAME; sub(/.*\//, "", name); name = name "-" FNR ".c"; next }
    /^```/ { name = "" }
    name { print > name }' "${pages[@]}"
  local ran=0
  for file in ./*.c; do
    grep -q '^#include' "$file" || continue
    if grep -qE 'gputime/(host|trace|watch)\.h|omp\.h' "$file"; then
      expect 0 cc -fsyntax-only -Wall -Werror -I"$GPUTIME_PREFIX/include" "$file"
    elif grep -q '^BENCH' "$file"; then
      expect 0 gputime bench --device cpu "$file"
    elif grep -q '^TEST\|^int main' "$file"; then
      expect 0 gputime run --device cpu "$file"
    else
      expect 0 gputime cc --target cpu -fsyntax-only "$file"
    fi
    ((++ran))
  done
  ((ran >= 4)) || fail "only $ran examples were found"
}

test_links_lead_somewhere() {
  for page in "${pages[@]}"; do
    while IFS='#' read -r file heading; do
      target=${page%/*}/${file:-${page##*/}}
      [[ -e $target ]] || fail "$page links to $file"
      [[ -z $heading ]] || grep -qx -- "$heading" <(sed -n 's/^#* //p' "$target" | tr -d '`,.' | tr 'A-Z ' 'a-z-') ||
        fail "$page links to $file#$heading"
    done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
  done
}

test_sampler_example_runs() {
  expect 0 cc -Wall -Wextra -Werror -I"$GPUTIME_PREFIX/include" "$SOURCES/examples/sampler.c" \
    "$GPUTIME_PREFIX/lib/libgputime.a"
  expect 0 ./a.out
  says ' in order$'
}

test_how_it_works_names_every_folder() {
  cd "$SOURCES" || return
  for folder in {libc,libc/arch,loader,loader/*,test}/*/; do
    [[ -d $folder && $folder != */__pycache__/ ]] || continue
    grep -qE "[\`/]$(basename "$folder")/" docs/how-it-works.md || fail "it does not name $folder"
  done
}
