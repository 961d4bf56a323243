/* A million spans: 132 blocks of 8 warps make 960 each. */
#include <gputime/span.h>
#include <gputime/test.h>

#define ROUNDS 480

static volatile uint32_t numbers[132 * 256];

TEST(Million, Spans, .blocks = 132, .threads = 256) {
  GPUTIME_TRACK(track, 2 * ROUNDS);
  uint32_t sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    {
      GPUTIME_SPAN(track, "load");
      sum += numbers[gputime_thread_index()];
    }
    GPUTIME_SPAN(track, "multiply");
    for (int i = 0; i < 50; i++) sum = sum * sum + 1;
  }
  EXPECT_NE(sum, 0);
}
