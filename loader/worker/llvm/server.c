/* Answers the calls of LLVM's libc. Those for output and exit are translated into our own letters,
 * which the mailbox answers. */
#include "server.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/format.h>

#include "worker/events.h"
#include "worker/mailbox.h"

/* An opcode is 'c' in the top byte, and one of these. */
enum call {
  NOTHING = 0,
  EXIT = 1,
  WRITE_STDOUT = 2,
  WRITE_STDERR = 3,
  WRITE_LINE = 5,
  MALLOC = 10,
  FREE = 11,
  ABORT = 13,
  FLUSH = 19,
  PRINT_STDOUT = 21,
  PRINT_STDERR = 22,
  PRINT_STDOUT_PACKED = 24,
  PRINT_STDERR_PACKED = 25,
  /* LLVM's tests of a loader make these. */
  TEST_INCREMENT = 0x8000,
  TEST_TURNS = 0x8001,
  TEST_ECHO = 0x8002,
};

/* The names of the calls that we do not serve, by number. */
static const char *const REFUSED[] = {[4] = "fwrite to a file",
                                      [6] = "fread",
                                      [7] = "fgets",
                                      [8] = "fopen",
                                      [9] = "fclose",
                                      [12] = "rpc_host_call",
                                      [14] = "feof",
                                      [15] = "ferror",
                                      [16] = "clearerr",
                                      [17] = "fseek",
                                      [18] = "ftell",
                                      [20] = "ungetc",
                                      [23] = "fprintf to a file",
                                      [26] = "fprintf to a file",
                                      [27] = "remove",
                                      [28] = "rename",
                                      [29] = "system"};

static void push_text(words *letter, struct bytes text) {
  PUSH(*letter, text.size);
  APPEND(*letter, text.at, text.size / 8 + 1);
}

/* Starts a letter. LLVM does not say which thread is calling, so the lane's number stands in for it
 * when output is joined into lines. */
static words begin(enum gputime_subject subject, int lane, uint64_t first) {
  words letter = {0};
  PUSH(letter, subject);
  PUSH(letter, (uint64_t)lane);
  PUSH(letter, first);
  return letter;
}

/* Adds the last word, has the letter answered, and frees it. */
static int32_t post(struct mailbox *mailbox, words letter, uint64_t last) {
  PUSH(letter, last);
  int32_t answer = mailbox_answer(mailbox, &letter);
  free(letter.at);
  return answer;
}

static void write_text(struct port *port, struct mailbox *mailbox, int stream, bool newline) {
  struct bytes texts[PORT_LANES];
  port_receive_bytes(port, texts);
  EACH_LANE(lane, port) {
    words letter = begin(GPUTIME_WRITE, lane, stream);
    push_text(&letter, texts[lane]);
    post(mailbox, letter, newline);
    port->packets[lane][0] = texts[lane].size + newline;
    free(texts[lane].at);
  }
  port_send(port);
}

/* One lane's printf, part of the way through its format. */
struct print {
  const char *format;
  struct bytes list; /* The bytes of its va_list. */
  size_t offset;     /* Of the next argument. */
  bool is_packed;    /* No argument is padded, as on AMD GPUs. */
  words letter;
};

static uint64_t take_argument(struct print *print, size_t size) {
  uint64_t value = 0;
  if (!print->is_packed) print->offset += print->offset % size;
  if (print->offset + size <= print->list.size)
    memcpy(&value, print->list.at + print->offset, size);
  print->offset += size;
  return value;
}

/* Adds arguments to the letter up to the next string, and returns its address, or 0 at the end. */
static uint64_t advance(struct print *print) {
  while (*(print->format = strchrnul(print->format, '%'))) {
    gputime_conversion conversion = gputime_conversion_at(print->format);
    enum gputime_argument type = conversion.argument;
    if (type == GPUTIME_ARGUMENT_UNSUPPORTED) break;
    print->format = conversion.end;
    for (int stars = conversion.star_width + conversion.star_precision; stars--;)
      PUSH(print->letter, take_argument(print, sizeof(int)));
    if (type == GPUTIME_ARGUMENT_NONE) continue;
    /* LLVM sends no errno, so %m prints an unknown error. */
    uint64_t value = type == GPUTIME_ARGUMENT_ERRNO
                         ? GPUTIME_UNKNOWN
                         : take_argument(print, type == GPUTIME_ARGUMENT_INT ? 4 : 8);
    PUSH(print->letter, value);
    if (type == GPUTIME_ARGUMENT_STRING && value) return value;
  }
  return 0;
}

/* Asks each lane for its next string. Returns false if none has one. */
static bool fetch_strings(struct port *port, struct print *prints) {
  uint64_t asked = 0;
  EACH_LANE(lane, port)
  asked |= (uint64_t)((port->packets[lane][1] = advance(&prints[lane])) != 0) << lane;
  if (!asked) return false;
  port_send(port);
  struct bytes strings[PORT_LANES];
  port_receive_bytes(port, strings);
  EACH_LANE(lane, port) {
    if (asked >> lane & 1) push_text(&prints[lane].letter, strings[lane]);
    free(strings[lane].at);
  }
  return true;
}

/* LLVM's device code does not parse a format. It sends it, and we tell it how many bytes of
 * arguments to send and which strings. */
