/* Reading a code object's metadata, whole and damaged. */
#include <stdlib.h>
#include <string.h>

#include "lib/hsa/metadata.h"
#include "util/files.h"

#include "check.h"

/* The notes come first in the file. */
#define NOTE_BYTES 16384

static char *file;
static size_t file_size;

static struct msgpack input(const char *bytes, size_t size) {
  return (struct msgpack){(const uint8_t *)bytes, (const uint8_t *)bytes + size};
}
#define INPUT(literal) input(literal, sizeof(literal) - 1)

CASE(reads_each_width_of_messagepack) {
  struct msgpack in =
      INPUT("\x7f\xcc\x80\xcd\x01\x02\xce\x01\0\0\0\xcf\x01\0\0\0\0\0\0\0\xc3\xd9\x01z"
            "\xde\0\x01\xc0\xdc\0\x03\xff\xd1\0\0\xca\0\0\0\0\x05");
  const uint64_t numbers[] = {127, 128, 258, 1 << 24, 1ULL << 56, true};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) assert_int_equal(msgpack_number(&in), numbers[i]);
  assert_true(text_is(msgpack_text(&in), "z"));
  msgpack_skip(&in);
  assert_int_equal(msgpack_number(&in), 5);
  assert_false(in.bad);
  assert_int_equal(msgpack_number(&in), 0);
  assert_true(in.bad);
  in = INPUT("\xdd\xff\xff\xff\xff\0");
  assert_true(!msgpack_array(&in) && in.bad);
}

CASE(finds_the_target_and_the_kernels) {
  struct metadata metadata;
  assert_true(metadata_read((struct code){file, file_size}, &metadata, NULL));
  assert_int_equal(metadata.version, 5);
  assert_true(text_is(metadata.target, "gfx803"));
  assert_int_equal(metadata.count, 7 + 3); /* And _begin, _start and _end. */
  free(metadata.kernels);
}

CASE(damage_never_leads_out_of_bounds) {
  int refused = 0;
  for (int run = 0; run < 20000; run++) {
    size_t size = run % 8 ? file_size : random_size(1, (double)file_size);
    char *copy = memcpy(need(malloc(size)), file, size);
    for (int i = 0; i < 3; i++) copy[random_size(1, NOTE_BYTES) % size] = (char)random_bits();
    struct metadata metadata;
    refused += !metadata_read((struct code){copy, size}, &metadata, NULL);
    for (size_t k = 0; k < metadata.count; k++)
      for (int i = 0; i < KERNARGS; i++)
        assert_in_range(metadata.kernels[k].kernargs[i].offset +
                            metadata.kernels[k].kernargs[i].size,
                        0, KERNARG_BYTES);
    free(metadata.kernels);
    free(copy);
  }
  assert_in_range(refused, 2500, 19000);
}

int main(void) {
  const struct CMUnitTest cases[] = {
      cmocka_unit_test(reads_each_width_of_messagepack),
      cmocka_unit_test(finds_the_target_and_the_kernels),
      cmocka_unit_test(damage_never_leads_out_of_bounds),
  };
  file = read_file(IMAGES "/gfx803/kernels", &file_size);
  return cmocka_run_group_tests(cases, NULL, NULL);
}
