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

  static void fail(const char *file, uint32_t line, const std::string &text) {
    static std::set<std::string> files; /* Catch2 keeps the pointer. */
    ::Catch::AssertionHandler handler("GPUTIME_EXPECT", {files.insert(file).first->c_str(), line},
                                      {}, ::Catch::ResultDisposition::ContinueOnFailure);
    handler.handleMessage(::Catch::ResultWas::ExplicitFailure, std::string(text));
    try {
      handler.complete();
    } catch (const ::Catch::TestFailureException
                 &) { /* Thrown under --abort, to end a test that is over. */
    }
  }

  void sectionStarting(const ::Catch::SectionInfo &) override { start(); }
  /* Catch2 has already counted the section's assertions. Add ours, since the reporters get these
   * counts next, and JUnit's leaves out a section that has none. */
  void sectionEnded(const ::Catch::SectionStats &stats) override {
    const_cast<::Catch::SectionStats &>(stats).assertions.failed += finish();
    start();
  }
  void testRunEnded(const ::Catch::TestRunStats &) override { stop(); }
};

/* Registers the listener once, before main(). */
inline const ::Catch::ListenerRegistrar<Catch2Failures> catch2_listens{GPUTIME_CATCH_NAME};

} // namespace gputime

#endif
