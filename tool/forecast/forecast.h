/* Asks the runtime's planner what it would do on some number of processors. No array is allocated, and
 * nothing is sent. */
#ifndef HPF_FORECAST_H
#define HPF_FORECAST_H

#include <hpf/loop.h>
#include <hpf/mapping.h>

typedef struct hpf_layout hpf_layout;

/* What one processor has of an array's elements or of a nest's iterations: hpf_count points among those that
 * have low[d] + k * step[d] <= high[d] in each dimension. */
typedef struct {
    hpf_index count;
    hpf_index low[HPF_MAX_RANK], high[HPF_MAX_RANK], step[HPF_MAX_RANK];
} hpf_portion;

/* The target of an alignment is a layout, and tables are plain memory. Null if the mapping is invalid. */
const hpf_layout *hpf_forecast_layout(const hpf_mapping *how, int processors);
void hpf_forecast_release(const hpf_layout *layout);
/* Returns the number of axes. */
int hpf_forecast_grid(const hpf_layout *layout, int grid[]);
int hpf_forecast_owner(const hpf_layout *layout, const hpf_index index[]);
/* The end of the range of indices that starts at `index` and has one owner. */
hpf_index hpf_forecast_segment_end(const hpf_layout *layout, int dim, hpf_index index);
hpf_portion hpf_forecast_owned(const hpf_layout *layout, int processor);

/* The array at whose start a view's root points. Views of one array have the same `identity`. */
typedef struct {
    const hpf_layout *layout;
    const void *identity;
} hpf_stand_in;

typedef struct hpf_forecast hpf_forecast;

/* The processors are processes if `distributed`, and else threads. Borrows the views' offsets. */
hpf_forecast *hpf_forecast_create(const hpf_nest *nest, const hpf_stand_in arrays[], int processors,
                                  int distributed);
void hpf_forecast_destroy(hpf_forecast *forecast);

/* In order of cost. */
typedef enum { HPF_IN_SECTION, HPF_IN_SHADOW, HPF_IN_BUFFER, HPF_BY_COLLECTIVE, HPF_ON_DEMAND } hpf_way;

/* The costliest way in which any iteration reaches the view. */
hpf_way hpf_forecast_way(const hpf_forecast *forecast, int view);
hpf_portion hpf_forecast_iterations(const hpf_forecast *forecast, int processor);

typedef struct {
    hpf_index messages, bytes;
} hpf_volume;

/* Adds what the processor receives in one run with no valid shadow or buffer, to an entry for each sender.
 * Leaves out collectives, reductions and what is fetched on demand. */
void hpf_forecast_receipts(const hpf_forecast *forecast, int processor, hpf_volume from[]);

#endif
