/* The HSA back end, on the real ROCr over the simulated driver. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hsa/amd_hsa_signal.h>

#include "lib/hsa/gpu.h"
#include "rig.h"
#include "util/files.h"

#include "check.h"

#define SUCCEEDS(call) CHECK(call, "%s", rig.error.message)
#define FAILS(call, expected, words)                                                         \
  CHECK(!(call) && rig.error.status == (expected) && strstr(rig.error.message, words), "%s", \
        rig.error.message)

static const gputime_options QUICK = {.trust_reported_hz = true, .manual_sync = true};

static struct rig rig;
static struct code kernels;
static _Atomic int *objects;
static _Atomic int faults_heard;

static void open_rig(void) {
  SUCCEEDS(rig_open(&rig, hsa_backend.open(0, &rig.error), kernels, QUICK));
}

/* A device makes its queue on first use. */
static void open_rig_with_queue(void) {
  open_rig();
  SUCCEEDS(rig_run(&rig, "stores", (struct launch){.arguments = {(uintptr_t)rig.shared}}));
}

/* Starts the runtime as a caller of adopt() would have. */
static uint64_t callers_agent(void) {
  hsa_agent_t agent;
  SUCCEEDS(rocr_retain(&rig.error) && agent_at(0, &agent, &rig.error));
  return agent.handle;
}

static const char *kernargs(void) { return gpu_of(rig.device)->buffers->kernargs; }

static uint64_t packets_sent(void) {
  return rocr.hsa_queue_load_write_index_relaxed(gpu_of(rig.device)->queue->ring);
}

/* The simulated GPU changes nothing in a packet but its type. */
static const hsa_kernel_dispatch_packet_t *last_packet(void) {
  const hsa_queue_t *queue = gpu_of(rig.device)->queue->ring;
  return (hsa_kernel_dispatch_packet_t *)queue->base_address + (packets_sent() - 1) % queue->size;
}

static uint64_t kernarg(size_t offset, size_t size) {
  uint64_t value = 0;
  memcpy(&value, kernargs() + offset, size);
  return value;
}

/* The offsets are those of LLVM's AMDGPU guide, not those that the loader read. */
CASE(arguments_go_where_the_abi_says) {
  const size_t implicit = 24;
  open_rig();
  SUCCEEDS(
      rig_run(&rig, "mixed",
              (struct launch){.shape = {{2, 3, 4}, {5, 1, 7}},
                              .arguments = {0xdead00000064, 20, (uintptr_t)rig.shared, 0x10003}}));
  assert_int_equal(rig.shared[0], 100 + 20 + 3 + 24 * 35);
  assert_int_equal(kernarg(0, 8), 20ULL << 32 | 100);
  assert_int_equal(kernarg(8, 8), (uintptr_t)rig.shared);
  assert_int_equal(kernarg(16, 8), 3);
  assert_memory_equal(kernargs() + implicit, ((uint32_t[]){2, 3, 4}), 12);
  assert_memory_equal(kernargs() + implicit + 12, ((uint16_t[]){5, 1, 7, 0, 0, 0}), 12);
  assert_int_equal(kernarg(implicit + 64, 2), 3);
  assert_int_equal(last_packet()->header >> HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE & 3,
                   HSA_FENCE_SCOPE_SYSTEM);
  assert_int_equal(last_packet()->header >> HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE & 3,
                   HSA_FENCE_SCOPE_SYSTEM);
  FAILS(rig_start(&rig, "too_many", (struct launch){0}), GPUTIME_INVALID, "takes more than 6");
  FAILS(rig_start(&rig, "absent", (struct launch){0}), GPUTIME_NOT_FOUND, "absent");
  FAILS(hsa_backend.variable(rig.device, rig.module, "absent", &(size_t){0}, &rig.error),
        GPUTIME_NOT_FOUND, "absent");
}

