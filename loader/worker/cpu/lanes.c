/* Runs a grid on POSIX threads, and gives them barriers, naps and a report of stack overflow. */
#include "lanes.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"

/* Blocks run side by side up to this many threads; the rest follow in turn. */
#define CONCURRENT_THREADS 64

/* A nap shorter than this only yields, because a sleep on the host overruns by about 50 us, and now
 * and then by far more. */
#define SHORTEST_NAP_NS (100 * US)

/* A thread's default stack is what a program has on Linux. Each gets SPARE_STACK more, for the
 * signal handler and the C library. That is also the least that a thread may have on aarch64. */
#define USUAL_STACK (8 << 20)
#define SPARE_STACK (128 << 10)

/* The stack that a thread must have left if it is to answer letters, which takes the C library. */
#define STACK_TO_ANSWER (512 << 10)

/* A host thread. It plays the same thread of one block after another. */
struct lane {
  struct lanes *lanes;
  pthread_t thread;
  gputime_position position;
  jmp_buf end; /* Where end_thread() jumps to. */
  uintptr_t stack_top;
  /* How far it has come: the high half counts the blocks that it has finished, and the low half the
   * barriers that it has reached in the present one. */
  _Atomic uint64_t progress;
  struct lane_times times;
};

struct lanes {
  struct launch launch;
  uint64_t concurrent_blocks;
  size_t running; /* Lanes that have been started and not yet joined. */
  bool has_shared_memory;
  atomic_bool overflowed; /* Some lane has run out of stack. */
  struct lane lane[];
};

static _Thread_local struct lane *self;

static struct {
  bool (*answer)(void *context);
  void *context;
} letters;

void lanes_answer_letters(bool (*answer)(void *context), void *context) {
  letters.answer = answer;
  letters.context = context;
}

static void unflatten(uint64_t index, const uint32_t size[3], uint32_t at[3]) {
  for (int axis = 0; axis < 3; index /= size[axis++]) at[axis] = (uint32_t)(index % size[axis]);
}

/* Waits until each thread of this block has come as far as this one, or has ended. */
static void wait_for_block(void) {
  const struct lanes *lanes = self->lanes;
  uint64_t threads = gputime_volume(lanes->launch.shape.threads), start_ns = now_ns();
  const struct lane *first = self - (uint64_t)(self - lanes->lane) % threads;
  for (const struct lane *lane = first; lane < first + threads; lane++)
    while (lane->progress < self->progress) {
      sched_yield();
      back_off(now_ns() - start_ns);
    }
}

static void barrier(void) {
  self->progress++;
  wait_for_block();
}

static void run_thread(const struct launch *launch) {
  const uint64_t *a = launch->arguments;
  void (*kernel)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t) = launch->kernel;
  if (!_setjmp(self->end)) kernel(a[0], a[1], a[2], a[3], a[4], a[5]);
}

/* A fault within the thread's own stack, or just below it, is an overflow. The thread then flags
 * that for lanes_wait(), and sleeps until the process ends. Any other fault kills the process as
 * usual. */
static void on_fault(int number, siginfo_t *info, void *context) {
  (void)context;
  if (self && self->stack_top - (uintptr_t)info->si_addr <
                  self->lanes->launch.stack_size + 2 * SPARE_STACK) {
    self->lanes->overflowed = true;
    for (;;) pause();
  }
  signal(number, SIG_DFL);
  raise(number);
}

static void *run_lane(void *lane) {
  self = lane;
  char handler_stack[SPARE_STACK * 3 / 4];
  stack_t earlier;
  self->stack_top = (uintptr_t)__builtin_frame_address(0);
  sigaltstack(&(stack_t){handler_stack, .ss_size = sizeof handler_stack}, &earlier);
  const struct lanes *lanes = self->lanes;
  const gputime_shape *shape = &lanes->launch.shape;
  uint64_t index = (uint64_t)(self - lanes->lane), threads = gputime_volume(shape->threads);
  self->position.shape = *shape;
  unflatten(index % threads, shape->threads, self->position.thread);
  if (lanes->launch.stamped) self->times.start_ns = now_ns();
  for (uint64_t block = index / threads; block < gputime_volume(shape->blocks);
       block += lanes->concurrent_blocks) {
    unflatten(block, shape->blocks, self->position.block);
    run_thread(&lanes->launch);
    self->progress = (self->progress | UINT32_MAX) + 1;
    if (lanes->has_shared_memory) wait_for_block();
  }
  if (lanes->launch.stamped) self->times.end_ns = now_ns();
  sigaltstack(&earlier, NULL);
  return NULL;
}

