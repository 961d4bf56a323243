/* Writes a test report as googletest's XML, with libxml2. */
#include <ctype.h>
#include <dlfcn.h>
#include <libxml/xmlwriter.h>
#include <stdlib.h>

#include "notation.h"
#include "util/util.h"

#define XML_FUNCTIONS(X)         \
  X(xmlFreeTextWriter)           \
  X(xmlNewTextWriter)            \
  X(xmlOutputBufferCreateFile)   \
  X(xmlTextWriterEndDocument)    \
  X(xmlTextWriterEndElement)     \
  X(xmlTextWriterSetIndent)      \
  X(xmlTextWriterStartDocument)  \
  X(xmlTextWriterStartElement)   \
  X(xmlTextWriterWriteAttribute) \
  X(xmlTextWriterWriteElement)   \
  X(xmlTextWriterWriteString)

static struct {
#define DECLARE(name) __typeof__(name) *name;
  XML_FUNCTIONS(DECLARE)
} xml;

static xmlTextWriterPtr writer;

/* libxml2 is loaded only here, after the last worker has gone. It brings in ICU and a libstdc++. To
 * link them would slow every start, and that libstdc++ would displace the one that a vendor's
 * runtime comes with. */
static void start(FILE *file) {
  void *library = dlopen(GPUTIME_LIBXML2, RTLD_NOW);
  if (!library) die("%s; install libxml2, or ask for a JSON report", dlerror());
#define FIND(name) *(void **)&xml.name = dlsym(library, #name);
  XML_FUNCTIONS(FIND)
  writer = need(xml.xmlNewTextWriter(xml.xmlOutputBufferCreateFile(file, NULL)));
  xml.xmlTextWriterSetIndent(writer, true);
  xml.xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL);
}

static void open_node(enum node node) {
  static const char *const ELEMENTS[] = {"testsuites", "testsuite", "testcase",
                                         "failure",    "skipped",   "error"};
  xml.xmlTextWriterStartElement(writer, BAD_CAST ELEMENTS[node]);
}

static void set_string(const char *key, const char *value) {
  xml.xmlTextWriterWriteAttribute(writer, BAD_CAST key, BAD_CAST value);
}

static void set_keyword(const char *key, const char *capitals) {
  char word[32] = "";
  for (size_t i = 0; capitals[i] && i + 1 < sizeof word; i++) word[i] = (char)tolower(capitals[i]);
  set_string(key, word);
}

static void set_count(const char *key, uint64_t value) {
  char digits[32];
  snprintf(digits, sizeof digits, "%lu", value);
  set_string(key, digits);
}

static void close_node(enum node node, const char *text) {
  if (text && node == NODE_TEST) {
    xml.xmlTextWriterWriteElement(writer, BAD_CAST "system-out", BAD_CAST text);
  } else if (text) { /* Some readers show the attribute, and some the element's text. */
    set_string("message", text);
    xml.xmlTextWriterWriteString(writer, BAD_CAST text);
  }
  xml.xmlTextWriterEndElement(writer);
}

static void finish(void) {
  xml.xmlTextWriterEndDocument(writer);
  xml.xmlFreeTextWriter(writer);
}

const struct notation xml_notation = {start,     open_node,  set_string, set_keyword,
                                      set_count, set_string, close_node, finish};
