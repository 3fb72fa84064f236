/* The matrix product by panels. The result stays where it is. For each panel of the inner dimension, a
 * process gets the rows of the left factor and the columns of the right one that its part needs. */
#include "library/arguments.h"
#include "numeric/product.h"

enum {
    PANEL = 256,
    PANEL_ELEMENTS = 1 << 18, /* a panel of thin factors is deeper */
    WORTH_BLAS = 1 << 18      /* multiplications */
};

typedef struct {
    hpf_matrices whole;
    bool by_blas;
} product;

static bool is_cut_by_rows(const hpf_matrices *whole) { return whole->rows >= whole->columns; }

static void multiply_part(void *context, int thread, hpf_range range) {
    (void)thread;
    const product *job = context;
    hpf_matrices part = job->whole;
    const hpf_index size = (hpf_index)hpf_type_size(part.type);
    if (is_cut_by_rows(&part)) {
        part.rows = range.end - range.begin;
        part.c = (char *)part.c + range.begin * part.c_pitch * size;
        part.a = (const char *)part.a + range.begin * part.a_pitch * size;
    } else {
        part.columns = range.end - range.begin;
        part.c = (char *)part.c + range.begin * size;
        part.b = (const char *)part.b + range.begin * size;
    }
    if (range.begin < range.end && !(job->by_blas && hpf_product_by_blas(&part)))
        hpf_product_by_tiles(&part);
}

/* A vector as a matrix, with an extent of 1 in dimension `dim`. */
static hpf_field as_matrix(hpf_work *work, const hpf_field *field, int dim) {
    hpf_field matrix = field->rank == 1 ? hpf_field_with(work, field, dim, 1) : *field;
    if (field->rank == 1)
        matrix.dims[dim].stride = dim == 0 ? matrix.dims[1].count : 1;
    return matrix;
}

/* One factor as the result's holders need it: its `inner` dimension whole, and the other like the result's.
 */
typedef struct {
    hpf_field factor, panel;
    int inner;
    bool is_there; /* the factor lies so itself, and has the right type */
} operand;

static operand prepare(hpf_work *work, const hpf_field *factor, int inner, const hpf_field *result,
                       hpf_index depth) {
    const hpf_field outer = hpf_field_without(work, result, inner);
    hpf_field model = hpf_field_with(work, &outer, inner, factor->dims[inner].extent);
    operand made = {.factor = hpf_field_as(work, factor, result->type), .inner = inner};
    made.is_there = factor->kind == HPF_EVERYWHERE || hpf_fields_alike(work, factor, &model);
    if (made.is_there) {
        made.panel = hpf_field_fetch(work, &made.factor, &model);
    } else {
        model = hpf_field_with(work, &outer, inner, depth);
        made.panel = hpf_field_create(work, &model, result->type);
    }
    return made;
}

static const void *panel_at(const hpf_work *work, const operand *from, hpf_index first) {
    if (from->is_there)
        return from->panel.origin + first * from->panel.dims[from->inner].stride * from->panel.element;
    hpf_field_move(work, &from->panel, &from->factor, from->inner, first);
    return from->panel.origin;
}

static void clear_rows(void *context, int thread, hpf_range rows) {
    (void)thread;
    const hpf_field *c = context;
    for (hpf_index row = rows.begin; row < rows.end; row++)
        memset(c->origin + row * c->dims[0].stride * c->element, 0, c->dims[1].count * c->element);
}

/* c has a wide type. */
static void multiply(hpf_call *call, const hpf_field *c, const hpf_field *a, const hpf_field *b) {
    hpf_work *work = &call->work;
    const hpf_index inner = a->dims[1].extent,
                    longest = hpf_max(hpf_max(c->dims[0].extent, c->dims[1].extent), 1);
    hpf_index depth = hpf_min(hpf_max(PANEL, PANEL_ELEMENTS / longest), inner);
    const operand left = prepare(work, a, 1, c, depth), right = prepare(work, b, 0, c, depth);
    depth = left.is_there && right.is_there ? inner : depth;

    product job = {.whole = {.type = c->type,
                             .rows = c->dims[0].count,
                             .columns = c->dims[1].count,
                             .c = c->origin,
                             .c_pitch = c->dims[0].stride,
                             .a_pitch = left.panel.dims[0].stride,
                             .b_pitch = right.panel.dims[0].stride}};
    int threads = hpf_work_threads(work, c->held * hpf_min(depth, PANEL));
    hpf_run_parts(threads, job.whole.rows, clear_rows, (void *)c);
    /* The bits of a BLAS's sums depend on the sizes of its operands. */
    job.by_blas = hpf_blas_takes(c->type) && !hpf_call_has(call, HPF_REPRODUCIBLE) &&
                  (double)c->held * (double)inner >= WORTH_BLAS && hpf_blas_open(1);
    threads = job.by_blas ? hpf_blas_open(threads) : threads;
    for (hpf_index first = 0; first < inner; first += depth) {
        job.whole.a = panel_at(work, &left, first);
        job.whole.b = panel_at(work, &right, first);
        job.whole.depth = hpf_min(depth, inner - first);
        if (c->held > 0)
            hpf_run_parts(threads, hpf_max(job.whole.rows, job.whole.columns), multiply_part, &job);
    }
}

void hpf_library_matmul(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    if (call.source.rank != 1)
        hpf_require_rank(&call, &call.source, 2);
    if (call.other.rank != 1 || call.source.rank == 1)
        hpf_require_rank(&call, &call.other, 2);
    const hpf_field a = as_matrix(work, &call.source, 0), b = as_matrix(work, &call.other, 1);
    if (a.dims[1].extent != b.dims[0].extent)
        hpf_fail(&work->site, "'%s' needs equal inner extents, but '%s' has %td and '%s' has %td",
                 work->routine, a.name, a.dims[1].extent, b.name, b.dims[0].extent);
    hpf_field shape = {.rank = call.source.rank + call.other.rank - 2, .dims = {a.dims[0]}};
    shape.dims[call.source.rank - 1] = b.dims[1];
    hpf_require_shape(&call, &call.result, &shape);

    const hpf_field result = as_matrix(work, &call.result, call.other.rank == 1);
    const hpf_field model = result.kind == HPF_EVERYWHERE ? hpf_field_in_blocks(work, &result) : result;
    const int type = hpf_type_common(hpf_type_common(a.type, b.type), result.type);
    const hpf_field c =
        type == result.type ? hpf_field_stage(work, &result, &model) : hpf_field_create(work, &model, type);
    multiply(&call, &c, &a, &b);
    hpf_field_deliver(work, &result, &c);
}
