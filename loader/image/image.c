/* Checks an ELF file and reads its symbols, with libelf. */
#include "image.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "descriptor.h"
#include "tests.h"

#if defined(__x86_64__)
#define EM_HOST EM_X86_64
#elif defined(__aarch64__)
#define EM_HOST EM_AARCH64
#endif

#define REBUILD "build one with `gputime cc`"

static bool damaged(gputime_error *error) {
  return fail(error, GPUTIME_INVALID,
              "the ELF file is truncated or damaged; build or copy it again");
}

static bool within(const struct image *image, uint64_t offset, uint64_t size) {
  return offset <= image->code.size && size <= image->code.size - offset;
}

/* Whether every table, segment and section lies inside the file. A driver is not told an image's
 * size, and would read past the end of a truncated one. */
static bool is_whole(const struct image *image, Elf *elf, const GElf_Ehdr *header) {
  size_t sections;
  if (elf_getshdrnum(elf, &sections) || !sections ||
      !within(image, header->e_shoff, sections * sizeof(Elf64_Shdr)) ||
      !within(image, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr)))
    return false;
  GElf_Phdr segment;
  for (int i = 0; i < header->e_phnum; i++)
    if (!gelf_getphdr(elf, i, &segment) || !within(image, segment.p_offset, segment.p_filesz))
      return false;
  GElf_Shdr section;
  for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at));) {
    if (!gelf_getshdr(at, &section)) return false;
    /* NVIDIA has section types of its own that take no room in the file. */
    bool has_bytes = section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC;
    if (has_bytes && !within(image, section.sh_offset, section.sh_size)) return false;
  }
  return true;
}

/* The symbol's initial contents, or NULL if the file does not hold them. */
static const char *bytes_of(const struct image *image, Elf *elf, const GElf_Sym *symbol,
                            size_t section_index) {
  GElf_Shdr section;
  if (!gelf_getshdr(elf_getscn(elf, section_index), &section) || section.sh_type != SHT_PROGBITS)
    return NULL;
  uint64_t offset = symbol->st_value - section.sh_addr;
  if (offset > section.sh_size || symbol->st_size > section.sh_size - offset) return NULL;
  return (const char *)image->code.bytes + section.sh_offset + offset;
}

static Elf_Scn *find_section(Elf *elf, GElf_Word type, GElf_Shdr *section) {
  for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at));)
    if (gelf_getshdr(at, section) && section->sh_type == type) return at;
  return NULL;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct symbol *)a)->name, ((const struct symbol *)b)->name);
}

/* Returns false if the table is damaged. A file with no table gets no symbols. */
static bool read_symbols(struct image *image, Elf *elf) {
  GElf_Shdr section, strings;
  Elf_Data *indices = elf_getdata(find_section(elf, SHT_SYMTAB_SHNDX, &section), NULL);
  /* The dynamic linker finds only dynamic symbols; a GPU's driver goes by the full table. */
  Elf_Scn *table =
      find_section(elf, image->backend == &cpu_backend ? SHT_DYNSYM : SHT_SYMTAB, &section);
  if (!table) return true;
  Elf_Data *data = elf_getdata(table, NULL);
  if (!data || !gelf_getshdr(elf_getscn(elf, section.sh_link), &strings) ||
      strings.sh_type != SHT_STRTAB)
    return false;
  const char *names = (const char *)image->code.bytes + strings.sh_offset;
  if (!strings.sh_size || names[strings.sh_size - 1]) return false;

  GElf_Sym symbol;
  Elf32_Word large_index;
  for (int i = 1; gelf_getsymshndx(data, indices, i, &symbol, &large_index); i++) {
    if (symbol.st_name >= strings.sh_size) return false;
    if (symbol.st_shndx == SHN_UNDEF) {
      image->calls_vendor_malloc |= !strcmp(names + symbol.st_name, "malloc");
      continue;
    }
    size_t index = symbol.st_shndx == SHN_XINDEX ? large_index : symbol.st_shndx;
    PUSH(image->symbols, (struct symbol){names + symbol.st_name, symbol.st_value, symbol.st_size,
                                         bytes_of(image, elf, &symbol, index),
                                         GELF_ST_BIND(symbol.st_info) == STB_LOCAL});
  }
  if (image->symbols.count)
    qsort(image->symbols.at, image->symbols.count, sizeof *image->symbols.at, by_name);
  return true;
}

