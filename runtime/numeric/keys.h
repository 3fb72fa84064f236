/* Sorting keys: unsigned words whose order is that of the values that they stand for. */
#ifndef HPF_NUMERIC_KEYS_H
#define HPF_NUMERIC_KEYS_H

#include "numeric/types.h"

/* An item is a key, its most significant word first, and then perhaps a load that travels with it. */
typedef struct {
    int type; /* wide, and neither float nor complex */
    bool falling;
    int key_words, words;
} hpf_items;

enum { HPF_MOST_KEY_WORDS = 3 };

static inline int hpf_key_words(int type) { return type == HPF_LONG_DOUBLE ? HPF_MOST_KEY_WORDS : 1; }

/* Both zeros have one key, and so have all NaNs, which come last in either direction. Returns whether
 * hpf_keys_decode would give back the same bits. */
bool hpf_keys_encode(const hpf_items *form, uint64_t items[], const void *values, hpf_index count);
void hpf_keys_decode(const hpf_items *form, void *values, const uint64_t items[], hpf_index count);

/* One pass of a radix sort looks at the digit of HPF_DIGIT_BITS that starts at bit `shift` of a word. */
enum { HPF_DIGIT_BITS = 11, HPF_DIGITS = 1 << HPF_DIGIT_BITS };
typedef struct {
    int words, word, shift;
} hpf_digit;

void hpf_digits_count(hpf_digit digit, hpf_index counts[HPF_DIGITS], const uint64_t items[], hpf_index count);
/* Copies each item to the next place for its digit. */
void hpf_digits_deal(hpf_digit digit, hpf_index next[HPF_DIGITS], uint64_t to[], const uint64_t items[],
                     hpf_index count);

#endif
