/* Reading the bytes that the host has made in answer to a letter, such as the output of sprintf().
 * They are fetched one slot at a time, with GPUTIME_FETCH. */
#ifndef GPUTIME_STDIO_REPLY_H
#define GPUTIME_STDIO_REPLY_H

#include <gputime/detail/mailbox.h>

struct reply {
  gputime_letter *letter; /* It has been answered, and is still open. */
  uint64_t offset, word;  /* How far we have read, and what is left of the word there. */
};

/* Copies the next `size` bytes. */
static inline void reply_read(struct reply *reply, void *to, size_t size) {
  gputime_letter *letter = reply->letter;
  for (size_t i = 0; i < size; i++, reply->offset++, reply->word >>= 8) {
    if (reply->offset % sizeof letter->slot->words == 0) {
      gputime_letter_start(letter, GPUTIME_FETCH);
      gputime_letter_word(letter, reply->offset);
      gputime_letter_ask(letter);
    }
    if (reply->offset % 8 == 0)
      reply->word = letter->slot->words[reply->offset / 8 % GPUTIME_SLOT_WORDS];
    ((char *)to)[i] = (char)reply->word;
  }
}

#endif
