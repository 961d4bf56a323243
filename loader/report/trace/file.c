/* Opens a trace for writing, through zlib if it is to be compressed. */
#include "file.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "util/files.h"

/* Whether a file, which may be compressed, is a trace that gputime wrote. We must not replace
 * another program's, such as PyTorch's. */
static bool is_our_trace(const struct file_start *start) {
  struct file_start plain = {0};
  z_stream stream = {.next_in = (Bytef *)start->bytes,
                     .avail_in = (uInt)start->size,
                     .next_out = (Bytef *)plain.bytes,
                     .avail_out = sizeof plain.bytes - 1};
  inflateInit2(&stream, 16 + MAX_WBITS); /* The 16 asks for gzip's wrapping. */
  inflate(&stream, Z_SYNC_FLUSH);
  inflateEnd(&stream);
  const char *bytes = stream.total_out ? plain.bytes : start->bytes;
  return *bytes == '{' && strstr(bytes, "\"traceEvents\"") && strstr(bytes, "\"gputime\"");
}

static ssize_t compress_bytes(void *file, const char *bytes, size_t size) {
  return (ssize_t)gzfwrite(bytes, 1, size, file);
}

static int finish_compressing(void *file) { return gzclose(file) == Z_OK ? 0 : EOF; }

FILE *create_trace_file(const char *path, const char *flag) {
  check_output(path, &(struct output_kind){"a trace of gputime's", flag, is_our_trace});
  FILE *file = create_file(path);
  if (!ends_with(path, ".gz")) return file;
  gzFile compressed = need(gzdopen(dup(fileno(file)), "w1")); /* 1 is the fastest level. */
  fclose(file);
  return need(
      fopencookie(compressed, "w",
                  (cookie_io_functions_t){.write = compress_bytes, .close = finish_compressing}));
}