/* The simulator cannot run gfx8's code, so this only prepares a launch of it. */
CASE(gfx8_gets_its_apertures) {
  struct code old;
  struct metadata metadata;
  old.bytes = read_file(IMAGES "/gfx803/kernels", &old.size);
  open_rig_with_queue();
  SUCCEEDS(metadata_read(old, &metadata, &rig.error));
  struct kernel *kernel = metadata.kernels;
  while (!text_is(kernel->name, "calls")) kernel++;
  SUCCEEDS(dispatch_prepare(gpu_of(rig.device), &(struct launch){kernel, ONE_THREAD},
                            &(hsa_kernel_dispatch_packet_t){0}, &rig.error));
  free(metadata.kernels);
  free((void *)old.bytes);
  assert_int_equal(kernarg(8 + 192, 4), 0x20000); /* The upper halves of the simulator's bases. */
  assert_int_equal(kernarg(8 + 196, 4), 0x10000);
  assert_int_equal(kernarg(8 + 200, 8), (uintptr_t)gpu_of(rig.device)->queue->ring);
}

CASE(only_a_kernel_that_needs_a_stack_gets_one) {
  open_rig();
  SUCCEEDS(rig_run(&rig, "stores", (struct launch){.arguments = {(uintptr_t)rig.shared}}));
  assert_int_equal(last_packet()->private_segment_size, 0);
  SUCCEEDS(rig_run(&rig, "calls", (struct launch){0}));
  assert_in_range(last_packet()->private_segment_size, 16384, 17408);
}

CASE(copies_of_any_size_arrive) {
  static char sent[200003], received[sizeof sent], zeros[sizeof sent];
  for (size_t i = 0; i < sizeof sent; i++) sent[i] = (char)random_bits();
  open_rig();
  for (int round = 0; round < 2; round++) { /* The second gets the first one's memory again. */
    char *memory = hsa_backend.allocate(rig.device, sizeof sent, false, &rig.error);
    SUCCEEDS(memory && hsa_backend.read(rig.device, received, memory, sizeof sent, &rig.error));
    assert_memory_equal(received, zeros, sizeof sent);
    SUCCEEDS(hsa_backend.write(rig.device, memory + 1, sent + 1, sizeof sent - 1, &rig.error) &&
             hsa_backend.read(rig.device, received, memory, sizeof sent, &rig.error));
    assert_memory_equal(received + 1, sent + 1, sizeof sent - 1);
    hsa_backend.free(rig.device, memory, false);
  }
}

CASE(peeking_at_nothing_fails) {
  open_rig();
  char seen[4], *memory = hsa_backend.allocate(rig.device, sizeof seen, false, &rig.error);
  SUCCEEDS(memory && hsa_backend.write(rig.device, memory, "GPU", sizeof seen, &rig.error));
  assert_true(hsa_backend.peek(rig.device, seen, memory, sizeof seen));
  assert_string_equal(seen, "GPU");
  assert_true(hsa_backend.peek(rig.device, seen, "CPU", sizeof seen));
  assert_string_equal(seen, "CPU");
  assert_false(hsa_backend.peek(rig.device, seen, (void *)(1 << 12), sizeof seen));
}

CASE(plain_launches_reuse_all_and_pay_for_no_stamps) {
  open_rig_with_queue();
  int held = *objects;
  uint64_t sent = packets_sent();
  for (int i = 0; i < 200; i++) /* Round the ring three times. */
    SUCCEEDS(rig_run(&rig, "stores", (struct launch){.arguments = {(uintptr_t)rig.shared}}));
  assert_int_equal(*objects, held);
  assert_int_equal(packets_sent() - sent, 200);
  assert_int_equal(((amd_signal_t *)last_packet()->completion_signal.handle)->end_ts, 0);
}