static const struct backend *backend_of_machine(unsigned machine) {
  return machine == EM_CUDA     ? &cuda_backend
         : machine == EM_AMDGPU ? &hsa_backend
         : machine == EM_HOST   ? &cpu_backend
                                : NULL;
}

static bool check_header(const Elf64_Ehdr *header, gputime_error *error) {
  const struct backend *backend = backend_of_machine(header->e_machine);
  if (!backend || header->e_ident[EI_CLASS] != ELFCLASS64)
    return fail(error, GPUTIME_NOT_FOUND,
                "an ELF file for another machine (number %d), not an image; " REBUILD,
                header->e_machine);
  if (header->e_type == ET_REL)
    return fail(error, GPUTIME_NOT_FOUND,
                "an object file, not an image; link it with `gputime cc`");
  if (header->e_type == ET_CORE || (backend == &cpu_backend && header->e_type == ET_EXEC))
    return fail(error, GPUTIME_NOT_FOUND, "a %s, not an image; " REBUILD,
                header->e_type == ET_CORE ? "core file" : "program of the host's");
  return true;
}

bool may_be_image(const void *bytes, size_t size) {
  Elf64_Ehdr header;
  return size >= SELFMAG && !memcmp(bytes, ELFMAG, SELFMAG) &&
         (size < sizeof header || check_header(memcpy(&header, bytes, sizeof header), NULL));
}

static bool read_elf(struct image *image, Elf *elf, gputime_error *error) {
  GElf_Ehdr header;
  if (!gelf_getehdr(elf, &header)) return damaged(error);
  if (!check_header(&header, error)) return false;
  image->backend = backend_of_machine(header.e_machine);
  if (!is_whole(image, elf, &header) || !read_symbols(image, elf)) return damaged(error);
  return image->symbols.count || image->backend == &cpu_backend ||
         fail(
             error, GPUTIME_INVALID,
             "it was stripped of the symbols that name its kernels; build it again, and keep them");
}

static bool has_test_lists(const struct image *image) {
  EACH (symbol, image->symbols)
    if (after(symbol->name, GPUTIME_LIST_PREFIX) || after(symbol->name, GPUTIME_UNGATHERED_PREFIX))
      return true;
  return false;
}

bool image_parse(struct image *image, const char *path, struct code code, gputime_error *error) {
  *image = (struct image){.path = path, .code = code};
  if (!code.size) return fail(error, GPUTIME_INVALID, "the file is empty; build or copy it again");
  if (code.size < SELFMAG || memcmp(code.bytes, ELFMAG, SELFMAG) != 0)
    return fail(error, GPUTIME_INVALID,
                "neither an ELF image nor a C, C++, CUDA or HIP source; " REBUILD);

  elf_version(EV_CURRENT);
  Elf *elf = elf_memory((char *)code.bytes, code.size);
  bool ok = read_elf(image, elf, error);
  elf_end(elf);
  if (!ok) return false;

  /* An ordinary host program has a _start too, but no _begin. */
  bool is_program = image_symbol(image, "_start") &&
                    (image->backend != &cpu_backend || image_symbol(image, "_begin"));
  if (!is_program && !has_test_lists(image))
    return fail(error, GPUTIME_NOT_FOUND,
                "it has no _start kernel and no tests, so it is foreign or stripped; " REBUILD);
  if (read_descriptor(image, error)) return read_tests(image, error);
  /* A program with no tests is of no interest to a folder search, even if it could not be run. This
   * status tells the search to pass over it. */
  if (error && !has_test_lists(image)) error->status = GPUTIME_NOT_FOUND;
  return false;
}

void image_free(struct image *image) {
  free((void *)image->code.bytes);
  free(image->symbols.at);
  free(image->tests.at);
  free(image->benchmarks.at);
}

const struct symbol *image_symbol(const struct image *image, const char *name) {
  if (!image->symbols.count) return NULL;
  return bsearch(&(struct symbol){.name = name}, image->symbols.at, image->symbols.count,
                 sizeof *image->symbols.at, by_name);
}

bool image_has_main(const struct image *image) {
  return image_symbol(image, "_start") && !image_symbol(image, "__gputime_no_main");
}
