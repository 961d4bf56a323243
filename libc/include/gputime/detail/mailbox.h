/* Sending a letter, which is a message to the host: see <gputime/abi/launch.h>. Open it, add its
 * words, and send it. Do all that inside GPUTIME_EACH_LANE, as it takes a lock. */
#ifndef GPUTIME_MAILBOX_H
#define GPUTIME_MAILBOX_H

#include <gputime/thread.h>

GPUTIME_SUPPLIED(__gputime_mailbox_v2);

/* One for each slot. They are in device memory, as not every bus carries atomics. */
GPUTIME_GLOBAL uint32_t __gputime_mailbox_locks[GPUTIME_SLOTS] = {0};

/* A letter that is being written. */
typedef struct gputime_letter {
  gputime_slot *slot;
  uint32_t *lock; /* The slot's lock, or null if the launch has only one thread. */
  uint32_t words; /* How many the slot holds so far. */
} gputime_letter;

/* Hands the slot to the host, waits for it to come back, and returns the host's answer. */
GPUTIME_OUTLINE int32_t gputime_slot_post(gputime_slot *slot, uint32_t state) {
  gputime_arch_release(&slot->state, state);
  uint64_t answer;
  while ((uint32_t)(answer = gputime_arch_acquire(&slot->state))) gputime_arch_nap(0);
  return (int32_t)(answer >> 32);
}

/* Adds a word. If the slot is full, it first sends that as a part. */
GPUTIME_INLINE void gputime_letter_word(gputime_letter *letter, uint64_t word) {
  if (letter->words == GPUTIME_SLOT_WORDS) {
    gputime_slot_post(letter->slot, letter->words | GPUTIME_MORE);
    letter->words = 0;
  }
  letter->slot->words[letter->words++] = word;
}

/* Adds `size` bytes as a text. */
GPUTIME_OUTLINE void gputime_letter_bytes(gputime_letter *letter, const char *bytes,
                                          uint64_t size) {
  gputime_letter_word(letter, size);
  uint64_t word = 0;
  for (uint64_t i = 0; i < size; i++) {
    word |= (uint64_t)(unsigned char)bytes[i] << i % 8 * 8;
    if (i % 8 < 7) continue;
    gputime_letter_word(letter, word);
    word = 0;
  }
  gputime_letter_word(letter, word);
}

/* Adds a string, or its first `limit` bytes. */
GPUTIME_OUTLINE void gputime_letter_text(gputime_letter *letter, const char *text, uint64_t limit) {
  uint64_t size = 0;
  while (size < limit && text[size]) size++;
  gputime_letter_bytes(letter, text, size);
}

/* Starts another letter in a slot that is already held. */
GPUTIME_INLINE void gputime_letter_start(gputime_letter *letter, enum gputime_subject subject) {
  letter->slot->words[0] = subject;
  letter->slot->words[1] = gputime_thread_index();
  letter->words = 2;
}

/* Waits for a free slot, takes its lock, and returns its index. */
GPUTIME_OUTLINE uint32_t gputime_slot_take(void) {
  uint32_t index = (uint32_t)(gputime_thread_index() / 32 % GPUTIME_SLOTS);
  for (uint32_t wait_ns = 256; gputime_arch_exchange(&__gputime_mailbox_locks[index], 1);) {
    gputime_arch_nap(wait_ns);
    /* Or a full grid's polling would slow the slots' holders. */
    if (wait_ns < 1 << 17) wait_ns *= 2;
    index = (index + 1) % GPUTIME_SLOTS;
  }
  return index;
}

/* Takes a slot, and starts a letter in it. */
GPUTIME_INLINE gputime_letter gputime_letter_open(enum gputime_subject subject) {
  gputime_letter letter = {(gputime_slot *)__gputime_mailbox_v2, 0, 0};
  if (gputime_thread_count() > 1) {
    uint32_t index = gputime_slot_take();
    letter.slot += index;
    letter.lock = &__gputime_mailbox_locks[index];
  }
  gputime_letter_start(&letter, subject);
  return letter;
}

/* Sends the letter and returns the answer. The slot is still held. */
GPUTIME_INLINE int32_t gputime_letter_ask(const gputime_letter *letter) {
  return gputime_slot_post(letter->slot, letter->words);
}

/* Gives the slot back. */
GPUTIME_INLINE void gputime_letter_close(const gputime_letter *letter) {
  if (letter->lock) gputime_arch_exchange(letter->lock, 0);
}

/* Sends the letter, gives the slot back, and returns the answer. */
GPUTIME_INLINE int32_t gputime_letter_send(const gputime_letter *letter) {
  int32_t answer = gputime_letter_ask(letter);
  gputime_letter_close(letter);
  return answer;
}

#endif