CASE(an_old_stamp_is_not_taken_for_a_new_one) {
  uint64_t start_ns, end_ns;
  open_rig();
  SUCCEEDS(rig_time_spin(&rig, 0, &start_ns, &end_ns));
  assert_in_range(end_ns, start_ns, now_ns());
  setenv("HSA_SIM_STAMPS", "none", true);
  SUCCEEDS(rig_time_spin(&rig, 0, &start_ns, &end_ns));
  assert_true(start_ns == GPUTIME_UNKNOWN && end_ns == GPUTIME_UNKNOWN);
}

CASE(a_long_wait_sleeps_and_then_gives_up) {
  open_rig();
  SUCCEEDS(rig_start(&rig, "waits", (struct launch){.arguments = {(uintptr_t)rig.shared}}));
  uint64_t start_ns = now_ns(), cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
  FAILS(hsa_backend.wait(rig.device, 300 * MS, &rig.error), GPUTIME_BUSY, "still running");
  assert_true(now_ns() - start_ns >= 300 * MS);
  assert_in_range(clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns, 0, 100 * MS);
  FAILS(rig_start(&rig, "traps", (struct launch){0}), GPUTIME_BUSY, "still running");
  rig.shared[0] = 1;
  SUCCEEDS(hsa_backend.wait(rig.device, UINT64_MAX, &rig.error));
}

/* After a memory fault the back end frees nothing, since ROCr might then wait for ever. */
static bool is_ruined;
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) { return is_ruined; }

CASE(nothing_hangs_after_a_fault) {
  is_ruined = true;
  open_rig();
  FAILS(rig_run(&rig, "stores", (struct launch){.arguments = {0x1234}}), GPUTIME_FAULT,
        "page at 0x1000");
  FAILS(rig_start(&rig, "calls", (struct launch){0}), GPUTIME_FAULT, "page at 0x1000");
  FAILS(rig_write_page(&rig), GPUTIME_FAULT, "page at 0x1000");
  FAILS(hsa_backend.allocate(rig.device, 8, false, &rig.error), GPUTIME_FAULT, "page at 0x1000");
  FAILS(hsa_backend.load(rig.device, kernels, &rig.error), GPUTIME_FAULT, "page at 0x1000");
  rig_close(&rig);
}

CASE(a_trap_stops_only_its_own_queue) {
  open_rig();
  FAILS(rig_run(&rig, "traps", (struct launch){0}), GPUTIME_FAULT, "trapped");
  rig_close(&rig);
  /* The runtime, and the clock's two queues with their references to it. The third was of no use.
   */
  assert_int_equal(*objects, 5);
  open_rig();
  SUCCEEDS(rig_run(&rig, "calls", (struct launch){0}));
}

/* What stays for the next user: a plain queue and two stamping ones, each with a reference to ROCr.
 */
#define POOLED_OBJECTS 6

static void adopt_and_close(uint64_t agent) {
  uint64_t start_ns, end_ns;
  SUCCEEDS(rig_open(&rig, hsa_backend.adopt(agent, &rig.error), kernels, QUICK) &&
           rig_time_spin(&rig, 0, &start_ns, &end_ns));
  rig_close(&rig);
}

CASE(closing_keeps_only_queues_and_uses_them_again) {
  uint64_t agent = callers_agent();
  FAILS(hsa_backend.adopt(agent + 8, &rig.error), GPUTIME_INVALID, "not the handle of a GPU");
  for (int i = 0; i < 3; i++) {
    adopt_and_close(agent);
    assert_int_equal(*objects, 1 + POOLED_OBJECTS);
  }
  assert_int_equal(rocr.hsa_shut_down(), HSA_STATUS_SUCCESS);
  adopt_and_close(callers_agent());
  assert_int_equal(*objects, 1 + POOLED_OBJECTS);
}

static hsa_status_t hear_fault(const hsa_amd_event_t *event, void *unused) {
  (void)unused;
  faults_heard += event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  return HSA_STATUS_SUCCESS;
}

