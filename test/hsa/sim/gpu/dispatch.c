/* Runs a kernel: gets its scratch memory, starts its waves, and gives them turns. */
#include <string.h>
#include <unistd.h>

#include "queue.h"

#define TURN_INSTRUCTIONS 200
#define RUBBISH 0xa5 /* What registers and LDS hold until they are written. */

/* What ROCr is asked through the queue's signal, and its flag for scratch that must go back. */
enum { NEED_SCRATCH = 1, FOR_WAVE32 = 0x400, TAKE_SCRATCH_BACK = 512, USE_SCRATCH_ONCE = 16 };

/* "Kernel Descriptor" in LLVM's AMDGPUUsage. */
struct descriptor {
  u32 group_bytes, private_bytes, kernarg_bytes, reserved;
  int64_t entry;
  u32 unused[7];
  struct {
    u32 scratch : 1, user_registers : 5, : 1, group_ids : 3, group_info : 1, last_thread_id : 2;
  };
  struct {
    u32 buffer : 1, packet : 1, queue : 1, kernargs : 1, index : 1, flat_scratch : 1;
    u32 private_size : 1, : 3, wave32 : 1;
  };
};

struct launch {
  struct queue *queue;
  const hsa_kernel_dispatch_packet_t *packet;
  u64 index;
  const struct descriptor *kernel;
  u32 grid[3], threads[3], groups[3];
  unsigned lanes, group_waves;
};

/* The last along an axis may have fewer threads than the rest. */
struct group {
  u32 id[3], threads[3];
};

static u64 volume(const u32 sizes[3]) { return (u64)sizes[0] * sizes[1] * sizes[2]; }

static u64 least(u64 a, u64 b) { return a < b ? a : b; }

static void unflatten(u64 index, const u32 sizes[3], u32 id[3]) {
  for (int axis = 0; axis < 3; index /= sizes[axis++]) id[axis] = index % sizes[axis];
}

/* ROCr describes the queue's scratch memory in these two fields. */
static u64 wave_scratch_bytes(const amd_queue_t *amd) {
  return (u64)(amd->compute_tmpring_size >> 12) * (chip.id >= GFX11 ? 256 : 1024);
}

static u64 scratch_base(const amd_queue_t *amd) {
  const u32 *buffer = amd->scratch_resource_descriptor;
  return buffer[0] | (u64)(buffer[1] & 0xffff) << 32;
}

/* Whether the hardware, and not the kernel, sets FLAT_SCRATCH. */
static bool has_architected_scratch(void) {
  return chip.id >= GFX11 || (chip.id >= GFX940 && chip.id < GFX10);
}

static u32 *push(u32 *next, bool wanted, u64 value, int words) {
  for (int i = 0; wanted && i < words; i++) *next++ = (u32)(value >> 32 * i);
  return next;
}

/* "Initial Kernel Execution State" in LLVM's AMDGPUUsage. */
static void set_scalars(struct wave *wave, const struct launch *launch, const struct group *group) {
  const struct descriptor *kernel = launch->kernel;
  const amd_queue_t *amd = launch->queue->amd;
  u64 slot = launch->index % amd->hsa_queue.size;
  u32 *next = memset(wave->s, RUBBISH, sizeof wave->s);
  for (int i = 0; i < 4; i++)
    next = push(next, kernel->buffer, amd->scratch_resource_descriptor[i], 1);
  next = push(next, kernel->packet, (u64)amd->hsa_queue.base_address + 64 * slot, 2);
  next = push(next, kernel->queue, (u64)amd, 2);
  next = push(next, kernel->kernargs, (u64)launch->packet->kernarg_address, 2);
  next = push(next, kernel->index, launch->index, 2);
  next = push(next, kernel->flat_scratch, scratch_base(amd), 2);
  push(next, kernel->private_size, launch->packet->private_segment_size, 1);

  next = &wave->s[kernel->user_registers];
  for (int axis = 0; axis < 3; axis++)
    next = push(next, kernel->group_ids >> axis & 1, group->id[axis], 1);
  next = push(next, kernel->group_info, 0, 1);
  push(next, kernel->scratch && !has_architected_scratch(), wave->scratch - scratch_base(amd), 1);
  push(&wave->s[FLAT_SCRATCH], has_architected_scratch(), wave->scratch, 2);
  push(&wave->s[TTMP + 9], chip.id >= GFX12, group->id[0], 1);
  push(&wave->s[TTMP + 7], chip.id >= GFX12, group->id[1] | group->id[2] << 16, 1);
}

/* Gives each lane its thread's number, and leaves the lanes that have none inactive. */
static void set_lanes(struct wave *wave, const struct launch *launch, const struct group *group,
                      u32 first_thread) {
  bool packed = has_architected_scratch() || chip.id == GFX90A;
  u64 exec = 0;
  memset(wave->v, RUBBISH, 32 * sizeof *wave->v);
  for (u32 lane = 0; lane < wave->lanes && first_thread + lane < volume(group->threads); lane++) {
    u32 id[3];
    unflatten(first_thread + lane, group->threads, id);
    wave->v[0][lane] = id[0];
    for (unsigned axis = 1; axis <= launch->kernel->last_thread_id; axis++)
      if (packed)
        wave->v[0][lane] |= id[axis % 3] << 10 * axis;
      else
        wave->v[axis][lane] = id[axis % 3];
    exec |= 1ULL << lane;
  }
  push(&wave->s[EXEC], true, exec, 2);
  wave->state = exec ? RUNNING : ENDED;
}

