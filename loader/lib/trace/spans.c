#include "spans.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gputime/abi/span.h>
#include <gputime/detail/elapsed.h>

#include "lib/peek.h"

/* The limits of gputime_arch_sm() and gputime_arch_warp(). */
#define SMS 4096
#define WARPS 1024

#define MARK_SIZE (sizeof GPUTIME_NAME_MARK - 1)
#define TAG_PERIOD (1ULL << (64 - GPUTIME_START_BITS))
/* A linker may put a module's other data between its names. This is the size limit of an image. */
#define FARTHEST_NAME (2ULL << 30)

struct name {
  struct name *next;
  uint64_t nearest; /* From nearest_address(). */
  char text[LONGEST_NAME + 1];
};

struct reader {
  struct trace_sink sink;
  struct device *device;
  const gputime_page *page;
  gputime_trace_totals *totals;
  gputime_error *error;
  struct name *names;
  bool named_sms[SMS];
  uint8_t named_warps[SMS][WARPS / 8];
};

static bool fetch(const struct reader *reader, void *to, const void *from, size_t size) {
  struct device *device = reader->device;
  return device ? device->backend->read(device, to, from, size, reader->error)
                : memcpy(to, from, size) != NULL;
}

static void *zeroed(size_t size, gputime_error *error) {
  void *bytes = calloc(1, size);
  if (!bytes) fail(error, GPUTIME_FAILED, "out of memory");
  return bytes;
}

static bool is_marked(const struct reader *reader, uint64_t address) {
  struct device *device = reader->device;
  char mark[MARK_SIZE];
  return (device ? device->backend->peek(device, mark, (const void *)address, sizeof mark)
                 : peek_host(mark, (const void *)address, sizeof mark)) &&
         !memcmp(mark, GPUTIME_NAME_MARK, sizeof mark);
}

/* Tries the addresses that share a tag, outwards from the one nearest the anchor. */
static const char *find_text(const struct reader *reader, uint64_t nearest) {
  for (uint64_t away = 0; away <= FARTHEST_NAME; away += TAG_PERIOD) {
    if (is_marked(reader, nearest + away)) return (const char *)(nearest + away + MARK_SIZE);
    if (away && is_marked(reader, nearest - away))
      return (const char *)(nearest - away + MARK_SIZE);
  }
  fail(reader->error, GPUTIME_NOT_FOUND,
       "a span's name cannot be found; it must be in the module that opened its track, and that "
       "must still be loaded");
  return NULL;
}

static const char *name_near(struct reader *reader, uint64_t nearest) {
  struct name *name = reader->names;
  while (name && name->nearest != nearest) name = name->next;
  if (name) return name->text;
  const char *text = find_text(reader, nearest);
  if (!text || !(name = zeroed(sizeof *name, reader->error))) return NULL;
  name->next = reader->names;
  name->nearest = nearest;
  reader->names = name;
  /* A byte at a time, because a driver refuses to read past the end of a module's data. */
  for (size_t i = 0; i < LONGEST_NAME && (!i || name->text[i - 1]); i++)
    if (!fetch(reader, &name->text[i], text + i, 1)) return NULL;
  return name->text;
}

static struct trace_row row_of(struct reader *reader, uint32_t sm, uint32_t warp) {
  uint32_t group = (sm + 1) * 2 * WARPS;
  struct trace_row row = {group, group + 1 + warp};
  char name[16];
  snprintf(name, sizeof name, "SM %u", sm);
  if (!reader->named_sms[sm]) trace_name_group(reader->sink, row, name);
  snprintf(name, sizeof name, "warp %u", warp);
  if (!(reader->named_warps[sm][warp / 8] >> warp % 8 & 1)) trace_name_row(reader->sink, row, name);
  reader->named_sms[sm] = true;
  reader->named_warps[sm][warp / 8] |= 1 << warp % 8;
  return row;
}

/* The nearest to the anchor that has the record's tag. */
static uint64_t nearest_address(const gputime_track_head *head, const gputime_span_record *record) {
  uint64_t apart = (record->start >> GPUTIME_START_BITS) - head->tag_bias - head->anchor;
  return head->anchor + (uint64_t)((int64_t)(apart << GPUTIME_START_BITS) >> GPUTIME_START_BITS);
}