CASE(adopting_leaves_faults_to_the_caller) {
  uint64_t agent = callers_agent();
  SUCCEEDS(rig_open(&rig, hsa_backend.adopt(agent, &rig.error), kernels, QUICK));
  assert_int_equal(rocr.hsa_amd_register_system_event_handler(hear_fault, NULL),
                   HSA_STATUS_SUCCESS);
  SUCCEEDS(rig_start(&rig, "stores", (struct launch){.arguments = {8}}));
  while (!faults_heard) sleep_ns(MS);
  FAILS(hsa_backend.wait(rig.device, 50 * MS, &rig.error), GPUTIME_BUSY, "still running");
  int held = *objects;
  hsa_backend.close(rig.device);
  assert_int_equal(*objects, held);
}

CASE(a_failed_call_leaves_nothing_behind) {
  uint64_t agent = callers_agent(), start_ns, end_ns;
  char log[] = "/tmp/gputime-XXXXXX";
  close(mkstemp(log));
  setenv("HSA_SIM_FAIL_LOG", log, true);
  int victim = 0;
  for (size_t size = 1; size;) {
    char *number = text("%d", ++victim);
    setenv("HSA_SIM_FAIL", number, true);
    free(number);
    assert_int_equal(truncate(log, 0), 0);
    rig = (struct rig){0};
    void *memory = NULL;
    bool ok = rig_open(&rig, hsa_backend.adopt(agent, &rig.error), kernels, QUICK) &&
              rig_time_spin(&rig, 0, &start_ns, &end_ns) &&
              (memory = hsa_backend.allocate(rig.device, 8, false, &rig.error));
    if (memory) hsa_backend.free(rig.device, memory, false);
    rig_close(&rig);
    unsetenv("HSA_SIM_FAIL");
    for (int i = 0; i < 3; i++) /* So that the next round makes them too. */
      queue_give_back(queue_take((hsa_agent_t){agent}, i > 0, NULL), false);
    char *call = read_file(log, &size);
    CHECK(ok || (rig.error.call && after(call, rig.error.call)), "%s failed: %s", call,
          rig.error.message);
    CHECK(*objects == 1, "%d objects after %s failed", *objects, call);
    free(call);
  }
  unlink(log);
  assert_in_range(victim, 50, 500);
}

/* For LeakSanitizer: ROCr has small leaks of its own, and the loader has no C++. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
  return "leak:operator new\nleak:libhsa-runtime64\nleak:libLLVM\n";
}

static int set_up(void **state) {
  (void)state;
  alarm(600);
  objects = dlsym(dlopen("libhsa-runtime64.so.1", RTLD_NOW), "hsa_sim_objects");
  kernels.bytes = read_file(IMAGES "/gfx90a/kernels", &kernels.size);
  return !objects;
}

/* Each case gets a process, as a fault ruins one. */
int main(void) {
  const struct CMUnitTest cases[] = {
      cmocka_unit_test(arguments_go_where_the_abi_says),
      cmocka_unit_test(gfx8_gets_its_apertures),
      cmocka_unit_test(only_a_kernel_that_needs_a_stack_gets_one),
      cmocka_unit_test(copies_of_any_size_arrive),
      cmocka_unit_test(peeking_at_nothing_fails),
      cmocka_unit_test(plain_launches_reuse_all_and_pay_for_no_stamps),
      cmocka_unit_test(an_old_stamp_is_not_taken_for_a_new_one),
      cmocka_unit_test(a_long_wait_sleeps_and_then_gives_up),
      cmocka_unit_test(nothing_hangs_after_a_fault),
      cmocka_unit_test(a_trap_stops_only_its_own_queue),
      cmocka_unit_test(closing_keeps_only_queues_and_uses_them_again),
      cmocka_unit_test(adopting_leaves_faults_to_the_caller),
      cmocka_unit_test(a_failed_call_leaves_nothing_behind),
  };
  int failures = 0;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    int status;
    if (!fork()) exit(_cmocka_run_group_tests(cases[i].name, &cases[i], 1, set_up, NULL));
    failures += wait(&status) < 0 || status;
  }
  return failures;
}
