/* Include this in any file of a Catch2 program, and link libgputime. Each check that fails in a
 * kernel then fails the running section, at the device code's file and line. With Catch2 2, include
 * it in the file that defines CATCH_CONFIG_MAIN or CATCH_CONFIG_RUNNER, after catch.hpp. */
#ifndef GPUTIME_CATCH2_H
#define GPUTIME_CATCH2_H

#include <set>

/* Catch2 2's single header defines this. */
#ifdef TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED
#define GPUTIME_CATCH_LISTENER ::Catch::TestEventListenerBase
#define GPUTIME_CATCH_NAME
#else
#include <catch2/catch_test_macros.hpp>
#include <catch2/catch_version_macros.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define GPUTIME_CATCH_LISTENER ::Catch::EventListenerBase
#define GPUTIME_CATCH_NAME "gputime"
#endif

#include <gputime/detail/adapter.h>

namespace gputime {

/* Watches the device during each section. */
struct Catch2Failures : Adapter<Catch2Failures>, GPUTIME_CATCH_LISTENER {
  typedef GPUTIME_CATCH_LISTENER Listener;
  using Listener::Listener;

  static inline ::Catch::Counts reported; /* Our results for the section that is ending. */

  static void report(::Catch::ResultWas::OfType result, const char *file, uint32_t line,
                     std::string text) {
    static std::set<std::string> files; /* Catch2 keeps the pointer. */
    ::Catch::AssertionHandler handler("GPUTIME_EXPECT", {files.insert(file).first->c_str(), line},
                                      {}, ::Catch::ResultDisposition::ContinueOnFailure);
    handler.handleMessage(result, std::move(text));
    try {
      handler.complete();
    } catch (...) { /* Thrown for a skip, or under --abort, to end a test that is over anyway. */
    }
  }

  static void fail(const char *file, uint32_t line, const std::string &text) {
    reported.failed++;
    report(::Catch::ResultWas::ExplicitFailure, file, line, text);
  }

  /* Before 3.3, Catch2 cannot skip a test. */
  static void skip(const char *text) {
#if defined(CATCH_VERSION_MAJOR) && CATCH_VERSION_MAJOR * 100 + CATCH_VERSION_MINOR >= 303
    reported.skipped++;
    report(::Catch::ResultWas::ExplicitSkip, __FILE__, __LINE__, text);
#else
    fail(__FILE__, __LINE__, text);
#endif
  }

  void sectionStarting(const ::Catch::SectionInfo &) override { start(); }
  /* Catch2 has already counted the section's assertions. Add ours, since the reporters get these
   * counts next, and JUnit's leaves out a section that has none. */
  void sectionEnded(const ::Catch::SectionStats &stats) override {
    reported = {};
    finish();
    const_cast<::Catch::SectionStats &>(stats).assertions += reported;
    start();
  }
  void testRunEnded(const ::Catch::TestRunStats &) override { stop(); }
};

/* Registers the listener once, before main(). */
inline const ::Catch::ListenerRegistrar<Catch2Failures> catch2_listens{GPUTIME_CATCH_NAME};

} // namespace gputime

#endif
