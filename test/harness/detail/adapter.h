/* What the adapters for googletest and Catch2 share. */
#ifndef GPUTIME_ADAPTER_H
#define GPUTIME_ADAPTER_H

#include <string>

#include <gputime/watch.h>

#if defined(__CUDACC__) || defined(__HIP__)
#include <gputime/check.h>
#endif

namespace gputime {

/* Framework::fail(file, line, text) fails the running test, and Framework::skip(text) skips it.
 * Each test has a new watch, since the one before may have reset the device. */
template <class Framework> struct Adapter {
  static inline gputime_watch *watch; /* Null between tests, or if it could not be made. */
  static inline bool had_watch;       /* Whether any test has had one. */
  static inline gputime_error error;  /* Why there is no watch. */

  /* Starts to watch the current device, unless that has begun. */
  static void start() {
    if (!watch) watch = gputime_watch_program(&error);
    had_watch |= watch != nullptr;
  }

  /* Whether there is no watch only because there is no GPU. CUDA and HIP number these errors alike:
   * a stub library, no device, and no device 0. */
  static bool has_no_gpu() {
    int code = error.vendor_code;
    return !had_watch && (code == 34 || code == 100 || code == 101);
  }

  static void stop() {
    gputime_unwatch(watch);
    watch = nullptr;
  }

  /* Waits for the device, fails the running test for each check that failed there, and stops
   * watching. */
  static void finish() {
    /* With no GPU every call of the runtime fails alike, so nothing shows whether this test tried
     * to launch a kernel. Its only checks may have been there. */
    if (!watch && has_no_gpu())
      return Framework::skip("There is no GPU, so any checks in this test's kernels have not run");
    if (!watch) {
      Framework::fail(__FILE__, __LINE__,
                      had_watch ? "The device is lost, as after an earlier test's trap, so no "
                                  "kernel of this test has run"
                                : std::string("No kernel's checks can be seen: ") + error.message);
      return;
    }
    struct Last {
      std::string file;
      uint32_t line;
      uint64_t shown;
    } last = {__FILE__, __LINE__, 0};
    auto handle = [](void *context, const gputime_failure *failure) {
      Last *seen = static_cast<Last *>(context);
      *seen = {failure->file, failure->line, seen->shown + 1};
      Framework::fail(failure->file, failure->line, failure->text);
    };
    uint64_t count;
    bool ok = gputime_collect(watch, handle, &last, &count, &error);
    if (count > last.shown)
      Framework::fail(last.file.c_str(), last.line,
                      std::to_string(count - last.shown) + " more checks failed on the device");
    if (!ok) Framework::fail(last.file.c_str(), last.line, error.message);
    stop();
  }
};

} // namespace gputime

#endif
