#!/usr/bin/env bash
# The calendar on one GPU thread and a full grid, then on the CPU beside glibc. See calendar/loop.h.
#
# The newlib programs are built where GCC can offload, and left in the kit. So run this first where
# the compiler is (with no GPU it stops after them), and then where the GPU is.
# shellcheck source=test/bench/embedding.bash
source "$(dirname "$0")/embedding.bash"

cpu_images=$prefix/images/cpu

print_row() {
  printf '%-10s %-23s %-30s' "${@:1:3}"
  printf ' %16s' "${@:4}"
  echo
}

# row TZ LOOP [FORMAT]
row() {
  local gpu=$images/$2_loop cpu=$cpu_images/$2_loop figures=()
  local -x TZ=$1
  [[ -f $gpu ]] || return 0
  if [[ $gpu != "$cpu" ]]; then
    figures+=("$(gputime run "$gpu" "${@:3}" | cut -d ' ' -f 3-)")
    figures+=("$(gputime run --blocks 2112 --threads 256 "$gpu" "${@:3}")")
  fi
  if [[ -f $cpu ]]; then
    figures+=("cpu $(gputime run "$cpu" "${@:3}" | cut -d ' ' -f -2)")
    figures+=("glibc $("$prefix/glibc/$2_loop" "${@:3}" | cut -d ' ' -f -2)")
  fi
  print_row "$2" "$1" "${3-}" "${figures[@]}"
}

# newlib_row LOOP
newlib_row() {
  local program=newlib_$1
  if find_openmp gcc; then
    "${openmp[@]}" -O3 -foffload-options=-msoft-stack-reserve-local=4096 -o "$program" "$1_loop.c"
    keep_libgomp
  fi
  local figures=("not built")
  [[ ! -x $program ]] || mapfile -t figures < <(TZ=UTC0 LD_LIBRARY_PATH+=:. "./$program")
  print_row "$1" "UTC0, newlib" "" "${figures[@]}"
}

# random_formats COUNT: formats of 2 to 8 conversions, of which a quarter have a flag. The seed is fixed.
random_formats() {
  local letters=aAbBCdeGgHIjklMmpRSTUuVWwYyzZ flags=-_0^ separators=' /:-' format n
  RANDOM=1
  for _ in $(seq "$1"); do
    format=
    for ((n = 2 + RANDOM % 7; n > 0; n--)); do
      format+=%${flags:RANDOM % 16:1}${letters:RANDOM % ${#letters}:1}${separators:RANDOM % 5:1}
    done
    echo "$format"
  done
}

cd "$prefix/test/bench/calendar"
newlib_row gmtime
newlib_row mktime

iso=%Y-%m-%dT%H:%M:%SZ mail='%a, %d %b %Y %T %z'
for loop in gmtime chrono timegm mktime difftime asctime; do row UTC0 $loop; done
for loop in localtime mktime ctime; do row EST5EDT,M3.2.0,M11.1.0 $loop; done
formats=("$iso" '%F %T' '%d/%m/%Y %H:%M:%S' "$mail" %c '%A %B %e %Z' '%-d %b %Y, %H:%M'
  '%y%m%d-%I%M%p.log' '%G-W%V-%u at %R')
mapfile -t -O ${#formats[@]} formats < <(random_formats 12)
for format in "${formats[@]}"; do row UTC0 strftime "$format"; done
for format in "$iso" "$mail"; do row UTC0 strptime "$format"; done

needs_llvm_libc
images=$images/peer cpu_images=none
row UTC0 mktime
for format in "${formats[@]}"; do row UTC0 strftime "$format"; done
