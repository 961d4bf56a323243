/* Checking a module's page and replacing it: the part of attaching that all runtimes share. */
#ifndef GPUTIME_ATTACH_H
#define GPUTIME_ATTACH_H

#include "lib/device.h"

/* Before replacing a module's page, check its size, then read it as `old`, and then check that
 * `page` can take its place. */
bool check_page_size(size_t size, gputime_error *error);
bool check_page(const gputime_page *old, const gputime_page *page, gputime_error *error);

/* Whether NVIDIA's device code can use the page. It reads only narrow lines, which need a counter
 * near 1 GHz: see <gputime/detail/narrow.h>. */
bool check_narrow(const gputime_page *page, gputime_error *error);

/* gputime_attach() for a page at `address` on a device that is between kernels. */
bool attach_at(gputime_clock *clock, struct device *device, void *address, gputime_error *error);

#endif
