/* Triangular nests: each trip of the outer loop stores to a row of its own, and reads earlier rows at any
 * distance.
 *
 * The body is a list of segments, and all that a row does has a position. A segment is a loop, whose trips
 * have a position each, or statements that share one. What a row does at some position depends only on what
 * earlier rows do up to that position. So bands of rows can follow each other as a pipeline:
 *
 *     if (hpf_worth_dividing(...) && hpf_triangle_fits(&nest, region) && !hpf_triangle_declines(region)) {
 *         const int threads = hpf_triangle_begin();
 *         #pragma omp parallel num_threads(threads)      (threads on)
 *         while ((tile = hpf_triangle_next()))
 *             <the tile's rows, at the tile's positions>
 *         hpf_triangle_end();
 *     }
 *
 * With processes on, the body works on plain copies, as the as-written form does, and rows are sent to all
 * copies as they are stored. Only resident arrays stay in their sections. */
#ifndef HPF_TRIANGLE_H
#define HPF_TRIANGLE_H

#include "region.h"

/* For the outer index i, the positions from hpf_first[0] + hpf_first[1] * i to before the like of hpf_end. */
typedef struct {
    hpf_index hpf_first[2], hpf_end[2];
    int hpf_columns; /* its jammed form runs so many positions together; 0 if it has none */
} hpf_segment;

/* An array of which iteration i uses row hpf_row[0] + hpf_row[1] * i. A vector's rows have one item. */
typedef struct {
    const volatile void *hpf_root;
    int hpf_flags; /* HPF_TABLE, HPF_NOTED */
    hpf_index hpf_row[2];
    hpf_index hpf_row_size, hpf_item_size; /* in bytes; a table tells the first itself */
    hpf_index hpf_items[2];                /* the first and the last that are used */
    /* Unless the scale is 0, position p uses only the items from hpf_scale * p + hpf_near[0] to the like. */
    hpf_index hpf_scale, hpf_near[2];
} hpf_row_use;

enum { HPF_NOTED = 256 }; /* plain memory, of which only the rows with HPF_NOTE_STORE are sure to exist */

/* Plain memory that the proof took to be apart from all other such memory, if either is written. */
typedef struct {
    const volatile void *hpf_root;
    int hpf_writes;
    hpf_index hpf_begin, hpf_end; /* bytes from the root */
} hpf_plain_use;

typedef struct {
    const hpf_site *hpf_at;
    const hpf_level *hpf_outer; /* its step is 1 or -1 */
    int hpf_flags;
    int hpf_jammed_rows; /* that the jammed forms run together: 4 or 8 */
    int hpf_kept_count;  /* of variables that a row takes from one position to the next */
    double hpf_accesses; /* of one row, roughly */
    int hpf_segment_count, hpf_plain_count;
    const hpf_segment *hpf_segments;
    const hpf_plain_use *hpf_plains;
    /* With processes on: all that is stored; and matrices of which each iteration only reads its own row. */
    int hpf_output_count, hpf_resident_count;
    const hpf_row_use *hpf_outputs, *hpf_residents;
} hpf_triangle;

enum {
    HPF_READS_FINISHED = 1, /* no row is read before the last position of its last segment */
    HPF_IN_TURN = 2,        /* the whole body has one position, so nothing overlaps */
    HPF_MAY_SET_ERRNO = 4
};

/* Collective. Whether the nest can run so. Borrows it until the end. With processes off there is no region.
 */
int hpf_triangle_fits(const hpf_triangle *hpf_description, hpf_region *hpf_text);
/* Collective, after a yes. Whether the nest is better run as written; its region is then open. */
int hpf_triangle_declines(hpf_region *hpf_text);
/* Collective. The first returns the number of threads. */
int hpf_triangle_begin(void);
void hpf_triangle_end(void);

enum { HPF_MOST_RESIDENTS = 4, HPF_KEPT_SIZE = 16 };
typedef struct {
    hpf_index hpf_at; /* the outer index */
    hpf_index hpf_shifts[HPF_MOST_RESIDENTS];
    char *hpf_kept;
    short *hpf_notes; /* few programs store shorts, so the compiler need not fear an alias */
} hpf_band_row;

/* Rows in their order, and positions. In a jammed tile, there are hpf_jammed_rows and a multiple of the
 * segment's hpf_columns, and all rows are in that segment at all positions. */
typedef struct {
    int hpf_jammed; /* the segment's number, or -1 */
    int hpf_count;
    const hpf_band_row *hpf_rows;
    hpf_index hpf_begin, hpf_end;
} hpf_band_tile;

/* Every thread calls this until it returns null. It waits for whatever the tile depends on. */
const hpf_band_tile *hpf_triangle_next(void);

/* Behind all the tests that lead to a tile, GCC would take its loops for cold, and hoist nothing from them.
 */
#if defined __clang__ ? __clang_major__ >= 11 : __GNUC__ >= 9
#define HPF_USUALLY(hpf_test) __builtin_expect_with_probability(hpf_test, 1, 0.99)
#else
#define HPF_USUALLY(hpf_test) (hpf_test)
#endif

/* In a loop that is not to be vectorized: it is short, or its sums would only be shuffled to keep their
 * order. */
#define HPF_STAYS_SCALAR __asm__ __volatile__("" : :)

HPF_INLINE hpf_index hpf_later(hpf_index hpf_a, hpf_index hpf_b) { return hpf_a > hpf_b ? hpf_a : hpf_b; }
HPF_INLINE hpf_index hpf_earlier(hpf_index hpf_a, hpf_index hpf_b) { return hpf_a < hpf_b ? hpf_a : hpf_b; }

/* For the row `hpf_own`: a kept variable, a pointer into a resident array, and an element of a noted one. */
#define HPF_KEPT(hpf_k, hpf_type) (*(hpf_type *)(void *)(hpf_own->hpf_kept + (hpf_k) * HPF_KEPT_SIZE))
#define HPF_RESIDENT(hpf_k, ...)                                                                             \
    ((const __typeof__(*(__VA_ARGS__)) *)((hpf_bytes)(__VA_ARGS__) + (hpf_bytes)hpf_own->hpf_shifts[hpf_k]))
#define HPF_NOTE_STORE(hpf_k, ...) (*(hpf_note_row(hpf_own, hpf_k), &(__VA_ARGS__)))
HPF_INLINE void hpf_note_row(const hpf_band_row *hpf_own, int hpf_k) { hpf_own->hpf_notes[hpf_k] = 1; }

#endif
