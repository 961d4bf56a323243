/* From machine code to struct instruction, by way of the text of LLVM's disassembler. So the
 * simulator knows no encodings, and one parser serves every family. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse.h"

static void *contexts[2]; /* For waves of 32 and of 64 lanes. */
static size_t (*disassemble)(void *context, const void *code, u64 size, u64 pc, char *text,
                             size_t room);

/* This library is preloaded into every process, so it does not link LLVM. */
void disassembler_open(void) {
  static const char *const PARTS[] = {"LLVMInitializeAMDGPUTargetInfo",
                                      "LLVMInitializeAMDGPUTargetMC",
                                      "LLVMInitializeAMDGPUDisassembler"};
  if (disassemble || chip.id < 0x800) return; /* LLVM has no disassembler for gfx7. */
  /* HIP may have loaded another build of this version, and two would share their static objects. */
  char path[PATH_MAX];
  void *llvm =
      realpath(LIBLLVM, path) ? dlopen(strrchr(path, '/') + 1, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (!llvm) llvm = dlopen(LIBLLVM, RTLD_LAZY);
  if (!llvm) {
    fprintf(stderr, "simulated GPU: %s\n", dlerror());
    abort();
  }
  for (size_t i = 0; i < COUNT_OF(PARTS); i++) ((void (*)(void))dlsym(llvm, PARTS[i]))();
  void *(*create)(const char *, const char *, const char *, void *, int, void *, void *) =
      dlsym(llvm, "LLVMCreateDisasmCPUFeatures");
  for (int wide = chip.id < GFX10; wide < 2; wide++)
    contexts[wide] = create("amdgcn-amd-amdhsa", chip.name,
                            wide ? "+wavefrontsize64" : "+wavefrontsize32", NULL, 0, NULL, NULL);
  disassemble = dlsym(llvm, "LLVMDisasmInstruction");
}

#define AS_NAME(name) #name,
static const char *const NAMES[] = {ALU_OPS(AS_NAME) CONTROL_OPS(AS_NAME) OTHER_OPS(AS_NAME)};

static const char *const SYNONYMS[OP_unknown] = {
    [OP_mov] = " movk sext setreg movrels movreld accvgpr_read accvgpr_write accvgpr_mov ",
    [OP_cselect] = " cmov ",
    [OP_add] = " addk ",
    [OP_addc] = " add_ci ",
    [OP_subb] = " sub_ci ",
    [OP_mul] = " mul_lo mulk ",
    [OP_mad] = " fma fmac fmaak fmamk mac madak madmk div_fmas fma_mix fma_mixlo fma_mixhi mad_mix "
               "mad_mixlo mad_mixhi ",
    [OP_min] = " smin umin fmin ",
    [OP_max] = " smax umax fmax ",
    [OP_andn1] = " and_not0 ",
    [OP_andn2] = " and_not1 ",
    [OP_orn2] = " or_not1 ",
    [OP_lshr] = " ashr ",
    [OP_lshln_add] = " lshl1_add lshl2_add lshl3_add lshl4_add ",
    [OP_brev] = " bfrev ",
    [OP_bcnt] = " bcnt1 ",
    [OP_ff1] = " ffbl ctz ",
    [OP_flbit] = " ffbh clz cls ",
    [OP_pack] = " pack_ll pack_lh pack_hl pack_hh ",
    [OP_cvt] = " cvt_hi cvt_f32_ubyte0 cvt_f32_ubyte1 cvt_f32_ubyte2 cvt_f32_ubyte3 ",
    [OP_rcp] = " rcp_iflag ",
    [OP_swap] = " wrxchg ",
    [OP_cmpswap] = " cmpst cmpstore ",
    [OP_barrier] = " barrier_wait ",
    [OP_nop] = " clause delay_alu inst_prefetch set_inst_prefetch_distance setprio barrier_signal "
               "dcache_wb icache_inv ",
};

enum op op_named(const char *name) {
  enum op op = 0;
  while (op < OP_unknown && strcmp(name, NAMES[op]) != 0 &&
         !(SYNONYMS[op] && among(name, SYNONYMS[op])))
    op++;
  return op;
}

static bool parse_words(struct instruction *in, struct words *words, unsigned lanes,
                        unsigned half) {
  static const char *const PREFIXES[] = {[FLAT] = "flat_",       [GLOBAL] = "global_",
                                         [SCRATCH] = "scratch_", [BUFFER] = "buffer_",
                                         [LDS] = "ds_",          [CONSTANTS] = "s_load"};
  for (enum space space = 0; space < COUNT_OF(PREFIXES); space++) {
    if (strncmp(words->name, PREFIXES[space], strlen(PREFIXES[space])) != 0) continue;
    in->space = space;
    return parse_memory(in, strchr(words->name, '_') + 1, words);
  }
  char *name = words->name;
  if (skip(&name, "s_") && parse_special(in, name, words)) return true;
  in->vector = skip(&name, "v_");
  return parse_alu(in, name, words, lanes, half);
}

/* Parses the first `length` characters of the text. */
static bool parse(struct instruction *in, const char *text, size_t length, unsigned lanes,
                  unsigned half) {
  char copy[sizeof in->text];
  snprintf(copy, sizeof copy, "%.*s", (int)length, text);
  struct words words = split(copy);
  return parse_words(in, &words, lanes, half) && !words.modifier_count;
}

struct instruction *decode(const void *code, unsigned available_bytes, unsigned lanes) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  struct instruction *in = calloc(2, sizeof *in);
  if (!in) abort();
  const char *text = in->text;
  pthread_mutex_lock(&lock);
  in->size =
      disassemble(contexts[lanes == 64], code, available_bytes, 0, in->text, sizeof in->text);
  pthread_mutex_unlock(&lock);

  const char *joint = strstr(text, " :: "), *second = joint ? joint + strlen(" :: ") : text;
  if (joint || strstr(text, "v_pk_") || strstr(text, "v_swap_")) in->dual = in + 1;
  if (!parse(in, text, joint ? (size_t)(joint - text) : strlen(text), lanes, 0) ||
      (in->dual && !parse(in->dual, second, strlen(second), lanes, 1)))
    in->op = OP_unknown;
  return in;
}