/* A slot holds one workgroup at a time. */
static struct wave *waves_in(const struct launch *launch, unsigned slot) {
  return &launch->queue->waves[slot * launch->group_waves];
}

static void start_group(const struct launch *launch, unsigned slot, u64 number) {
  struct queue *queue = launch->queue;
  const hsa_kernel_dispatch_packet_t *packet = launch->packet;
  struct group group;
  unflatten(number, launch->groups, group.id);
  for (int axis = 0; axis < 3; axis++)
    group.threads[axis] =
        least(launch->threads[axis], launch->grid[axis] - group.id[axis] * launch->threads[axis]);
  memset(queue->lds[slot], RUBBISH, packet->group_segment_size);

  for (unsigned i = 0; i < launch->group_waves; i++) {
    struct wave *wave = &waves_in(launch, slot)[i];
    wave->pc = packet->kernel_object + launch->kernel->entry;
    wave->lanes = launch->lanes;
    wave->unit = &queue->units[slot % COMPUTE_UNITS];
    wave->place = slot / COMPUTE_UNITS * launch->group_waves + i;
    wave->lds = queue->lds[slot];
    wave->lds_bytes = packet->group_segment_size;
    wave->scratch_bytes = packet->private_segment_size ? wave_scratch_bytes(queue->amd) : 0;
    wave->scratch = scratch_base(queue->amd) + (wave - queue->waves) * wave->scratch_bytes;
    memcpy(wave->waits.arrived, wave->waits.issued, sizeof wave->waits.arrived);
    set_scalars(wave, launch, &group);
    set_lanes(wave, launch, &group, i * launch->lanes);
  }
}

/* Gives each wave of a workgroup a turn. False once all have ended. */
static bool run_group(const struct launch *launch, unsigned slot, bool *all_slept) {
  struct wave *waves = waves_in(launch, slot);
  unsigned states[ENDED + 1] = {0};
  for (unsigned i = 0; i < launch->group_waves; i++) {
    if (waves[i].state == RUNNING)
      *all_slept &= wave_run(&waves[i], &launch->queue->code, TURN_INSTRUCTIONS);
    states[waves[i].state]++;
  }
  for (unsigned i = 0; !states[RUNNING] && i < launch->group_waves; i++)
    if (waves[i].state == AT_BARRIER) waves[i].state = RUNNING;
  return states[ENDED] < launch->group_waves;
}

static void run_groups(const struct launch *launch, unsigned slots) {
  bool busy[RESIDENT_WAVES] = {0};
  u64 total = volume(launch->groups), started = 0;
  for (u64 ended = 0, idle_rounds = 0; ended < total; end_if_stopped()) {
    bool all_slept = true;
    for (unsigned slot = 0; slot < slots; slot++) {
      if (!busy[slot] && started == total) continue;
      if (!busy[slot]) start_group(launch, slot, started++);
      busy[slot] = run_group(launch, slot, &all_slept);
      ended += !busy[slot];
    }
    idle_rounds = all_slept ? idle_rounds + 1 : 0;
    if (all_slept) usleep(idle_rounds < 200 ? 1 : 50); /* The host may need the core. */
  }
}

/* Returns how many waves have room. */
static unsigned get_scratch(const struct launch *launch) {
  const amd_queue_t *amd = launch->queue->amd;
  u64 bytes = (u64)launch->packet->private_segment_size * launch->lanes;
  if (!bytes) return RESIDENT_WAVES;
  while (wave_scratch_bytes(amd) < bytes)
    ask_runtime(launch->lanes == 32 ? NEED_SCRATCH | FOR_WAVE32 : NEED_SCRATCH);
  u64 waves = amd->compute_tmpring_size & 4095;
  if (waves * wave_scratch_bytes(amd) > (u64)setting("HSA_SIM_SCRATCH_BYTES", 0x1p40))
    queue_fault(scratch_base(amd), false);
  return least(RESIDENT_WAVES, waves);
}

static void give_scratch_back(const amd_queue_t *amd) {
  if (!(amd->queue_properties & USE_SCRATCH_ONCE)) return;
  ask_runtime(TAKE_SCRATCH_BACK);
  for (u64 since_ns = now_ns(); LOAD(&amd->queue_properties) & USE_SCRATCH_ONCE;) idle(since_ns);
}

void dispatch(struct queue *queue, const hsa_kernel_dispatch_packet_t *packet, u64 index) {
  struct launch launch = {
      queue,
      packet,
      index,
      reach(packet->kernel_object, READ),
      {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z},
      {packet->workgroup_size_x, packet->workgroup_size_y, packet->workgroup_size_z}};
  u64 threads = volume(launch.threads);
  if (!(packet->setup & 3) || !threads || threads > 1024) queue_fail(BAD_DIMENSIONS);
  if (packet->group_segment_size > LDS_BYTES) queue_fail(BAD_PACKET);
  for (int axis = 0; axis < 3; axis++)
    launch.groups[axis] = (launch.grid[axis] - 1ULL + launch.threads[axis]) / launch.threads[axis];
  launch.lanes = chip.id >= GFX10 && launch.kernel->wave32 ? 32 : 64;
  launch.group_waves = (threads + launch.lanes - 1) / launch.lanes;

  for (unsigned i = 0; i < COMPUTE_UNITS; i++) {
    struct compute_unit *unit = &queue->units[i];
    unit->gpu = queue->gpu;
    unit->index = i;
    cache_invalidate(&unit->scalar);
    cache_invalidate(&unit->vector);
  }
  run_groups(&launch, least(get_scratch(&launch) / launch.group_waves, volume(launch.groups)));
  if (packet->private_segment_size) give_scratch_back(queue->amd);
}
