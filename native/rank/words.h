/* hpcrun percent-encodes what it sends, because launchers give meaning to some words. */
#ifndef HPCR_RANK_WORDS_H
#define HPCR_RANK_WORDS_H

#include <stdlib.h>

/* In place. A lone % is the empty string. */
static inline char *hpcr_decode_word(char *word) {
  char *to = word;
  for (const char *from = word; *from; from++) {
    if (*from != '%') {
      *to++ = *from;
    } else if (from[1] && from[2]) {
      *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
      from += 2;
    }
  }
  *to = '\0';
  return word;
}

#endif
