/* Reading the metadata note of an AMD code object: see metadata.h. */
#include "metadata.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define NOTE_OWNER "AMDGPU"
#define NOTE_METADATA 32 /* NT_AMDGPU_METADATA */

static const char *const IMPLICIT[KERNARGS] = {
    [KERNARG_BLOCKS] = "hidden_block_count_x",
    "hidden_block_count_y",
    "hidden_block_count_z",
    [KERNARG_THREADS] = "hidden_group_size_x",
    "hidden_group_size_y",
    "hidden_group_size_z",
    [KERNARG_DIMENSIONS] = "hidden_grid_dims",
    [KERNARG_PRIVATE_BASE] = "hidden_private_base",
    [KERNARG_SHARED_BASE] = "hidden_shared_base",
    [KERNARG_QUEUE] = "hidden_queue_ptr",
    [KERNARG_DYNAMIC_LDS] = "hidden_dynamic_lds_size",
};

static bool is_implicit(struct text kind) {
  return kind.length > 7 && !memcmp(kind.at, "hidden_", 7);
}

static void read_argument(struct msgpack *in, struct kernel *kernel, int *explicit_count) {
  uint64_t offset = 0, size = 0;
  struct text kind = {0};
  for (uint64_t keys = msgpack_map(in); keys; keys--) {
    struct text key = msgpack_text(in);
    if (text_is(key, ".offset"))
      offset = msgpack_number(in);
    else if (text_is(key, ".size"))
      size = msgpack_number(in);
    else if (text_is(key, ".value_kind"))
      kind = msgpack_text(in);
    else
      msgpack_skip(in);
  }
  int which = KERNARG_BLOCKS;
  if (is_implicit(kind)) {
    while (which < KERNARGS && !text_is(kind, IMPLICIT[which])) which++;
    if (which == KERNARGS) return;
  } else {
    which = KERNARG_EXPLICIT + (*explicit_count)++;
  }
  if (*explicit_count > KERNEL_ARGUMENTS || size > 8 || offset > KERNARG_BYTES - size) {
    kernel->odd_arguments = true;
    return;
  }
  kernel->kernargs[which].offset = (uint16_t)offset;
  kernel->kernargs[which].size = (uint16_t)size;
}

static void read_arguments(struct msgpack *in, struct kernel *kernel) {
  int explicit_count = 0;
  for (uint64_t left = msgpack_array(in); left; left--) read_argument(in, kernel, &explicit_count);
}

static void read_kernel(struct msgpack *in, struct kernel *kernel) {
  for (uint64_t keys = msgpack_map(in); keys; keys--) {
    struct text key = msgpack_text(in);
    if (text_is(key, ".name"))
      kernel->name = msgpack_text(in);
    else if (text_is(key, ".symbol"))
      kernel->symbol = msgpack_text(in);
    else if (text_is(key, ".args"))
      read_arguments(in, kernel);
    else if (text_is(key, ".uses_dynamic_stack"))
      kernel->dynamic_stack = msgpack_number(in);
    else if (text_is(key, ".group_segment_fixed_size"))
      kernel->group_bytes = (uint32_t)msgpack_number(in);
    else if (text_is(key, ".private_segment_fixed_size"))
      kernel->private_bytes = (uint32_t)msgpack_number(in);
    else if (text_is(key, ".max_flat_workgroup_size"))
      kernel->max_threads = (uint32_t)msgpack_number(in);
    else
      msgpack_skip(in);
  }
}

static void read_kernels(struct msgpack *in, struct metadata *metadata) {
  uint64_t count = msgpack_array(in);
  if (!count) return;
  struct kernel *kernels =
      reallocarray(metadata->kernels, metadata->count + count, sizeof *kernels);
  if (!kernels) {
    in->bad = true;
    return;
  }
  metadata->kernels = kernels;
  for (; count && !in->bad; count--)
    read_kernel(in, memset(&kernels[metadata->count++], 0, sizeof *kernels));
}

static struct text without_triple(struct text target) {
  const char *gfx = memmem(target.at, target.length, "gfx", 3);
  return gfx ? (struct text){gfx, target.length - (int)(gfx - target.at)} : target;
}

static bool read_note(struct msgpack in, struct metadata *metadata) {
  for (uint64_t keys = msgpack_map(&in); keys; keys--) {
    struct text key = msgpack_text(&in);
    if (text_is(key, "amdhsa.kernels"))
      read_kernels(&in, metadata);
    else if (text_is(key, "amdhsa.target"))
      metadata->target = without_triple(msgpack_text(&in));
    else
      msgpack_skip(&in);
  }
  return !in.bad;
}

static bool within(struct code code, uint64_t offset, uint64_t size) {
  return offset <= code.size && size <= code.size - offset;
}

static bool take(struct code code, uint64_t offset, void *to, size_t size) {
  return within(code, offset, size) && memcpy(to, (const char *)code.bytes + offset, size);
}

/* An image that was linked from several objects has a note for each. */
static bool read_notes(struct code notes, struct metadata *metadata) {
  const uint8_t *bytes = notes.bytes;
  Elf64_Nhdr note;
  for (uint64_t at = 0; take(notes, at, &note, sizeof note);) {
    uint64_t owner = at + sizeof note, body = owner + (note.n_namesz + 3ULL) / 4 * 4;
    if (!within(notes, body, note.n_descsz)) return false;
    if (note.n_type == NOTE_METADATA && note.n_namesz == sizeof NOTE_OWNER &&
        !memcmp(bytes + owner, NOTE_OWNER, sizeof NOTE_OWNER) &&
        !read_note((struct msgpack){bytes + body, bytes + body + note.n_descsz}, metadata))
      return false;
    at = body + (note.n_descsz + 3ULL) / 4 * 4;
  }
  return true;
}

bool metadata_read(struct code code, struct metadata *metadata, gputime_error *error) {
  *metadata = (struct metadata){.target = {""}};
  Elf64_Ehdr header;
  if (!take(code, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_machine != EM_AMDGPU)
    return fail(error, GPUTIME_INVALID,
                "it is not an AMD code object; build one with `gputime cc`");
  metadata->version = header.e_ident[EI_ABIVERSION] + 2;
  if (metadata->version < 3)
    return fail(error, GPUTIME_INVALID,
                "it has code object version 2, which is too old; rebuild it with `gputime cc`");

  bool ok = true;
  for (int i = 0; ok && i < header.e_phnum; i++) {
    Elf64_Phdr segment;
    ok = take(code, header.e_phoff + i * sizeof segment, &segment, sizeof segment) &&
         within(code, segment.p_offset, segment.p_filesz) &&
         (segment.p_type != PT_NOTE ||
          read_notes((struct code){(const char *)code.bytes + segment.p_offset, segment.p_filesz},
                     metadata));
  }
  return ok ||
         fail(error, GPUTIME_INVALID, "its kernel metadata is damaged; build or copy it again");
}
