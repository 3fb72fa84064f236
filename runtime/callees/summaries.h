/* The summaries that the program's files have registered. Any thread may ask. */
#ifndef HPF_CALLEES_SUMMARIES_H
#define HPF_CALLEES_SUMMARIES_H

#include "base/vector.h"
#include "process/unload.h"
#include <hpf/callees.h>

/* It never changes or goes away, even if its library is unloaded. */
typedef struct {
    hpf_summary summary;
    const hpf_reach_span *spans;
    const void *origin; /* the table that it was copied from */
} hpf_known;

typedef HPF_VECTOR(const hpf_known *) hpf_known_list;

/* Grows with each registration and unloading, after which earlier answers may be out of date. */
unsigned hpf_summaries_generation(void);

/* Null if it has no summary. */
const hpf_known *hpf_summary_at(hpf_function address);

/* Adds the functions with this name or type that the list lacks, and returns whether there are any at all. */
bool hpf_summaries_add_named(hpf_known_list *list, const char *name, size_t length);
void hpf_summaries_add(hpf_known_list *list, const hpf_known *known);

/* Adds all that the listed functions may call. Returns the name of one that has no summary, within its list,
 * or null. */
const char *hpf_summaries_add_callees(hpf_known_list *list);

/* Whether the parameter takes mapped arrays as they are. `known` may be null. */
bool hpf_summary_accepts(const hpf_known *known, int parameter);
bool hpf_summary_accepts_in_loop(const hpf_known *known, int parameter);

/* Whether the bytes that it touches behind the parameter are [*low, *high), whatever the other arguments are.
 */
bool hpf_summary_reaches(const hpf_known *known, int parameter, hpf_index *low, hpf_index *high);

void hpf_summaries_unload(hpf_module library);

#endif
