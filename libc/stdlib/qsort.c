/* qsort() and bsearch(). The sort is a heapsort, which needs no memory and no recursion, and has no
 * slow inputs. */
#include <stdint.h>
#include <stdlib.h>

typedef int comparison(const void *, const void *);

struct array {
  char *items;
  size_t size; /* Of one item. */
  comparison *compare;
};

static char *item(struct array array, size_t index) { return array.items + index * array.size; }

static bool is_less(struct array array, size_t a, size_t b) {
  return array.compare(item(array, a), item(array, b)) < 0;
}

#define SWAP_AS(type, a, b, size)                      \
  for (size_t i = 0; i < (size) / sizeof(type); i++) { \
    type kept = ((type *)(a))[i];                      \
    ((type *)(a))[i] = ((type *)(b))[i];               \
    ((type *)(b))[i] = kept;                           \
  }

static void swap(struct array array, size_t a, size_t b) {
  typedef uint32_t word __attribute__((may_alias));
  if (((uintptr_t)array.items | array.size) % sizeof(word)) {
    SWAP_AS(char, item(array, a), item(array, b), array.size)
  } else {
    SWAP_AS(word, item(array, a), item(array, b), array.size)
  }
}

/* Moves an item down a heap of `count` to its place. That is nearly always close to a leaf, so
 * going all the way down and then back up halves the comparisons. */
static void sift(struct array array, size_t root, size_t count) {
  size_t at = root;
  for (size_t child; (child = 2 * at + 1) < count;)
    at = child + (child + 1 < count && is_less(array, child, child + 1));
  while (at != root && !is_less(array, root, at)) at = (at - 1) / 2;
  for (; at != root; at = (at - 1) / 2) swap(array, root, at);
}

void qsort(void *items, size_t count, size_t size, comparison *compare) {
  struct array array = {items, size, compare};
  for (size_t root = count / 2; root--;) sift(array, root, count);
  while (count-- > 1) {
    swap(array, 0, count);
    sift(array, 0, count);
  }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, comparison *compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    char *found = (char *)items + middle * size;
    int order = compare(key, found);
    if (!order) return found;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return nullptr;
}
