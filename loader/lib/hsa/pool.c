/* Keeps the process's queues for reuse. From 6.1, ROCr keeps a pointer to every destroyed queue,
 * and uses it when GPU memory runs out. So a queue that is no longer needed waits here for its next
 * user. */
#include <pthread.h>
#include <stdlib.h>

#include "gpu.h"

/* The least that ROCr allows. No user has more than a few packets in it, so it is never full. */
#define QUEUE_PACKETS 64

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *spare;

static void on_error(hsa_status_t status, hsa_queue_t *ring, void *queue) {
  (void)ring;
  ((struct queue *)queue)->error = status;
}

static void destroy(struct queue *queue) {
  if (queue->ring) rocr.hsa_queue_destroy(queue->ring);
  free(queue);
  rocr.hsa_shut_down();
}

/* Each queue holds a reference to the runtime, so that it survives its user's hsa_shut_down(). */
static struct queue *create(hsa_agent_t agent, bool profiling, gputime_error *error) {
  struct queue *queue = malloc(sizeof *queue);
  if (!queue) return fail_no_memory(error), NULL;
  *queue = (struct queue){.agent = agent, .profiling = profiling};
  if (!rocr_retain(error)) return free(queue), NULL;
  if (!ROCR(hsa_queue_create, agent, QUEUE_PACKETS, HSA_QUEUE_TYPE_SINGLE, on_error, queue,
            UINT32_MAX, UINT32_MAX, &queue->ring) ||
      (profiling && !ROCR(hsa_amd_profiling_set_profiler_enabled, queue->ring, true)))
    return destroy(queue), NULL;
  /* So that a sync gets in on a busy GPU. It works without. */
  rocr.hsa_amd_queue_set_priority(queue->ring, HSA_AMD_QUEUE_PRIORITY_HIGH);
  return queue;
}

struct queue *queue_take(hsa_agent_t agent, bool profiling, gputime_error *error) {
  pthread_mutex_lock(&lock);
  struct queue **link = &spare, *queue;
  while ((queue = *link) && (queue->agent.handle != agent.handle || queue->profiling != profiling))
    link = &queue->next;
  if (queue) *link = queue->next;
  pthread_mutex_unlock(&lock);
  return queue ?: create(agent, profiling, error);
}

void queue_give_back(struct queue *queue, bool idle) {
  if (!queue) return;
  if (!idle || queue->error) return destroy(queue);
  pthread_mutex_lock(&lock);
  queue->next = spare;
  spare = queue;
  pthread_mutex_unlock(&lock);
}
