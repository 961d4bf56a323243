/* Collects letters from the mailbox's slots, and does what each asks. */
#include "mailbox.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/lanes.h"
#include "events.h"
#include "lib/now.h"
#include "printf.h"
#include "scanf.h"
#include "zone/zone.h"

static void send_output(uint64_t stream, uint64_t thread, const char *text, size_t size) {
  event_send((struct event){.kind = EVENT_OUTPUT, .stream = (int)stream, .thread = thread}, text,
             size);
}

static void warn_once(const char *function, const char *conversion) {
  static bool warned;
  if (warned) return;
  warned = true;
  event_say((struct event){.kind = EVENT_NOTE}, "%s stopped at \"%.*s\", which it does not support",
            function, (int)strcspn(conversion, " \n"), conversion);
}

static int32_t answer_print(struct desk *desk, struct letter *letter, uint64_t thread) {
  uint64_t stream = letter_word(letter);
  rewind(desk->out);
  const char *unsupported = print_formatted(desk->out, letter);
  fflush(desk->out);
  if (stream != GPUTIME_STRING) send_output(stream, thread, desk->printed, desk->printed_size);
  if (unsupported) warn_once("printf", unsupported);
  return unsupported || desk->printed_size > INT32_MAX ? -1 : (int32_t)desk->printed_size;
}

static int32_t answer_scan(FILE *out, struct letter *letter) {
  int result;
  const char *unsupported = scan_formatted(out, letter, &result);
  if (unsupported) warn_once("scanf", unsupported);
  return result;
}

static int32_t answer_parse_real(FILE *out, struct letter *letter) {
  bool as_float = letter_word(letter);
  const char *text = letter_text(letter, NULL);
  char *end;
  errno = 0;
  double value = as_float ? strtof(text, &end) : strtod(text, &end);
  gputime_parsed_real parsed = {value, (uint32_t)(end - text), errno == ERANGE};
  return (int32_t)fwrite(&parsed, 1, sizeof parsed, out);
}

static int32_t answer_load_zone(FILE *out, struct letter *letter) {
  char *warning;
  struct gputime_zone *zone =
      zone_load(letter_word(letter) ? letter_text(letter, NULL) : NULL, &warning);
  if (warning) event_say((struct event){.kind = EVENT_NOTE}, "%s", warning);
  size_t size = fwrite(zone, 1, zone_size(zone), out);
  free(warning);
  free(zone);
  return (int32_t)size;
}

/* For a request whose reply is more than a number. What `work` writes stays on the desk, and the
 * device collects it with GPUTIME_FETCH letters. */
static int32_t answer_with_bytes(struct desk *desk, struct letter *letter,
                                 int32_t (*work)(FILE *, struct letter *)) {
  rewind(desk->out);
  int32_t result = work(desk->out, letter);
  fflush(desk->out);
  return result;
}

/* Sends the letter to the supervisor undecoded, and notes whether it is a skip, a failure or a
 * fatal one. */
static void pass_on_failure(struct mailbox *mailbox, struct letter letter) {
  event_send((struct event){.kind = EVENT_FAILURE}, letter.at,
             (size_t)(letter.end - letter.at) * sizeof *letter.at);
  uint64_t what = letter_word(&letter);
  if (what % GPUTIME_FATAL == GPUTIME_CHECK_SKIP) return;
  mailbox->failed = true;
  if (what & GPUTIME_FATAL && !mailbox->fatal_ns) mailbox->fatal_ns = now_ns();
}

/* Does what a whole letter asks, and returns the reply. `index` is that of its slot and desk. */
static int32_t answer(struct mailbox *mailbox, const words *all, int index) {
  struct desk *desk = &mailbox->desks[index];
  gputime_slot *slot = &mailbox->slots[index];
  struct letter letter = {all->at, all->at + all->count};
  uint64_t subject = letter_word(&letter), thread = letter_word(&letter);
  if (!memcmp(&mailbox->shape, &ONE_THREAD, sizeof ONE_THREAD)) thread = ONLY_THREAD;

  switch (subject) {
  case GPUTIME_WRITE: {
    size_t size;
    uint64_t stream = letter_word(&letter);
    char *text = (char *)letter_text(&letter, &size);
    if (letter_word(&letter)) text[size++] = '\n'; /* It overwrites the text's zero. */
    send_output(stream, thread, text, size);
    return 0;
  }
  case GPUTIME_PRINT: return answer_print(desk, &letter, thread);
  case GPUTIME_PRINT_PART:
    return join_print(thread, &letter) ? answer_print(desk, &letter, thread) : 0;
  case GPUTIME_SCAN: return answer_with_bytes(desk, &letter, answer_scan);
  case GPUTIME_PARSE_REAL: return answer_with_bytes(desk, &letter, answer_parse_real);
  case GPUTIME_LOAD_ZONE: return answer_with_bytes(desk, &letter, answer_load_zone);
  case GPUTIME_FETCH: {
    uint64_t offset = letter_word(&letter),
             left = gputime_saturating_sub(desk->printed_size, offset);
    if (left)
      memcpy(slot->words, desk->printed + offset,
             left < sizeof slot->words ? left : sizeof slot->words);
    return 0;
  }
  case GPUTIME_FLUSH: {
    uint64_t asked = letter_word(&letter);
    for (unsigned stream = GPUTIME_STDOUT; stream <= GPUTIME_STDERR; stream++)
      if (!asked || asked == stream)
        event_send((struct event){.kind = EVENT_FLUSH, .stream = (int)stream, .thread = thread}, "",
                   0);
    return 0;
  }
  case GPUTIME_EXIT:
  case GPUTIME_ABORT:
    mailbox->exiting = true;
    mailbox->aborted |= subject == GPUTIME_ABORT;
    mailbox->exit_status |= (int)letter_word(&letter);
    mailbox->handlers_done |= letter_word(&letter) != 0;
    return 0;
  case GPUTIME_FAILURE: pass_on_failure(mailbox, letter); return 0;
  case GPUTIME_RESULT: {
    uint64_t words[sizeof(gputime_test_record) / 8];
    gputime_test_record record;
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = letter_word(&letter);
    return mailbox->on_result &&
           mailbox->on_result(mailbox->context, memcpy(&record, words, sizeof record));
  }
  default: return 0;
  }
}

