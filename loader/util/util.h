/* Messages, strings and lists for the command. Unlike the library's code, these exit when they
 * cannot go on, as when memory runs out. */
#ifndef GPUTIME_UTIL_H
#define GPUTIME_UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/escape.h"

/* The last three are what timeout(1) and a shell give for the same causes. */
enum exit_status {
  EXIT_TESTS_FAILED = 1,
  EXIT_TIMED_OUT = 124,
  EXIT_CANNOT_GO_ON = 125,
  EXIT_ABORTED = 134,
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Prints "gputime: " and one line on stderr. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

/* The same, and exits with EXIT_CANNOT_GO_ON. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Has `hook` called once, with the cause, if this process ends through die() or a signal that it
 * caught. */
typedef void end_hook(const char *cause);
void before_untimely_end(end_hook *hook);

/* Calls those hooks, the latest first. */
void prepare_untimely_end(const char *cause);

/* Returns its argument, or dies of lack of memory if that is NULL. */
__attribute__((returns_nonnull)) void *need(void *allocation);

/* Formats a new string, which the caller frees. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text(const char *format, ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) char *vtext(const char *format,
                                                                   va_list arguments);

/* WORD() formats a string that lasts until the process ends, and needs no freeing. keep() makes
 * such a string of one from malloc, and returns it. */
#define WORD(...) keep(text(__VA_ARGS__))
const char *keep(const char *string);

/* A new string: what escape() makes of the bytes. */
char *escaped_copy(const char *bytes, size_t size, enum escaping escaping);

/* If `string` starts with `prefix`, returns the rest of it. Otherwise NULL. */
const char *after(const char *string, const char *prefix);

/* Whether `string` ends in `suffix`, or equals it. */
bool ends_with(const char *string, const char *suffix);

/* Whether `word` equals one of the strings. The function takes an array that ends in NULL. */
#define IS_ONE_OF(word, ...) is_one_of(word, (const char *[]){__VA_ARGS__, NULL})
bool is_one_of(const char *word, const char *const *words);

/* An environment variable, or NULL if it is unset or empty. */
const char *variable(const char *name);

/* Whether the file descriptor leads to a terminal that takes escape codes. */
bool is_terminal(int fd);

/* A hash that is the same in every process and every run. Each seed gives an unrelated one. */
uint64_t hash_of(const char *bytes, size_t size, uint64_t seed);

/* A growing array. All zeros is an empty one; free `at` when it is done with. Setting `count` to 0
 * empties it and keeps its memory. */
#define LIST(type)                                                 \
  struct {                                                         \
    type *at;                                                      \
    size_t count;                                                  \
    size_t room; /* How many items fit before `at` has to move. */ \
  }

/* Returns `items`, moved if need be so that `count` of them fit, and updates `room`. */
static inline void *list_reserve(void *items, size_t *room, size_t count, size_t item_size) {
  if (items && count <= *room) return items;
  return need(reallocarray(items, *room = 2 * count + 1, item_size));
}
#define ITEM_SIZE(list) sizeof(__typeof__(*(list).at))
#define RESERVE(list, more)                                                         \
  ((list).at = (__typeof__((list).at))list_reserve((void *)(list).at, &(list).room, \
                                                   (list).count + (more), ITEM_SIZE(list)))

/* Adds one item, or `n` from an array, to the end. The items may move. `list` and `n` are evaluated
 * several times. */
#define PUSH(list, ...) \
  (RESERVE(list, 1), (list).at[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define APPEND(list, items, n)                                                       \
  (RESERVE(list, n), memcpy((list).at + (list).count, items, (n) * ITEM_SIZE(list)), \
   (void)((list).count += (n)))

/* A loop in which `item` points to each item in turn. */
#define EACH(item, list) \
  for (__auto_type item = (list).at; item && item < (list).at + (list).count; item++)

typedef LIST(const char *) strings;

/* ADD() appends its strings to a list, add_words() those of an array that ends in NULL, and
 * add_list() those of another list. None copies the text. */
#define ADD(list, ...) add_words(&(list), (const char *[]){__VA_ARGS__, NULL})
void add_words(strings *list, const char *const *words);
void add_list(strings *list, const strings *more);

#endif
