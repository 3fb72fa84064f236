/* The operators of reductions, scans and scatters, over stretches of memory. Extremes skip a NaN among the
 * terms. Only hpf_identity and hpf_combine_at take narrow integers. */
#ifndef HPF_NUMERIC_OPERATORS_H
#define HPF_NUMERIC_OPERATORS_H

#include "numeric/types.h"

hpf_number hpf_identity(int op, int type);

/* Combines all terms into *total, in an order that depends on their count alone. */
void hpf_fold(int op, int type, void *total, const void *terms, hpf_index count);

/* totals[i] = totals[i] op terms[i] */
void hpf_combine(int op, int type, void *totals, const void *terms, hpf_index count);

/* The same for totals[places[i] - begin], in order, where places[i] is in [begin, end). */
void hpf_combine_at(int op, int type, void *totals, hpf_index begin, hpf_index end, const int64_t places[],
                    const void *terms, hpf_index count);

/* Combines terms[0], terms[step], ... into *total one by one, and stores its value after each, or before it
 * if `exclusive`. `results` may be `terms`. */
void hpf_run_on(int op, int type, void *total, void *results, const void *terms, hpf_index step,
                hpf_index count, bool exclusive);

/* products[i] = conj(x[i]) * y[i] */
void hpf_multiply(int type, void *products, const void *x, const void *y, hpf_index count);

#endif
