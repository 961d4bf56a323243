/* `gputime info`: each device, and how good its clock is. */
#include <jansson.h>
#include <stdlib.h>

#include "commands.h"
#include "lib/clock/clock.h"
#include "lib/now.h"
#include "options.h"
#include "util/duration.h"
#include "worker/runtime.h"

/* Long enough to show the drift to well under 1 ppm. */
#define DEFAULT_CALIBRATE_NS (200 * MS)

static json_t *count_or_null(uint64_t count) {
  return count == GPUTIME_UNKNOWN ? json_null() : json_integer((json_int_t)count);
}

static json_t *real_or_null(double real, bool known) {
  return known ? json_real(real) : json_null();
}

static json_t *describe(const char *id, const struct device *device, const gputime_info *info) {
  return json_pack("{ss ss ss sI sI so so so so so so so si}", "id", id, "name", device->name,
                   "target", device->target, "reported_hz", (json_int_t)info->reported_hz,
                   "frequency_hz", (json_int_t)info->frequency_hz, "measured_hz",
                   real_or_null(info->measured_hz, info->measured_hz > 0), "drift_ppm",
                   real_or_null(info->drift_ppm, info->measured_hz > 0), "processor_hz",
                   real_or_null(info->processor_hz, info->processor_hz > 0), "step_ns",
                   count_or_null(info->step_ns), "offset_ns",
                   info->frequency_hz ? json_integer(info->offset_ns) : json_null(), "error_ns",
                   count_or_null(info->error_ns), "skew_ns", count_or_null(info->skew_ns),
                   "read_cycles", info->read_cycles);
}

static void print(const char *id, const struct device *device, const gputime_info *info) {
  printf("%s, %s (%s)\n", id, device->name, device->target);
  if (device->runtime) printf("  runtime          %s\n", device->runtime);
  printf(info->reported_hz ? "  reported rate    %lu Hz\n" : "  reported rate    %lu (none)\n",
         info->reported_hz);
  if (info->measured_hz > 0)
    printf("  measured rate    %.1f Hz\n  drift            %+.2f ppm\n", info->measured_hz,
           info->drift_ppm);
  else
    puts("  measured rate    unknown\n  drift            unknown");
  printf("  step             %s\n", format_duration(info->step_ns).text);
  if (info->read_cycles) printf("  read cost        %u cycles\n", info->read_cycles);
  if (info->processor_hz > 0) printf("  processor clock  %.0f MHz\n", info->processor_hz / 1e6);
  if (!info->frequency_hz) return;
  printf(
      "  offset           %c%s from CLOCK_REALTIME\n", info->offset_ns < 0 ? '-' : '+',
      format_duration(info->offset_ns < 0 ? -(uint64_t)info->offset_ns : (uint64_t)info->offset_ns)
          .text);
  printf("  error bound      %s\n", format_duration(info->error_ns).text);
  printf("  skew seen        %s\n", format_duration(info->skew_ns).text);
}

/* Measures the device's clock. Adds the result to the JSON array `list`, or prints it if that is
 * NULL. */
static bool show(const struct device_choice *choice, json_t *list, gputime_error *error) {
  struct device *device = open_chosen_device(choice, error);
  gputime_clock *clock = device ? clock_open_device(device, &choice->clock, error) : NULL;
  if (clock) {
    gputime_info info;
    gputime_get_info(clock, &info);
    char *id = text("%s:%d", choice->backend->name, choice->ordinal);
    list ? (void)json_array_append_new(list, describe(id, device, &info))
         : print(id, device, &info);
    free(id);
  }
  gputime_close(clock);
  if (device) device->backend->close(device);
  return clock;
}

int command_info(int argc, char **argv) {
  static struct options options;
  parse_options(&options, INFO, argc, argv);
  if (options.operands.count)
    die("%s: `gputime info` takes only flags; see `gputime --help`", options.operands.at[0]);
  const struct device_choice *asked = &options.device;
  struct device_choice choice = *asked;
  if (!choice.clock.trust_reported_hz && !choice.clock.calibrate_ns)
    choice.clock.calibrate_ns = DEFAULT_CALIBRATE_NS;

  json_t *devices = options.json ? json_array() : NULL,
         *missing = options.json ? json_object() : NULL;
  for (size_t i = 0; i < COUNT_OF(BACKENDS); i++) {
    choice.backend = BACKENDS[i];
    if (asked->backend && asked->backend != choice.backend) continue;
    gputime_error error = {GPUTIME_NO_DEVICE, .message = "the driver shows no device"};
    int count = 0;
    bool ok = choice.backend->count(&count, &error) && count;
    for (int n = 0; ok && n < (options.ordinal_from ? 1 : count); n++) {
      choice.ordinal = asked->ordinal + n;
      ok = show(&choice, devices, &error);
    }
    if (ok) continue;
    if (asked->backend)
      die("--device %s: %s%s", choice.backend->name,
          !count && error.status == GPUTIME_NO_DEVICE ? "there is none: " : "", error.message);
    missing ? json_object_set_new(missing, choice.backend->name, json_string(error.message))
            : printf("%s: %s\n", choice.backend->name, error.message);
  }
  if (!options.json) return 0;
  json_t *all = json_pack("{soso}", "devices", devices, "unavailable", missing);
  json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
  putchar('\n');
  json_decref(all);
  return 0;
}
