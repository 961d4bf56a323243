/* The classes of characters in the C locale. */
#include <ctype.h>

static bool between(int c, int first, int last) { return c >= first && c <= last; }

int isascii(int c) { return between(c, 0, 127); }
int isdigit(int c) { return between(c, '0', '9'); }
int islower(int c) { return between(c, 'a', 'z'); }
int isupper(int c) { return between(c, 'A', 'Z'); }
int isgraph(int c) { return between(c, '!', '~'); }
int isprint(int c) { return between(c, ' ', '~'); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int isspace(int c) { return c == ' ' || between(c, '\t', '\r'); }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int iscntrl(int c) { return isascii(c) && !isprint(c); }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isxdigit(int c) { return isdigit(c) || between(tolower(c), 'a', 'f'); }

int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }
