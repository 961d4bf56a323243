/* Filling in a gputime_error: see error.h. */
#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void fill(gputime_error *error, gputime_error value,
                                                       const char *format, va_list arguments) {
  if (!error) return;
  vsnprintf(value.message, sizeof value.message, format, arguments);
  size_t used = strlen(value.message);
  if (value.call)
    snprintf(value.message + used, sizeof value.message - used, " (%s returned %d)", value.call,
             value.vendor_code);
  *error = value;
}

bool fail(gputime_error *error, gputime_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fill(error, (gputime_error){.status = status}, format, arguments);
  va_end(arguments);
  return false;
}

bool fail_call(gputime_error *error, gputime_status status, const char *call, int vendor_code,
               const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fill(error, (gputime_error){.status = status, .call = call, .vendor_code = vendor_code}, format,
       arguments);
  va_end(arguments);
  return false;
}
