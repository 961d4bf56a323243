/* Catches a result that is used before its wait. Hardware would not stop: it would use whatever the
 * register held. Here every result arrives at once, and this only keeps the books. */
#include "registers.h"

static u64 *awaited(struct waits *waits, int channel, const struct operand *operand) {
  return &waits->awaited[channel][operand->index + (operand->file == VECTOR ? SCALARS : 0)];
}

static bool is_late(struct waits *waits, int channel, const struct operand *operand) {
  for (unsigned i = 0; i < operand->words; i++)
    if (awaited(waits, channel, operand)[i] > waits->arrived[channel]) return true;
  return false;
}

/* A result may overwrite another that comes by the same channel, if that keeps them in order. */
static bool is_too_early(struct waits *waits, int channel, const struct instruction *in) {
  for (unsigned i = 0; i < COUNT_OF(in->from); i++)
    if (is_late(waits, channel, &in->from[i])) return true;
  bool in_order = in->channels >> channel & 1 && channel != SCALAR_MEMORY;
  return is_late(waits, channel, &in->flags) || (!in_order && is_late(waits, channel, &in->to));
}

/* A flat access is counted in two channels, but each lane's result comes by only one. */
static bool delivers(struct wave *wave, int channel, const struct instruction *in) {
  if (in->channels == 1U << channel) return true;
  EACH (lane, lane_mask(wave, EXEC))
    if ((flat_space(get(wave, &in->from[ADDRESS], lane)) == LDS) == (channel == LDS_MEMORY))
      return true;
  return false;
}

void track_waits(struct wave *wave, const struct instruction *in) {
  struct waits *waits = &wave->waits;
  for (int channel = 0; channel < CHANNELS; channel++) {
    u64 on_their_way = waits->issued[channel] - waits->arrived[channel];
    if (in->op == OP_wait) {
      if (on_their_way > in->limits[channel])
        waits->arrived[channel] = waits->issued[channel] - in->limits[channel];
    } else if (on_their_way && (is_too_early(waits, channel, in) ||
                                (in->dual && is_too_early(waits, channel, in->dual)))) {
      give_up(in, "a result is used before its wait");
    }
    if (!(in->channels >> channel & 1)) continue;
    waits->issued[channel]++;
    if (!in->to.words || !delivers(wave, channel, in)) continue;
    for (unsigned i = 0; i < in->to.words; i++)
      awaited(waits, channel, &in->to)[i] = waits->issued[channel];
  }
}
