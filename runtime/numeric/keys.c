/* Making keys of values, and the two loops of a radix sort. */
#include "numeric/keys.h"
#include <math.h>
#include <string.h>

static const uint64_t sign = (uint64_t)1 << 63;

/* The exponent, then the significand in two halves, which hold any format of long double. */
static void encode_long_double(uint64_t key[], long double value, uint64_t flip) {
    int exponent = 1 << 20;
    const long double scaled = isfinite(value) ? frexpl(fabsl(value), &exponent) * 0x1p64L : 0;
    key[0] = value == 0 ? sign : sign + (1 << 20) + (uint64_t)exponent;
    key[1] = (uint64_t)scaled;
    key[2] = (uint64_t)((scaled - (long double)key[1]) * 0x1p64L);
    for (int k = 0; k < HPF_MOST_KEY_WORDS; k++)
        key[k] = isnan(value) ? UINT64_MAX : (value < 0 ? ~key[k] : key[k]) ^ flip;
}

bool hpf_keys_encode(const hpf_items *form, uint64_t items[], const void *values, hpf_index count) {
    const uint64_t flip = (form->falling ? UINT64_MAX : 0) ^ (form->type == HPF_INT64 ? sign : 0);
    const hpf_index words = form->words;
    bool is_exact = form->type != HPF_LONG_DOUBLE;
    if (form->type == HPF_LONG_DOUBLE) {
        for (hpf_index i = 0; i < count; i++)
            encode_long_double(&items[i * words], ((const long double *)values)[i], flip);
    } else if (form->type == HPF_DOUBLE) {
        for (hpf_index i = 0; i < count; i++) {
            const double value = ((const double *)values)[i];
            uint64_t bits;
            memcpy(&bits, &value, sizeof bits);
            is_exact &= bits != sign && !isnan(value);
            items[i * words] = isnan(value) ? UINT64_MAX : (value < 0 ? ~bits : bits | sign) ^ flip;
        }
    } else {
        for (hpf_index i = 0; i < count; i++)
            items[i * words] = ((const uint64_t *)values)[i] ^ flip;
    }
    return is_exact;
}

void hpf_keys_decode(const hpf_items *form, void *values, const uint64_t items[], hpf_index count) {
    const uint64_t flip = (form->falling ? UINT64_MAX : 0) ^ (form->type == HPF_INT64 ? sign : 0);
    for (hpf_index i = 0; i < count; i++) {
        uint64_t bits = items[i * form->words] ^ flip;
        if (form->type == HPF_DOUBLE)
            bits = bits & sign ? bits ^ sign : ~bits;
        memcpy((uint64_t *)values + i, &bits, sizeof bits);
    }
}

void hpf_digits_count(hpf_digit digit, hpf_index counts[HPF_DIGITS], const uint64_t items[],
                      hpf_index count) {
    memset(counts, 0, HPF_DIGITS * sizeof *counts);
    for (hpf_index i = 0; i < count; i++)
        counts[(items[i * digit.words + digit.word] >> digit.shift) % HPF_DIGITS]++;
}

HPF_INLINE void deal(hpf_digit digit, size_t words, hpf_index next[], uint64_t to[], const uint64_t items[],
                     hpf_index count) {
    for (const uint64_t *item = items; item < items + count * words; item += words)
        memcpy(to + next[(item[digit.word] >> digit.shift) % HPF_DIGITS]++ * words, item,
               words * sizeof *item);
}

void hpf_digits_deal(hpf_digit digit, hpf_index next[HPF_DIGITS], uint64_t to[], const uint64_t items[],
                     hpf_index count) {
    if (digit.words == 1)
        deal(digit, 1, next, to, items, count);
    else if (digit.words == 2)
        deal(digit, 2, next, to, items, count);
    else
        deal(digit, (size_t)digit.words, next, to, items, count);
}
