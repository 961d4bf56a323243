/* Escaping and the parsers of response files and failure letters, on seeded random bytes. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#include "cc/arguments.h"
#include "lib/failure.h"

#define LONGEST 40

/* Mostly the bytes that matter to some grammar, and never a zero. */
static size_t random_text(char *text) {
  static const char LIKELY[] =
      " \t\r\n\"'\\@a?\x01\x7f\xc3\xa9\xe2\x82\xac\xed\xa0\xef\xbf\xbe\xf0\x9f";
  size_t size = random_bits() % LONGEST;
  for (size_t i = 0; i < size; i++)
    text[i] = (char)(random_bits() % 4 ? LIKELY[random_bits() % (sizeof LIKELY - 1)]
                                       : (int)(random_bits() % 255 + 1));
  text[size] = 0;
  return size;
}

CASE(each_dialect_escapes_what_it_must) {
  static const char BYTES[] = "\u00e9\"\\\n\r\x01?\xff\ufffe";
  static const char *const EXPECTED[] = {
      [ESCAPE_TEXT] = "\u00e9\"\\\n\\x0D\\x01?\\xFF\\xEF\\xBF\\xBE",
      [ESCAPE_QUOTED] = "\u00e9\\\"\\\\\\n\\r\\x01?\\xFF\\xEF\\xBF\\xBE",
      [ESCAPE_JSON] = "\u00e9\\\"\\\\\\n\\r\\u0001?\\\\xFF\\\\xEF\\\\xBF\\\\xBE",
      [ESCAPE_C] = "\u00e9\\\"\\\\\\n\\r\\001\\077\\377\\357\\277\\276"};
  char out[ESCAPED_SIZE(sizeof BYTES)];
  for (size_t dialect = 0; dialect < COUNT_OF(EXPECTED); dialect++) {
    escape(out, BYTES, strlen(BYTES), dialect);
    assert_string_equal(out, EXPECTED[dialect]);
  }
}

CASE(escaped_bytes_are_always_text_and_json) {
  for (int run = 0; run < 20000; run++) {
    char bytes[LONGEST], out[ESCAPED_SIZE(LONGEST)];
    size_t size = random_text(bytes);
    escape(out, bytes, size, ESCAPE_TEXT);
    json_t *as_text = json_string(out);
    escape(out, bytes, size, ESCAPE_JSON);
    char *quoted = text("\"%s\"", out);
    json_t *as_json = json_loads(quoted, JSON_DECODE_ANY, NULL);
    CHECK(as_text && as_json, "%s", quoted);
    json_decref(as_text);
    json_decref(as_json);
    free(quoted);
  }
}

CASE(quoted_words_come_back_from_a_response_file) {
  for (int run = 0; run < 20000; run++) {
    char words[3][LONGEST], file[3 * (2 * LONGEST + 4)], *out = file;
    for (int i = 0; i < 3; i++) {
      random_text(words[i]);
      char quote = random_bits() % 2 ? '"' : '\'';
      *out++ = quote;
      for (const char *c = words[i]; *c; *out++ = *c++)
        if (*c == quote || *c == '\\') *out++ = '\\';
      out += sprintf(out, "%c\r\n", quote);
    }
    strings found = {0};
    split_words(file, &found);
    CHECK(found.count == 3, "%zu words", found.count);
    for (int i = 0; i < 3; i++) assert_string_equal(found.at[i], words[i]);
    free((void *)found.at);
  }
}

CASE(any_bytes_split_into_words_within_them) {
  for (int run = 0; run < 20000; run++) {
    char bytes[LONGEST];
    size_t size = random_text(bytes);
    char *copy = need(strdup(bytes));
    strings found = {0};
    split_words(copy, &found);
    EACH (word, found) assert_in_range(*word + strlen(*word) - copy, 0, size);
    free((void *)found.at);
    free(copy);
  }
}

CASE(a_garbled_letter_still_reads_as_a_failure) {
  for (int run = 0; run < 20000; run++) {
    size_t count = random_bits() % 160, size;
    char *bytes = need(malloc(count + 1));
    for (size_t i = 0; i < count; i++)
      bytes[i] = (char)(random_bits() % (random_bits() % 4 ? 12 : 256));
    struct failure failure;
    void *storage = read_failure(&failure, bytes, count);
    free(bytes);
    char *printed;
    FILE *out = need(open_memstream(&printed, &size));
    write_failure(out, &failure);
    fclose(out);
    assert_true(strstr(printed, ": Failure") || strstr(printed, ": Skipped"));
    free(printed);
    free(storage);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_dialect_escapes_what_it_must),
      cmocka_unit_test(escaped_bytes_are_always_text_and_json),
      cmocka_unit_test(quoted_words_come_back_from_a_response_file),
      cmocka_unit_test(any_bytes_split_into_words_within_them),
      cmocka_unit_test(a_garbled_letter_still_reads_as_a_failure),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
