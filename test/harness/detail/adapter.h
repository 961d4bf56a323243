/* What the adapters for googletest and Catch2 share. */
#ifndef GPUTIME_ADAPTER_H
#define GPUTIME_ADAPTER_H

#include <string>

#include <gputime/watch.h>

#if defined(__CUDACC__) || defined(__HIP__)
#include <gputime/check.h>
#endif

namespace gputime {

/* Framework::fail(file, line, text) fails the running test. Each test has a new watch, since the
 * one before may have reset the device. */
template <class Framework> struct Adapter {
  static inline gputime_watch *watch;
  static inline bool had_watch;

  /* Where there is no GPU this fails, and tests of the host's code need not mind. */
  static void start() {
    if (!watch) watch = gputime_watch_program(nullptr);
    had_watch |= watch != nullptr;
  }

  static void stop() {
    gputime_unwatch(watch);
    watch = nullptr;
  }

  /* Returns how many times it failed the test. */
  static uint64_t finish() {
    if (!watch && had_watch)
      Framework::fail(
          __FILE__, __LINE__,
          "The device is lost, as after an earlier test's trap, so no kernel of this test has run");
    if (!watch) return had_watch;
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
    gputime_error error;
    bool ok = gputime_collect(watch, handle, &last, &count, &error);
    if (count > last.shown)
      Framework::fail(last.file.c_str(), last.line,
                      std::to_string(count - last.shown) + " more checks failed on the device");
    if (!ok) Framework::fail(last.file.c_str(), last.line, error.message);
    stop();
    return last.shown + (count > last.shown) + !ok;
  }
};

} // namespace gputime

#endif
