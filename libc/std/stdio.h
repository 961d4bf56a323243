/* Standard input and output. There are no files. Every call, even to snprintf() or sscanf(), waits
 * for the host to do the work. Any thread may call these. printf() has no %n, no numbered arguments
 * and no wide characters: with those it returns -1 and sets errno to EINVAL. */
#ifndef _STDIO_H
#define _STDIO_H

#include <stdarg.h>
#include <sys/types.h>

/* There are three streams, and the host holds them. */
typedef struct __stream FILE;
#define stdout ((FILE *)1)
#define stderr ((FILE *)2)
#define stdin ((FILE *)3)
#define EOF (-1)

#define BUFSIZ 4096
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

#define __PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define __SCANF(format_at, first_at) __attribute__((format(scanf, format_at, first_at)))

__BEGIN_DECLS
__PRINTF(1, 2) int printf(const char *__restrict format, ...);
__PRINTF(2, 3) int fprintf(FILE *__restrict stream, const char *__restrict format, ...);
__PRINTF(2, 3) int sprintf(char *__restrict buffer, const char *__restrict format, ...);
__PRINTF(3, 4)
int snprintf(char *__restrict buffer, size_t size, const char *__restrict format, ...);
__PRINTF(1, 0) int vprintf(const char *__restrict format, va_list arguments);
__PRINTF(2, 0)
int vfprintf(FILE *__restrict stream, const char *__restrict format, va_list arguments);
__PRINTF(2, 0)
int vsprintf(char *__restrict buffer, const char *__restrict format, va_list arguments);
__PRINTF(3, 0)
int vsnprintf(char *__restrict buffer, size_t size, const char *__restrict format,
              va_list arguments);

int puts(const char *text);
int putchar(int c);
int fputs(const char *__restrict text, FILE *__restrict stream);
int putc(int c, FILE *stream);
int fputc(int c, FILE *stream);
size_t fwrite(const void *__restrict items, size_t size, size_t count, FILE *__restrict stream);
void perror(const char *prefix);

int fflush(FILE *stream);
/* The host decides how output is buffered, so these change nothing. */
int setvbuf(FILE *__restrict stream, char *__restrict buffer, int mode, size_t size);
void setbuf(FILE *__restrict stream, char *__restrict buffer);

__SCANF(1, 2) int scanf(const char *__restrict format, ...);
__SCANF(2, 3) int fscanf(FILE *__restrict stream, const char *__restrict format, ...);
__SCANF(2, 3) int sscanf(const char *__restrict text, const char *__restrict format, ...);
int getchar(void);
int fgetc(FILE *stream);
char *fgets(char *__restrict line, int size, FILE *__restrict stream);
__END_DECLS

#endif