int32_t mailbox_answer(struct mailbox *mailbox, const words *letter) {
  return answer(mailbox, letter, MAILBOX_SLOTS);
}

static bool serve_llvm(struct mailbox *mailbox) {
  const struct port *port = mailbox->llvm.port;
  if (!port || !port_is_ours(port)) return false;
  pthread_mutex_lock(&mailbox->lock);
  llvm_answer(&mailbox->llvm, mailbox);
  pthread_mutex_unlock(&mailbox->lock);
  events_flush();
  mailbox->active_ns = now_ns();
  return true;
}

static uint32_t state_of(const gputime_slot *slot) {
  return (uint32_t)__atomic_load_n(&slot->state, __ATOMIC_ACQUIRE);
}

/* Takes the part of a letter that is in the slot, if any, and hands the slot back. The lock must be
 * held. */
static void serve_slot(struct mailbox *mailbox, int index) {
  gputime_slot *slot = &mailbox->slots[index];
  struct desk *desk = &mailbox->desks[index];
  uint32_t state = state_of(slot), reply = 0;
  if (!state) return;
  size_t count = state & ~GPUTIME_MORE;
  if (count > GPUTIME_SLOT_WORDS) count = GPUTIME_SLOT_WORDS;
  APPEND(desk->words, slot->words, count);
  if (!(state & GPUTIME_MORE)) {
    reply = (uint32_t)answer(mailbox, &desk->words, index);
    desk->words.count = 0;
    /* Flush before the thread goes on: on the CPU target, it may crash this process next. */
    events_flush();
  }
  mailbox->active_ns = now_ns();
  __atomic_store_n(&slot->state, (uint64_t)reply << 32, __ATOMIC_RELEASE);
}

/* Returns whether any slot held a letter. */
static bool serve_slots(struct mailbox *mailbox) {
  bool found = false;
  for (int i = 0; i < MAILBOX_SLOTS; i++) {
    if (!state_of(&mailbox->slots[i])) continue;
    found = true;
    pthread_mutex_lock(&mailbox->lock);
    serve_slot(mailbox, i);
    pthread_mutex_unlock(&mailbox->lock);
  }
  return found;
}

static bool serve_from_lane(void *argument) {
  struct mailbox *mailbox = argument;
  if (!serve_slots(mailbox)) return false;
  mailbox->self_served = true;
  return true;
}

/* The mailbox's own thread. While the CPU target's threads serve themselves it looks only now and
 * then, in case one has too little stack left to do so. */
static void *serve(void *argument) {
  struct mailbox *mailbox = argument;
  while (!mailbox->closing) {
    bool called = serve_llvm(mailbox);
    if (serve_slots(mailbox) || called) {
      mailbox->self_served = false;
    } else if (mailbox->self_served) {
      sleep_ns(MS);
    } else {
      sched_yield();
      back_off(gputime_saturating_sub(now_ns(), mailbox->active_ns));
    }
  }
  return NULL;
}

bool mailbox_open(struct mailbox *mailbox, struct device *device, gputime_error *error) {
  *mailbox = (struct mailbox){
      .lock = PTHREAD_MUTEX_INITIALIZER, .active_ns = now_ns(), .shape = ONE_THREAD};
  size_t size = MAILBOX_SLOTS * sizeof(gputime_slot) + (GPUTIME_STATUS_BITS + 1) * sizeof(uint64_t);
  if (!(mailbox->slots = device->backend->allocate(device, size, true, error))) return false;
  mailbox->returned = (uint64_t *)(mailbox->slots + MAILBOX_SLOTS);
  mailbox->overflowed = mailbox->returned + GPUTIME_STATUS_BITS;
  for (struct desk *desk = mailbox->desks; desk < mailbox->desks + COUNT_OF(mailbox->desks); desk++)
    desk->out = need(open_memstream(&desk->printed, &desk->printed_size));
  if (device->backend == &cpu_backend) lanes_answer_letters(serve_from_lane, mailbox);
  int code = pthread_create(&mailbox->thread, NULL, serve, mailbox);
  return !code || fail(error, GPUTIME_FAILED, "cannot start a thread: %s", strerror(code));
}

void mailbox_close(struct mailbox *mailbox, struct device *device) {
  mailbox->closing = true;
  pthread_join(mailbox->thread, NULL);
  for (struct desk *desk = mailbox->desks; desk < mailbox->desks + COUNT_OF(mailbox->desks);
       desk++) {
    fclose(desk->out);
    free(desk->printed);
    free(desk->words.at);
  }
  if (mailbox->llvm.port) device->backend->free(device, mailbox->llvm.port, true);
  free(mailbox->llvm.taken);
  device->backend->free(device, mailbox->slots, true);
}
