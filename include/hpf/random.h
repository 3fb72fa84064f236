/* The random numbers of <hpf.h>. Each is a function of three integers of up to 64 bits, and there is no
 * state.
 *
 * double hpf_random_uniform(seed, stream, counter)        Above 0 and below 1.
 * double hpf_random_normal(seed, stream, counter)         With mean 0 and variance 1.
 * hpf_uint64 hpf_random_bits(seed, stream, counter)       64 bits.
 * hpf_uint32 hpf_random_word(seed, stream, counter, k)    Word k, from 0 to 3, of the generator's 128 bits.
 *
 * The generator is Philox4x32-10 of Salmon, Moraes, Dror and Shaw. The seed is its key. Its counter holds
 * `counter` and then `stream`, low words first. All is inline, and needs neither hpfcc nor a library. */
#ifndef HPF_RANDOM_H
#define HPF_RANDOM_H

#if defined __GNUC__ && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#ifdef __GNUC__
typedef __UINT32_TYPE__ hpf_uint32;
__extension__ typedef __UINT64_TYPE__ hpf_uint64;
#define HPF_RANDOM_FUNCTION static __inline__ __attribute__((__always_inline__, __const__, __unused__))
#else
typedef unsigned hpf_uint32;
typedef unsigned long long hpf_uint64;
#define HPF_RANDOM_FUNCTION static
#endif

/* Four words of 32 bits. Clang's vectors multiply them fastest in wider lanes. */
typedef struct {
#ifdef __clang__
    hpf_uint64 hpf_0, hpf_1, hpf_2, hpf_3;
#else
    hpf_uint32 hpf_0, hpf_1, hpf_2, hpf_3;
#endif
} hpf_philox_block;

HPF_RANDOM_FUNCTION hpf_philox_block hpf_philox_round(hpf_philox_block hpf_x, hpf_uint64 hpf_key,
                                                      hpf_uint32 hpf_round) {
    const hpf_uint64 hpf_p = (hpf_uint64)hpf_x.hpf_0 * 0xD2511F53U,
                     hpf_q = (hpf_uint64)hpf_x.hpf_2 * 0xCD9E8D57U;
    hpf_philox_block hpf_y;
    hpf_y.hpf_0 = (hpf_uint32)(hpf_q >> 32) ^ hpf_x.hpf_1 ^ ((hpf_uint32)hpf_key + hpf_round * 0x9E3779B9U);
    hpf_y.hpf_1 = (hpf_uint32)hpf_q;
    hpf_y.hpf_2 =
        (hpf_uint32)(hpf_p >> 32) ^ hpf_x.hpf_3 ^ ((hpf_uint32)(hpf_key >> 32) + hpf_round * 0xBB67AE85U);
    hpf_y.hpf_3 = (hpf_uint32)hpf_p;
    return hpf_y;
}

/* No function here has a loop, which would keep the caller's from being vectorized. */
HPF_RANDOM_FUNCTION hpf_philox_block hpf_philox(hpf_uint64 hpf_seed, hpf_uint64 hpf_stream,
                                                hpf_uint64 hpf_counter) {
    hpf_philox_block hpf_x;
    hpf_x.hpf_0 = (hpf_uint32)hpf_counter;
    hpf_x.hpf_1 = (hpf_uint32)(hpf_counter >> 32);
    hpf_x.hpf_2 = (hpf_uint32)hpf_stream;
    hpf_x.hpf_3 = (hpf_uint32)(hpf_stream >> 32);
    hpf_x = hpf_philox_round(hpf_philox_round(hpf_x, hpf_seed, 0), hpf_seed, 1);
    hpf_x = hpf_philox_round(hpf_philox_round(hpf_x, hpf_seed, 2), hpf_seed, 3);
    hpf_x = hpf_philox_round(hpf_philox_round(hpf_x, hpf_seed, 4), hpf_seed, 5);
    hpf_x = hpf_philox_round(hpf_philox_round(hpf_x, hpf_seed, 6), hpf_seed, 7);
    return hpf_philox_round(hpf_philox_round(hpf_x, hpf_seed, 8), hpf_seed, 9);
}

/* (k + 1/2) / 2^52, where k is the top 52 bits of two words. They become the fraction of a number between 1
 * and 2, so nothing is rounded. */
HPF_RANDOM_FUNCTION double hpf_philox_fraction(hpf_uint64 hpf_low, hpf_uint64 hpf_high) {
    union {
        hpf_uint64 hpf_bits;
        double hpf_value;
    } hpf_x;
    hpf_x.hpf_bits = (hpf_uint64)0x3FF << 52 | hpf_high << 20 | hpf_low >> 12;
    return hpf_x.hpf_value - (1 - 1 / 9007199254740992.0);
}

