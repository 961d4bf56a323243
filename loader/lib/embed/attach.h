/* Checking a module's page and replacing it: the part of attaching that all runtimes share. */
#ifndef GPUTIME_ATTACH_H
#define GPUTIME_ATTACH_H

#include "lib/device.h"

/* Check the size first, then read the module's page, and then check that. */
bool check_page_size(size_t size, gputime_error *error);
bool check_page(const gputime_page *old, const gputime_page *page, gputime_error *error);

/* Whether NVIDIA's device code, which reads only narrow lines, can use the page. */
bool check_narrow(const gputime_page *page, gputime_error *error);

/* gputime_attach() for a page at `address` on a device that is between kernels. */
bool attach_at(gputime_clock *clock, struct device *device, void *address, gputime_error *error);

#endif
