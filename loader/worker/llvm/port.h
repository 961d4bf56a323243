/* The host's end of LLVM libc's remote procedure calls, as LLVM 22 has them.
 *
 * A warp and the host pass a buffer back and forth, with a packet in it for each lane. Each side
 * has a flag, and flips it to hand the buffer over. An image may be given any number of such ports.
 * We give it one: one thread answers anyway, and then the width of a warp does not matter. */
#ifndef GPUTIME_LLVM_PORT_H
#define GPUTIME_LLVM_PORT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PORT_LANES = 64 };

/* In memory that the device shares. The buffer is the host's while the two flags differ. */
struct port {
  _Atomic uint32_t host_flag, device_flag;
  uint64_t lanes;                  /* A mask of the lanes that make this call. */
  uint32_t opcode;                 /* Which call it is. */
  uint64_t packets[PORT_LANES][8]; /* The buffer. */
  bool is_read; /* Only for the host: it has read the buffer, and not yet handed it back. */
};

/* The variable of this name tells an image where its ports are. */
#define LLVM_CLIENT_SYMBOL "__llvm_rpc_client"
struct llvm_client {
  uint32_t port_count;                                 /* The layout is LLVM's. */
  void *host_flags, *device_flags, *headers, *packets; /* Each points into our one struct port. */
  uint32_t locks[128];                                 /* The device's own. They start as zeros. */
};

/* A run of bytes, with a zero after it. */
struct bytes {
  char *at;
  size_t size;
};

/* A loop over the lanes that make the present call. */
#define EACH_LANE(lane, port)                   \
  for (int lane = 0; lane < PORT_LANES; lane++) \
    if ((port)->lanes >> lane & 1)

/* Whether the host holds the buffer. */
static inline bool port_is_ours(const struct port *port) {
  return port->host_flag != port->device_flag;
}

/* Hands back any packets that have been read, and waits for the next. */
void port_receive(struct port *port);

/* Waits until the packets may be written, and then port_send() hands them over. */
void port_wait(const struct port *port);
void port_send(struct port *port);

/* Ends a call, handing the buffer back if the host still holds it. */
void port_close(struct port *port);

/* Each moves one run of bytes for every lane in the call. The caller frees those that it
 * receives. */
void port_receive_bytes(struct port *port, struct bytes runs[PORT_LANES]);
void port_send_bytes(struct port *port, const struct bytes runs[PORT_LANES]);

#endif
