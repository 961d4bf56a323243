/* ROCr, AMD's HSA runtime, opened at run time. */
#ifndef GPUTIME_ROCR_H
#define GPUTIME_ROCR_H

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include "lib/error.h"

/* Those that return a status. */
#define ROCR_CHECKED_FUNCTIONS(X)              \
  X(hsa_agent_get_info)                        \
  X(hsa_agent_iterate_isas)                    \
  X(hsa_amd_agent_iterate_memory_pools)        \
  X(hsa_amd_agents_allow_access)               \
  X(hsa_amd_memory_async_copy)                 \
  X(hsa_amd_memory_fill)                       \
  X(hsa_amd_memory_pool_allocate)              \
  X(hsa_amd_memory_pool_free)                  \
  X(hsa_amd_memory_pool_get_info)              \
  X(hsa_amd_pointer_info)                      \
  X(hsa_amd_profiling_set_profiler_enabled)    \
  X(hsa_amd_queue_set_priority)                \
  X(hsa_amd_register_system_event_handler)     \
  X(hsa_code_object_reader_create_from_memory) \
  X(hsa_code_object_reader_destroy)            \
  X(hsa_executable_create_alt)                 \
  X(hsa_executable_destroy)                    \
  X(hsa_executable_freeze)                     \
  X(hsa_executable_get_symbol_by_name)         \
  X(hsa_executable_load_agent_code_object)     \
  X(hsa_executable_symbol_get_info)            \
  X(hsa_init)                                  \
  X(hsa_isa_get_info_alt)                      \
  X(hsa_iterate_agents)                        \
  X(hsa_memory_copy)                           \
  X(hsa_queue_create)                          \
  X(hsa_queue_destroy)                         \
  X(hsa_shut_down)                             \
  X(hsa_signal_create)                         \
  X(hsa_signal_destroy)                        \
  X(hsa_status_string)                         \
  X(hsa_system_get_info)

#define ROCR_UNCHECKED_FUNCTIONS(X)     \
  X(hsa_queue_add_write_index_relaxed)  \
  X(hsa_queue_load_write_index_relaxed) \
  X(hsa_signal_load_scacquire)          \
  X(hsa_signal_store_screlease)         \
  X(hsa_signal_wait_scacquire)

#define ROCR_FUNCTIONS(X) ROCR_CHECKED_FUNCTIONS(X) ROCR_UNCHECKED_FUNCTIONS(X)

/* HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY, which the headers and the library have from ROCm 5.3. */
#define ROCR_AGENT_INFO_TIMESTAMP_FREQUENCY 0xA016

extern struct rocr {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
  ROCR_FUNCTIONS(DECLARE)
#undef DECLARE
  /* hsa_amd_agent_set_async_scratch_limit(), or NULL before ROCm 6.1. */
  hsa_status_t (*set_scratch_limit)(hsa_agent_t agent, size_t bytes);
  const char *path; /* Of the library. */
} rocr;

/* Opens the library, and takes a reference to the runtime, which hsa_shut_down() gives back. */
bool rocr_retain(gputime_error *error);

/* ROCr's own sentence about a status. */
const char *rocr_text(hsa_status_t status);

/* Returns true for a success. Otherwise it fills in `error` for the call of that name. */
bool rocr_check(hsa_status_t status, const char *call, gputime_error *error);

/* Calls ROCr, and on failure fills in the `error` in scope and gives false. */
#define ROCR(name, ...) rocr_check(rocr.name(__VA_ARGS__), #name, error)

#endif