/* sqrt(-2 log u). Like the sine below, it divides wherever a polynomial would multiply and add. No compiler
 * fuses that, so vectors, scalars and all machines give the same bits. */
HPF_RANDOM_FUNCTION double hpf_philox_radius(double hpf_u) {
    union {
        hpf_uint64 hpf_bits;
        double hpf_value;
    } hpf_x;
    hpf_uint64 hpf_exponent;
    double hpf_s, hpf_z, hpf_q, hpf_square, hpf_root;
    /* u = m 2^e, with m between 0.707 and 1.414. */
    hpf_x.hpf_value = hpf_u;
    hpf_exponent = (hpf_x.hpf_bits + ((hpf_uint64)0x95F62 << 32)) >> 52;
    hpf_x.hpf_bits += (1023 - hpf_exponent) << 52;
    /* log m = 2 atanh s = 2 s / q, by Gauss's continued fraction. */
    hpf_s = (hpf_x.hpf_value - 1) / (hpf_x.hpf_value + 1);
    hpf_z = hpf_s * hpf_s;
    hpf_q = 7 - 16 * hpf_z / (9 - 25 * hpf_z / (11 - 36 * hpf_z / 12.9));
    hpf_q = 1 - hpf_z / (3 - 4 * hpf_z / (5 - 9 * hpf_z / hpf_q));
    hpf_square = (1023 - (int)hpf_exponent) / 0.72134752044448170 - 4 * hpf_s / hpf_q;
    /* Halving the bits gives the root within 4%, and each of Heron's steps doubles its digits. */
    hpf_x.hpf_value = hpf_square;
    hpf_x.hpf_bits = (hpf_x.hpf_bits >> 1) + ((hpf_uint64)0x1FF76980 << 32);
    hpf_root = (hpf_x.hpf_value + hpf_square / hpf_x.hpf_value) / 2;
    hpf_root = (hpf_root + hpf_square / hpf_root) / 2;
    return (hpf_root + hpf_square / hpf_root) / 2;
}

HPF_RANDOM_FUNCTION hpf_uint32 hpf_random_word(hpf_uint64 hpf_seed, hpf_uint64 hpf_stream,
                                               hpf_uint64 hpf_counter, int hpf_k) {
    const hpf_philox_block hpf_x = hpf_philox(hpf_seed, hpf_stream, hpf_counter);
    return (hpf_uint32)(hpf_k & 2 ? (hpf_k & 1 ? hpf_x.hpf_3 : hpf_x.hpf_2)
                                  : (hpf_k & 1 ? hpf_x.hpf_1 : hpf_x.hpf_0));
}

HPF_RANDOM_FUNCTION hpf_uint64 hpf_random_bits(hpf_uint64 hpf_seed, hpf_uint64 hpf_stream,
                                               hpf_uint64 hpf_counter) {
    const hpf_philox_block hpf_x = hpf_philox(hpf_seed, hpf_stream, hpf_counter);
    return (hpf_uint64)hpf_x.hpf_1 << 32 | hpf_x.hpf_0;
}

HPF_RANDOM_FUNCTION double hpf_random_uniform(hpf_uint64 hpf_seed, hpf_uint64 hpf_stream,
                                              hpf_uint64 hpf_counter) {
    const hpf_philox_block hpf_x = hpf_philox(hpf_seed, hpf_stream, hpf_counter);
    return hpf_philox_fraction(hpf_x.hpf_0, hpf_x.hpf_1);
}

/* Box and Muller's sqrt(-2 log u) sin(pi (v - 1/2)), with u from words 0 and 1, and v from the others. */
HPF_RANDOM_FUNCTION double hpf_random_normal(hpf_uint64 hpf_seed, hpf_uint64 hpf_stream,
                                             hpf_uint64 hpf_counter) {
    const hpf_philox_block hpf_x = hpf_philox(hpf_seed, hpf_stream, hpf_counter);
    /* The tangent t of half the angle is h / q, by Lambert's continued fraction. The sine is 2 / (t + 1/t).
     */
    const double hpf_h = (hpf_philox_fraction(hpf_x.hpf_2, hpf_x.hpf_3) - 0.5) * 1.5707963267948966;
    const double hpf_z = hpf_h * hpf_h, hpf_tail = 7 - hpf_z / (9 - hpf_z / (11 - hpf_z / 12.96));
    const double hpf_q = 1 - hpf_z / (3 - hpf_z / (5 - hpf_z / hpf_tail));
    return 2 * hpf_philox_radius(hpf_philox_fraction(hpf_x.hpf_0, hpf_x.hpf_1)) /
           (hpf_h / hpf_q + hpf_q / hpf_h);
}

#endif
