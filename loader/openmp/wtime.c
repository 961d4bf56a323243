/* Keeps the omp_get_wtime() of omp.h in step with the host. See docs/embedding.md.
 *
 * This is compiled with the user's program, as C or C++, because it holds target regions. The
 * linker sends each launch of a region through the wrappers at the end, which give its
 * device a clock. */
#ifndef _OPENMP
#error "this needs the program's OpenMP options; in CMake, a C++ target links gputime::openmp_cxx"
#endif

#include <pthread.h>
#include <stdio.h>

#include <gputime.h>
#include <gputime/host.h>

#include <omp.h>

#define MOST_DEVICES 64

/* Each executable and shared library has a copy of this file, and must bind to its own symbols.
 * They cannot simply be hidden: clang does not register a hidden variable with the device, and
 * GCC's NVIDIA back end warns of any visibility attribute. So under GCC, an assembler directive in
 * the wrapper hides them, as only the host compiles that. */
#ifdef __clang__
#define OURS __attribute__((used, visibility("protected")))
#else
#define OURS __attribute__((used))
#endif

#pragma omp declare target
OURS GPUTIME_ARCH_CONSTANT gputime_page gputime_omp_page = GPUTIME_UNSYNCED_PAGE(0, 1);
#pragma omp end declare target

#ifdef __cplusplus
extern "C" {
#endif

static bool served[MOST_DEVICES]; /* Whether each device has been given its clock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Held while a device is first served. */
static __thread bool serving; /* Tells the wrappers to ignore this file's own target regions. */

/* The context of these two is the device's number. */
static bool sample(void *context, gputime_reading *reading) {
  uint64_t ticks = 0;
  bool was_serving = serving;
  serving = true;
#pragma omp target device((int)(intptr_t)context) map(from : ticks)
  ticks = gputime_fixed_frequency_clock();
  serving = was_serving;
  reading->ticks = ticks;
  return true;
}

static bool write_device(void *context, void *to, const void *from, size_t size) {
  return !omp_target_memcpy(to, (void *)from, size, 0, 0, (int)(intptr_t)context,
                            omp_get_initial_device());
}

/* Opens a clock that lasts as long as the process. `hz` is 0 unless the device is NVIDIA's. */
static gputime_clock *open_clock(int number, uint64_t hz, gputime_error *error) {
  /* Try the vendor's back end first, as it syncs far better than a sampler. On NVIDIA the last
   * region has left its context current; on AMD an address in the device's memory tells which GPU
   * it is. */
  void *live = omp_target_alloc(sizeof(gputime_live), number);
  gputime_clock *clock =
      hz ? gputime_open_cuda_context(NULL, NULL, NULL) : gputime_open_hsa_owner(live, NULL, NULL);
  if (clock) {
    omp_target_free(live, number);
    return clock;
  }
  clock = gputime_open_sampler(sample, (void *)(intptr_t)number, hz, NULL, error);
  if (!clock || gputime_follow(clock, live, write_device, error)) return clock;
  gputime_close(clock);
  return NULL;
}

/* Writes to the device's copy of a page, and leaves the host's alone. */
static bool send(int number, const void *variable, const gputime_page *page) {
  char *to = (char *)variable;
  bool sent;
#pragma omp target data device(number) use_device_ptr(to)
  sent = write_device((void *)(intptr_t)number, to, page, sizeof *page);
  return sent;
}

static bool attach(int number, gputime_clock *clock) {
  gputime_page page;
  gputime_get_page(clock, &page);
  bool sent = send(number, (const void *)&gputime_omp_page, &page);
#ifdef GPUTIME_GCC_OPENMP
  for (const gputime_symbol *each = gputime_symbols; each; each = each->next)
    sent = sent && send(number, each->symbol, &page);
#else
  sent = sent && send(number, (const void *)&gputime_device_page, &page);
#endif
  return sent;
}

static void serve(int number) {
  int on_host = 1;
  uint64_t hz = 0;
#pragma omp target device(number) map(from : on_host, hz)
  on_host = GPUTIME_ARCH_ON_HOST, hz = gputime_reported_hz();
  if (on_host) return;

  gputime_error error = {GPUTIME_FAILED, 0, NULL, "its page could not be written"};
  gputime_clock *clock = open_clock(number, hz, &error);
  if (!clock || !attach(number, clock))
    fprintf(stderr, "gputime: omp_get_wtime() is NaN on OpenMP device %d: %s\n", number,
            error.message);
}

/* Before a region runs on a device for the first time, gives that a clock. */
static void enter(int64_t number) {
  if (number == -1) number = omp_get_default_device();
  if (serving || number < 0 || number >= MOST_DEVICES ||
      __atomic_load_n(&served[number], __ATOMIC_ACQUIRE) || number >= omp_get_num_devices())
    return;
  pthread_mutex_lock(&lock);
  serving = true;
  if (!served[number]) serve((int)number);
  serving = false;
  __atomic_store_n(&served[number], true, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&lock);
}

#ifdef __clang__

int __real___tgt_target_kernel(void *, int64_t, int32_t, int32_t, void *, void *);

OURS int __wrap___tgt_target_kernel(void *where, int64_t number, int32_t teams, int32_t threads,
                                    void *region, void *launch) {
  enter(number);
  return __real___tgt_target_kernel(where, number, teams, threads, region, launch);
}

#else

void __real_GOMP_target_ext(int, void (*)(void *), size_t, void **, size_t *, unsigned short *,
                            unsigned, void **, void **);

void __wrap_GOMP_target_ext(int number, void (*region)(void *), size_t count, void **addresses,
                            size_t *sizes, unsigned short *kinds, unsigned flags, void **depend,
                            void **arguments) {
  __asm__(".hidden gputime_omp_page, __wrap_GOMP_target_ext");
  enter(number);
  __real_GOMP_target_ext(number, region, count, addresses, sizes, kinds, flags, depend, arguments);
}

#endif

#ifdef __cplusplus
}
#endif
