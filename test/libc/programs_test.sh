# shellcheck shell=bash
# What ordinary programs need: a heap, a stack, C++ and barriers.

# The arguments for a launch that fills a GPU, or for a few host threads.
grid() { if on_host_threads; then echo --blocks 3 --threads 33; else echo --blocks 1056 --threads 256; fi; }

device_heap_holds_a_gigabyte() {
  expect 0 gputime run "$IMAGES/heap" nothing $((1 << 30))
  prints whole
}

device_heap_runs_out_and_is_whole_again() {
  for size in 64k '64 KiB' 65536 0.0625M; do
    expect 0 gputime run --heap "$size" "$IMAGES/heap" exhaust 65536
    prints whole
  done
  for size in '' 12 -1G 1X nan 2T 1KK; do refuses '--heap: .* will not do' gputime run --heap "$size" "$IMAGES/heap"; done
}

device_heap_keeps_blocks_apart() {
  local steps=2000 grid_steps=40
  [[ -z ${HSA_SIMULATED-} ]] || steps=60 grid_steps=6
  expect 0 gputime run --heap 1M "$IMAGES/heap" churn $((1 << 20)) "$steps" 20000
  prints whole
  # shellcheck disable=SC2046
  expect 0 gputime run $(grid) "$IMAGES/heap" churn $((1 << 30)) "$grid_steps" 300
  prints whole
  # Too small for each warp to have a chunk.
  expect 0 gputime run --heap 48K --threads 70 "$IMAGES/heap" churn $((48 << 10)) 2 20
  prints whole
}

device_heap_notices_a_second_free() {
  expect 134 gputime run --heap 1M "$IMAGES/heap" twice
  warns 'free\(\): this memory is not in use'
}

find_ways() {
  expect 0 gputime run "$IMAGES/stack"
  says '^direct pointer'
  ways=$(<../out)
}

device_stack_suits_ordinary_recursion() {
  find_ways
  for how in $ways; do
    expect 0 gputime run --threads 3 "$IMAGES/stack" "$how" 120
    expect 0 gputime run --stack 100K "$IMAGES/stack" "$how" 700
  done
}

device_stack_overflow_is_reported_as_one() {
  find_ways
  for how in $ways; do
    expect 134 gputime run --stack 16K --threads 2 "$IMAGES/stack" "$how" 3000
    warns 'stack overflow: a thread needs more than 16 KiB; give a larger --stack'
  done
  expect 134 gputime run "$IMAGES/stack" direct 100000000
  warns 'stack overflow'
}

# guarded TARGET SOURCE [FLAG...]: prints whether an image whose main calls f() has stack checks.
guarded() {
  printf '#include <stdlib.h>\n#define F [[gnu::noinline]] static int\n%s\n' "$2" >a.c
  echo 'int main(int n, char **) { return f(n); }' >>a.c
  gputime cc --target "$1" -o a a.c "${@:3}" || return
  grep -qa __gputime_stack a && echo yes || echo no
}

only_what_may_overflow_is_guarded() {
  same "$(guarded "$1" 'F g(int n) { return n * n; } F f(int n) { return g(n) / g(n + 1); }')" no
  same "$(guarded "$1" 'F f(int n) { return n ? 7 / f(n - 1) : 1; }')" yes
  same "$(guarded "$1" 'F f(int n) { return n ? 7 / f(n - 1) : 1; }' -O0 -g)" yes
  same "$(guarded "$1" 'F f(int); F g(int n) { return 7 / f(n); } F f(int n) { return n ? 5 / g(n - 1) : 1; }')" yes
  same "$(guarded "$1" 'F f(int); int (*volatile p)(int) = f; F f(int n) { return n ? 7 / p(n - 1) : 1; }')" yes
  same "$(guarded "$1" 'F f(int n) { return n ? 7 / f(n - 1) : 1; }' -O1)" yes
}

uses_alloca='F f(int n) { volatile char *a = alloca(n); return a[n / 2] = 1; }'

test_only_an_nvidia_image_that_may_overflow_is_guarded() {
  command -v ptxas >/dev/null || skip "there is no ptxas"
  only_what_may_overflow_is_guarded sm_90
  same "$(guarded sm_90 "$uses_alloca")" yes
  same "$(guarded sm_90 'F g(int n) { return n; } int (*volatile p)(int) = g; F f(int n) { return p(n) + 1; }')" no
  same "$(guarded sm_90 'F f(int n) { __asm__("\n{\n}\n"); return n ? 7 / f(n - 1) : 1; }')" yes
}

test_only_an_amd_image_that_may_overflow_is_guarded() {
  only_what_may_overflow_is_guarded gfx90a
  # The second link must keep what the first did to names.
  same "$(guarded gfx90a 'int __real_rand(void); int __wrap_rand(void) { return __real_rand() + 1; }
    F f(int n) { return n ? rand() / f(n - 1) : 1; }' -Wl,--wrap=rand)" yes
}

test_an_amd_image_whose_frames_grow_is_guarded() {
  [[ $(gputime cc --target gfx90a --version) != *'clang version 19'* ]] || skip "clang 19 has no alloca there"
  same "$(guarded gfx90a "$uses_alloca")" yes
  same "$(guarded gfx90a 'F f(int n) { volatile struct { int i; long l; } a[n][3]; return a[n / 2][1].i = 1; }')" yes
}

device_cxx_builds_and_destroys_objects() {
  # shellcheck disable=SC2046
  for shape in '--threads 1' "$(grid)"; do
    # shellcheck disable=SC2086
    expect 0 gputime run $shape "$IMAGES/objects"
    same "$(paste -sd ' ' ../out)" '+first +second +local -local 70 counted -second -first'
  done
  expect 134 gputime run "$IMAGES/objects" too-much
  warns 'operator new: the heap is full'
}

device_blocks_have_barriers_and_shared_memory() {
  [[ -f $IMAGES/block_test ]] || skip "<gpuintrin.h> needs clang 20"
  expect 0 gputime test "$IMAGES/block_test"
  says '^\[  PASSED  \] 3 tests'
}

device_an_image_has_only_what_it_uses() {
  ! grep -qaE '__gputime_(heap|stack|zone)|gputime_cpu_shared|libm\.so' "$IMAGES"/{string,sleep}_test ||
    fail "it pays for what it does not use"
}

test_a_program_may_define_its_own_mathematics() {
  printf '#include <math.h>\ndouble sin(double x) { return x; }\n' >own.c
  echo 'int main(int n, char **) { return sin(n) + cos(n - 1) != 2; }' >>own.c
  expect 0 gputime cc --target gfx90a -o own own.c -lm
  expect 0 gputime run --device cpu own.c
}

# test/llvm has the real library, which takes minutes to build.
test_calls_of_llvm_libc_are_served() {
  expect 7 gputime run --heap 6M "$IMAGES/llvm_client"
  prints "$(printf 'x%.0s' {1..130})"$'\n''-1 2.5 text (null)   3'
  refuses 'asks the host for fopen;' gputime run "$IMAGES/llvm_client" open
}
