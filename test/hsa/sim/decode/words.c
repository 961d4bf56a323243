/* Taking an instruction's text apart. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse.h"

/* A space or a comma ends a word, except within brackets. */
static char *end_of_word(char *at) {
  for (int depth = 0; *at && (depth || !strchr(" ,", *at)); at++)
    depth += !!strchr("([", *at) - !!strchr(")]", *at);
  return at;
}

struct words split(char *text) {
  struct words words = {.name = text + strspn(text, " \t")};
  bool is_operand = true;
  for (char *at = words.name; *at; at += strspn(at, " ")) {
    char *word = at;
    at = end_of_word(at);
    bool comma = *at == ',';
    if (*at) *at++ = 0;
    if (word == words.name) continue;
    if (is_operand && words.operand_count < COUNT_OF(words.operands))
      words.operands[words.operand_count++] = word;
    else if (words.modifier_count < COUNT_OF(words.modifiers))
      words.modifiers[words.modifier_count++] = word;
    is_operand = comma;
  }
  return words;
}

char *take_modifier(struct words *words, const char *prefix) {
  for (unsigned i = 0; i < words->modifier_count; i++) {
    char *rest = words->modifiers[i];
    if (!skip(&rest, prefix)) continue;
    words->modifiers[i] = words->modifiers[--words->modifier_count];
    return rest;
  }
  return NULL;
}

bool take_type(char *name, struct type *type) {
  char *last = strrchr(name, '_');
  if (!last || !strchr("buif", last[1]) || !isdigit(last[2])) return false;
  *type = (struct type){last[1], number(last + 2)};
  *last = 0;
  return true;
}

bool skip(char **text, const char *prefix) {
  if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
  *text += strlen(prefix);
  return true;
}

bool cut(char *text, const char *part) {
  char *at = strstr(text, part);
  if (at) memmove(at, at + strlen(part), strlen(at + strlen(part)) + 1);
  return at;
}

bool among(const char *word, const char *list) {
  char padded[64];
  snprintf(padded, sizeof padded, " %s ", word);
  return strstr(list, padded);
}

int number(const char *text) { return text ? (int)strtol(text, NULL, 0) : 0; }