static bool read_track(struct reader *reader, const gputime_track_head *head) {
  const gputime_span_record *records = (const gputime_span_record *)(head + 1);
  const gputime_page *page = reader->page;
  gputime_trace_totals *totals = reader->totals;
  uint32_t count = 0;
  while (count < head->room && (records[count].start || records[count].stop_ticks)) count++;
  totals->dropped += gputime_saturating_sub(head->ended, count);
  totals->unclosed += count && count == head->room && !head->ended;
  if (!count) return true;

  struct trace_row row = row_of(reader, head->sm, head->warp);
  char arguments[32];
  snprintf(arguments, sizeof arguments, "\"block\":%lu", head->block);
  /* Last first: of two spans with the same times, a viewer takes the first for the outer one. */
  for (const gputime_span_record *record = records + count; record-- > records;) {
    uint64_t ticks = (record->stop_ticks - record->start) & GPUTIME_START_MASK;
    if (ticks > record->stop_ticks - head->open_ticks ||
        ticks + GPUTIME_START_MASK < record->stop_ticks - head->open_ticks) {
      totals->dropped++; /* Its start has too few bits to say when it was. */
      continue;
    }
    const char *name = name_near(reader, nearest_address(head, record));
    if (!name) return false;
    const uint64_t ends[] = {record->stop_ticks - ticks, record->stop_ticks};
    trace_event(reader->sink, row, "span", name, gputime_line_ns(&page->monotonic, ends[0]),
                gputime_line_ns(&page->monotonic, ends[1]), arguments);
    totals->spans++;
    for (int i = 0; i < 2; i++) {
      uint64_t error_ns = gputime_page_error_ns(page, ends[i]);
      if (error_ns > totals->error_ns) totals->error_ns = error_ns;
    }
  }
  return true;
}

static bool read_tracks(struct reader *reader, const gputime_span_record *cells, uint64_t count) {
  for (uint64_t at = 1; at + GPUTIME_HEAD_CELLS <= count;) {
    const gputime_track_head *head = (const gputime_track_head *)(cells + at);
    at += GPUTIME_HEAD_CELLS + (uint64_t)head->cells;
    if (!head->anchor || at > count || head->room > head->cells || head->sm >= SMS ||
        head->warp >= WARPS)
      return fail(reader->error, GPUTIME_INVALID,
                  "the span buffer is damaged; zero it first, give its size alike everywhere, and "
                  "look for a stray store");
    if (!read_track(reader, head)) return false;
  }
  return true;
}

static bool read_buffer(struct reader *reader, struct span_buffer *buffer) {
  gputime_spans_header header;
  if (!fetch(reader, &header, buffer->at, sizeof header)) return false;
  if (!header.asked_cells) return true;
  reader->totals->dropped += header.homeless;

  uint64_t count = buffer->size / GPUTIME_CELL_SIZE;
  if (header.asked_cells < count) count = 1 + header.asked_cells;
  buffer->used = count * GPUTIME_CELL_SIZE;
  gputime_span_record *cells = zeroed(buffer->used, reader->error);
  bool ok =
      cells && fetch(reader, cells, buffer->at, buffer->used) && read_tracks(reader, cells, count);
  free(cells);
  return ok;
}

bool trace_spans(struct trace_sink sink, struct span_buffer *buffer, const gputime_page *page,
                 gputime_trace_totals *totals, gputime_error *error) {
  struct reader *reader = zeroed(sizeof *reader, error);
  if (!reader) return false;
  reader->sink = sink, reader->device = buffer->device, reader->page = page;
  reader->totals = totals, reader->error = error;
  bool ok = read_buffer(reader, buffer);
  for (struct name *name; (name = reader->names); free(name)) reader->names = name->next;
  free(reader);
  return ok;
}

bool empty_spans(const struct span_buffer *buffer, gputime_error *error) {
  struct device *device = buffer->device;
  if (!device || !buffer->used) return memset(buffer->at, 0, buffer->used), true;
  void *zeros = zeroed(buffer->used, error);
  bool ok = zeros && device->backend->write(device, buffer->at, zeros, buffer->used, error);
  free(zeros);
  return ok;
}
