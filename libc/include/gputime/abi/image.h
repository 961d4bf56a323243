/* The descriptor: what an image tells its loader about itself. */
#ifndef GPUTIME_IMAGE_ABI_H
#define GPUTIME_IMAGE_ABI_H

#include <gputime/abi/bench.h>
#include <gputime/abi/launch.h>
#include <gputime/abi/page.h>
#include <gputime/abi/span.h>
#include <gputime/abi/test.h>
#include <gputime/abi/zone.h>
#include <gputime/arch/cpu/machine.h>

#define GPUTIME_DESCRIPTOR_SYMBOL "__gputime_descriptor"

/* Raise it when anything in abi/ changes its meaning. A struct that gains fields at its end, and a
 * new service, need no new version. */
#define GPUTIME_IMAGE_VERSION 1

/* X(name, type, grows) for each struct that image and loader share. If `grows` is true, fields may
 * be added at its end, and a loader accepts an image in which it is shorter. New rows go last. */
#define GPUTIME_SHARED_STRUCTS(X)              \
  X(page, gputime_page, false)                 \
  X(slot, gputime_slot, false)                 \
  X(zone, struct gputime_zone, false)          \
  X(machine, gputime_machine, false)           \
  X(test_options, gputime_test_options, true)  \
  X(test_record, gputime_test_record, true)    \
  X(bench_record, gputime_bench_record, false) \
  X(track_head, gputime_track_head, false)

/* The services that an image may need of its loader. It reaches each through a variable, which the
 * linker drops if it is unused. loader/image/descriptor.c says which variable stands for which. */
enum gputime_need {
  GPUTIME_NEEDS_PAGE = 1 << 0,
  GPUTIME_NEEDS_MAILBOX = 1 << 1,
  GPUTIME_NEEDS_ERRNO = 1 << 2,
  GPUTIME_NEEDS_RESULTS = 1 << 3,
  GPUTIME_NEEDS_ZONE = 1 << 4,
  GPUTIME_NEEDS_SPANS = 1 << 5,
  GPUTIME_NEEDS_HEAP = 1 << 6,
  GPUTIME_NEEDS_STACK = 1 << 7,
};

typedef struct gputime_descriptor {
  uint32_t version; /* GPUTIME_IMAGE_VERSION */
  uint32_t needs;   /* Bits of gputime_need, which `gputime cc` fills in after the link. */
/* The size in bytes of each shared struct: page_size, slot_size and so on. */
#define GPUTIME_SIZE_FIELD(name, type, grows) uint32_t name##_size;
  GPUTIME_SHARED_STRUCTS(GPUTIME_SIZE_FIELD)
} gputime_descriptor;

/* The descriptor for these headers, with no needs yet. */
#define GPUTIME_SIZE_VALUE(name, type, grows) sizeof(type),
#define GPUTIME_DESCRIPTOR {GPUTIME_IMAGE_VERSION, 0, GPUTIME_SHARED_STRUCTS(GPUTIME_SIZE_VALUE)}

#endif