struct lanes *lanes_start(const struct launch *launch, bool has_shared_memory,
                          gputime_error *error) {
  uint64_t threads = gputime_volume(launch->shape.threads),
           blocks = gputime_volume(launch->shape.blocks);
  uint64_t room = has_shared_memory ? 1 : (CONCURRENT_THREADS + threads - 1) / threads,
           concurrent_blocks = blocks < room ? blocks : room;
  size_t count = threads * concurrent_blocks;
  struct lanes *lanes = calloc(1, sizeof *lanes + count * sizeof *lanes->lane);
  if (!lanes) return fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  lanes->launch = *launch;
  lanes->concurrent_blocks = concurrent_blocks;
  lanes->has_shared_memory = has_shared_memory;
  if (!launch->stack_size) lanes->launch.stack_size = USUAL_STACK;
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
            NULL);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int code = pthread_attr_setstacksize(&attributes, lanes->launch.stack_size + SPARE_STACK);
  for (; !code && lanes->running < count; lanes->running++) {
    struct lane *lane = &lanes->lane[lanes->running];
    lane->lanes = lanes;
    code = pthread_create(&lane->thread, &attributes, run_lane, lane);
  }
  pthread_attr_destroy(&attributes);
  if (!code) return lanes;
  /* `lanes` is not freed, as the threads that did start still use it. The worker is about to
   * end. */
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc)
  fail(error, GPUTIME_FAILED,
       "cannot start %zu host threads: %s; ask for fewer, or a smaller --stack", count,
       strerror(code));
  return NULL;
}

static struct lane_times times_of(const struct lanes *lanes) {
  struct lane_times all = lanes->lane[0].times;
  for (size_t i = 1; i < lanes->concurrent_blocks * gputime_volume(lanes->launch.shape.threads);
       i++) {
    struct lane_times own = lanes->lane[i].times;
    if (own.start_ns < all.start_ns) all.start_ns = own.start_ns;
    if (own.end_ns > all.end_ns) all.end_ns = own.end_ns;
  }
  return all;
}

bool lanes_wait(struct lanes *lanes, uint64_t timeout_ns, struct lane_times *times,
                gputime_error *error) {
  struct timespec deadline = timespec_of(clock_ns(CLOCK_REALTIME) + timeout_ns);
  for (; lanes->running; lanes->running--)
    if (pthread_timedjoin_np(lanes->lane[lanes->running - 1].thread, NULL, &deadline))
      return lanes->overflowed
                 ? fail(error, GPUTIME_FAULT, STACK_OVERFLOW, lanes->launch.stack_size >> 10)
                 : fail(error, GPUTIME_BUSY, "the kernel is still running");
  if (lanes->launch.stamped) *times = times_of(lanes);
  free(lanes);
  return true;
}

/* Returns whether any letter was waiting. */
static bool answer_letters(void) {
  uintptr_t used = self->stack_top - (uintptr_t)__builtin_frame_address(0);
  return letters.answer && used + STACK_TO_ANSWER < self->lanes->launch.stack_size &&
         letters.answer(letters.context);
}

/* A thread that waits for the answer to a letter naps for 0 ns at a time. */
static void nap(uint64_t ns) {
  if (ns >= SHORTEST_NAP_NS)
    sleep_ns(ns);
  else if (ns || !answer_letters())
    sched_yield();
}

static const gputime_position *position(void) { return &self->position; }

static uint32_t host_thread(void) { return (uint32_t)(self - self->lanes->lane); }

static void end_thread(void) { _longjmp(self->end, 1); }

void lanes_equip(gputime_machine *machine) {
  machine->nap = nap;
  machine->position = position;
  machine->barrier = barrier;
  machine->end_thread = end_thread;
  machine->host_thread = host_thread;
}
