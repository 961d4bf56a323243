/* Hands the port's buffer back and forth, and moves strings of any length through it. */
#include "port.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

void port_wait(const struct port *port) {
  while (!port_is_ours(port)) sched_yield();
}

void port_send(struct port *port) {
  port->is_read = false;
  port->host_flag = !port->host_flag;
}

void port_close(struct port *port) {
  if (port->is_read) port_send(port);
}

void port_receive(struct port *port) {
  port_close(port);
  port_wait(port);
  port->is_read = true;
}

/* Each lane's bytes travel as a word that gives their number and then the bytes themselves, in as
 * many packets as the longest needs. This copies one packet's worth for each lane, from `offset`
 * on. It returns the next offset, or 0 if all are done. */
static size_t copy_part(struct port *port, const struct bytes *runs, size_t offset, bool sending) {
  size_t skipped = offset ? 0 : sizeof(uint64_t), room = sizeof *port->packets - skipped, next = 0;
  EACH_LANE(lane, port) {
    if (runs[lane].size <= offset) continue;
    size_t left = runs[lane].size - offset, size = left < room ? left : room;
    char *packet = (char *)port->packets[lane] + skipped, *run = runs[lane].at + offset;
    memcpy(sending ? packet : run, sending ? run : packet, size);
    if (left > room) next = offset + room;
  }
  return next;
}

void port_receive_bytes(struct port *port, struct bytes runs[PORT_LANES]) {
  port_receive(port);
  EACH_LANE(lane, port) {
    uint64_t size = port->packets[lane][0];
    runs[lane] = (struct bytes){need(calloc(size / 8 + 1, 8)), size};
  }
  for (size_t offset = 0; (offset = copy_part(port, runs, offset, false));) port_receive(port);
}

void port_send_bytes(struct port *port, const struct bytes runs[PORT_LANES]) {
  size_t offset = 0;
  do {
    port_wait(port);
    if (!offset) EACH_LANE(lane, port) port->packets[lane][0] = runs[lane].size;
    offset = copy_part(port, runs, offset, true);
    port_send(port);
  } while (offset);
}
