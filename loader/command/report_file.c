/* Names the report's file, and writes it however the command ends. */
#include "report_file.h"

#include <stdlib.h>
#include <string.h>

#include "report/report.h"
#include "schedulers.h"
#include "util/files.h"
#include "util/signals.h"

static struct {
  const struct options *options;
  struct plan *plan;
  const char *path; /* NULL until it has been opened. */
  bool xml;
  bool busy; /* The report is being opened or written, so a die() must not write it again. */
} report;

/* What to call a report that goes in a folder: the first operand's file name. For "." or "tests/"
 * that is the folder's own name. */
static const char *name_of_run(const struct options *options) {
  char *real = options->operands.count ? realpath(options->operands.at[0], NULL) : NULL;
  const char *name = real ? basename(keep(real)) : "";
  if (real && !is_folder(real)) name = basename(options->operands.at[0]);
  return *name && *name != '.' ? name : "test_detail";
}

/* The report's path, from "xml", "xml:FILE" or "xml:FOLDER/", or the same with json. Also sets
 * report.xml. */
static const char *name_report(const struct options *options) {
  size_t length = strcspn(options->output, ":");
  const char *kind = WORD("%.*s", (int)length, options->output);
  const char *given = options->output + length + (options->output[length] != 0);
  report.xml = !strcasecmp(kind, "xml");
  if (!report.xml && strcasecmp(kind, "json") != 0)
    die("--gtest_output: \"%s\" is no kind of report; give xml:FILE or json:FILE", options->output);

  const char *extension = report.xml ? ".xml" : ".json";
  if (!*given) return path_for_rank(options, WORD("test_detail%s", extension));
  if (!ends_with(given, "/") && !is_folder(given)) return path_for_rank(options, given);
  /* As in googletest, runs that share a folder each get a name of their own. */
  const char *path =
      path_for_rank(options, WORD("%s/%s%s", given, name_of_run(options), extension));
  return create_fresh_file(WORD("%.*s", (int)(strlen(path) - strlen(extension)), path), extension);
}

void report_file_open(void) {
  if (report.path || !report.options->output) return;
  report.busy = true;
  claim_report(report.path = name_report(report.options));
  report.busy = false;
}

void report_file_close(void) {
  report_file_open();
  report.busy = true;
  if (report.path) write_report(report.plan, report.path, report.xml);
}

static void close_early(const char *cause) {
  if (report.busy) return;
  /* An interrupt during a test has failed that test, so the report needs no error as well. */
  if (!interrupted || !report.plan->failed) plan_set_error(report.plan, cause);
  report_file_close();
}

void report_file_guard(const struct options *options, struct plan *plan) {
  report.options = options;
  report.plan = plan;
  *plan = (struct plan){&options->plan, .started = time(NULL)};
  before_untimely_end(close_early);
}
