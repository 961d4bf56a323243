/* Making trace files, compressed if their names end in .gz. */
#ifndef GPUTIME_TRACE_FILE_H
#define GPUTIME_TRACE_FILE_H

#include <stdio.h>

/* Opens the file for writing. Dies if it cannot, or if the file holds anything but an older trace
 * of ours. `flag` is the one that named it, for the message. */
FILE *create_trace_file(const char *path, const char *flag);

#endif