static void print_text(struct port *port, struct mailbox *mailbox, int stream, bool is_packed) {
  struct bytes formats[PORT_LANES], lists[PORT_LANES];
  struct print prints[PORT_LANES];
  port_receive_bytes(port, formats);
  EACH_LANE(lane, port) {
    struct print dry_run = {formats[lane].at, .is_packed = is_packed};
    advance(&dry_run);
    free(dry_run.letter.at);
    port->packets[lane][0] = dry_run.offset;
  }
  port_send(port);
  port_receive_bytes(port, lists);
  EACH_LANE(lane, port) {
    prints[lane] = (struct print){formats[lane].at, lists[lane], 0, is_packed,
                                  begin(GPUTIME_PRINT, lane, stream)};
    push_text(&prints[lane].letter, formats[lane]);
  }
  while (fetch_strings(port, prints)) continue;
  EACH_LANE(lane, port) {
    port->packets[lane][0] = (uint64_t)post(mailbox, prints[lane].letter, 0);
    free(formats[lane].at);
    free(lists[lane].at);
  }
  port_send(port);
}

/* The two low bits of a stream's address name it: 2 for stdout and 3 for stderr. */
static void flush(struct port *port, struct mailbox *mailbox) {
  port_receive(port);
  EACH_LANE(lane, port) {
    uint64_t tag = port->packets[lane][0] % 4;
    post(mailbox, begin(GPUTIME_FLUSH, lane, tag < 2 ? 0 : tag - 2 + GPUTIME_STDOUT), 0);
    port->packets[lane][0] = 0;
  }
}

/* exit() and abort(). The device sends its status only after an empty exchange. So its kernel
 * cannot end before we hold the mailbox's lock, and the end is not taken for a normal return. */
static void leave(struct port *port, struct mailbox *mailbox, enum gputime_subject subject) {
  port_receive(port);
  port_receive(port);
  EACH_LANE(lane, port) post(mailbox, begin(subject, lane, (uint32_t)port->packets[lane][0]), true);
}

/* Takes the first run of free slabs that is long enough, and returns its address, or 0 if there is
 * none. */
static uint64_t take_slabs(struct llvm_server *server, uint64_t size) {
  uint64_t count = size / LLVM_SLAB + (size % LLVM_SLAB || !size);
  for (uint64_t start = 0, at = 0; at < server->slabs;) {
    if (server->taken[at]) {
      start = at += server->taken[at];
    } else if (++at - start == count) {
      server->taken[start] = (uint32_t)count;
      return server->heap + start * LLVM_SLAB;
    }
  }
  return 0;
}

static void free_slabs(struct llvm_server *server, uint64_t address) {
  uint64_t slab = (address - server->heap) / LLVM_SLAB;
  if (slab < server->slabs) server->taken[slab] = 0;
}

/* A count goes to and fro, and each sender adds one. In the strings, r is a turn to receive and s
 * one to send. The first packet says which side has the last turn. */
static void test_turns(struct port *port) {
  port_receive(port);
  uint64_t *count = port->packets[__builtin_ctzll(port->lanes)], last = 0;
  for (const char *turn = *count ? "rsrsrrssr" : "rsrsrrsss"; *turn; turn++) {
    if (*turn == 'r') {
      port_receive(port);
      last = *count;
    } else {
      port_wait(port);
      *count = ++last;
      port_send(port);
    }
  }
}

static void test_echo(struct port *port) {
  struct bytes runs[PORT_LANES] = {0};
  port_receive_bytes(port, runs);
  port_send_bytes(port, runs);
  for (int lane = 0; lane < PORT_LANES; lane++) free(runs[lane].at);
}

static _Noreturn void refuse(uint32_t opcode, uint32_t call) {
  const char *name = call < COUNT_OF(REFUSED) ? REFUSED[call] : NULL;
  worker_end(
      EVENT_ERROR, 0,
      text("the image asks the host for %s; gputime serves LLVM libc's output, printf, exit, "
           "abort and heap, and llvm-gpu-loader serves the rest",
           name ? name : text("opcode %#x", opcode)));
}

void llvm_answer(struct llvm_server *server, struct mailbox *mailbox) {
  struct port *port = server->port;
  uint32_t call = port->opcode ^ 'c' << 24;
  switch (call) {
  case WRITE_STDOUT:
  case WRITE_LINE: write_text(port, mailbox, GPUTIME_STDOUT, call == WRITE_LINE); break;
  case WRITE_STDERR: write_text(port, mailbox, GPUTIME_STDERR, false); break;
  case PRINT_STDOUT:
  case PRINT_STDOUT_PACKED: print_text(port, mailbox, GPUTIME_STDOUT, call != PRINT_STDOUT); break;
  case PRINT_STDERR:
  case PRINT_STDERR_PACKED: print_text(port, mailbox, GPUTIME_STDERR, call != PRINT_STDERR); break;
  case FLUSH: flush(port, mailbox); break;
  case EXIT: leave(port, mailbox, GPUTIME_EXIT); break;
  case ABORT: leave(port, mailbox, GPUTIME_ABORT); break;
  case TEST_TURNS: test_turns(port); break;
  case TEST_ECHO: test_echo(port); break;
  case NOTHING:
  case MALLOC:
  case FREE:
  case TEST_INCREMENT:
    port_receive(port);
    EACH_LANE(lane, port) {
      uint64_t *word = port->packets[lane];
      if (call == MALLOC) *word = take_slabs(server, *word);
      if (call == FREE) free_slabs(server, *word);
      if (call == TEST_INCREMENT) ++*word;
    }
    break;
  default: refuse(port->opcode, call);
  }
  port_close(port);
}
