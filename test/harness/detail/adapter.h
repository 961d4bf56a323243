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

  /* This fails where there is no GPU. No test need mind: a failure that has no watch is a trap. */
  static void start() {
    if (!watch) watch = gputime_watch_program(nullptr);
  }

  static void finish() {
    if (!watch) return;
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
    gputime_unwatch(watch);
    watch = nullptr;
  }
};

} // namespace gputime

#endif
