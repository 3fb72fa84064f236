// Layouts give every element the owner that the language's formulas name, for all formats and alignments, and
// the queries about one dimension agree with each other.
#include "random_mappings.h"
#include <malloc.h>
#include <string.h>

static void check_runs(const hpf_layout *layout, int dim, int coordinate, const int owners[]) {
    hpf_index count = 0, segments = 0, positions[LONGEST_TABLE];
    hpf_range hull = {0, 0};
    for (hpf_index i = 0; i < layout->dims[dim].extent; i++)
        if (owners[i] == coordinate) {
            hull = (hpf_range){count ? hull.begin : i, i + 1};
            segments += i == hpf_dim_segment(layout, dim, i).begin;
            positions[i] = count++;
            CHECK(hpf_dim_position(layout, dim, i) == positions[i]);
        }
    hpf_range found = hpf_dim_hull(layout, dim, coordinate);
    CHECK(found.begin == hull.begin && found.end == hull.end);
    CHECK(hpf_dim_count(layout, dim, coordinate) == count);
    CHECK(!hpf_dim_is_contiguous(layout, dim) || hull.end - hull.begin == count);
    hpf_runs runs = hpf_dim_runs(layout, dim, coordinate);
    CHECK(hpf_runs_size(&runs) == count && (hpf_index)runs.count <= 2 * segments);
    for (size_t r = 0; r < runs.count; r++) {
        hpf_run run = runs.items[r];
        CHECK(r == 0 || runs.items[r - 1].first < run.first);
        for (hpf_index k = 0, i = run.first; k < run.count; k++, i += run.step) {
            CHECK(i >= hull.begin && i < hull.end && owners[i] == coordinate);
            CHECK(positions[i] == run.local + k * run.local_step);
            positions[i] = -1;
        }
    }
    HPF_FREE(&runs);
}

static void check_ranges(const hpf_layout *layout, int dim, const int owners[]) {
    hpf_index extent = layout->dims[dim].extent, index = pick(0, extent - 1);
    hpf_range segment = hpf_dim_segment(layout, dim, index);
    CHECK(hpf_dim_locate(layout, dim, index).owner == owners[index]);
    CHECK(0 <= segment.begin && segment.begin <= index && index < segment.end && segment.end <= extent);
    for (hpf_index i = segment.begin; i < segment.end; i++)
        CHECK(owners[i] == owners[index]);
    hpf_range indices = {index, pick(index + 1, extent)}, tight = {owners[index], 0};
    for (hpf_index i = indices.begin; i < indices.end; i++)
        tight = (hpf_range){hpf_min(tight.begin, owners[i]), hpf_max(tight.end, owners[i] + 1)};
    hpf_range found = hpf_dim_owners(layout, dim, indices);
    CHECK(found.begin <= tight.begin && found.end >= tight.end);
    CHECK(!hpf_dim_is_contiguous(layout, dim) || (found.begin == tight.begin && found.end == tight.end));
}

static void check_dimension(const hpf_layout *layout, int dim) {
    int owners[LONGEST_TABLE], axis = layout->dims[dim].axis, coordinates = axis < 0 ? 1 : layout->grid[axis];
    hpf_index extent = layout->dims[dim].extent;
    for (hpf_index i = 0; i < extent; i++) {
        owners[i] = hpf_dim_owner(layout, dim, i);
        CHECK(owners[i] >= 0 && owners[i] < coordinates);
    }
    for (int round = 0; round < 3; round++) {
        check_runs(layout, dim, (int)pick(0, coordinates - 1), owners);
        if (extent > 0) {
            check_runs(layout, dim, owners[pick(0, extent - 1)], owners);
            check_ranges(layout, dim, owners);
        }
    }
}

static void check_random_layout(void) {
    static model mapping;
    int rank = (int)(pick(0, 1) ? 1 : pick(2, HPF_MAX_RANK)), by_dim[HPF_MAX_RANK];
    int processors = (int)(pick(0, 15) ? pick(1, 24) : pick(25, 1000000)), grid_size = 1;
    hpf_index extents[HPF_MAX_RANK], index[HPF_MAX_RANK];
    pick_shape(rank, extents);
    pick_model(&mapping, rank, extents);
    const hpf_layout *layout = layout_of(&mapping, processors), *again = layout_of(&mapping, processors);
    CHECK(layout == again);
    for (int axis = 0; axis < layout->axis_count; axis++)
        grid_size *= layout->grid[axis];
    CHECK(layout->axis_count == 0 || grid_size == processors);
    extents[0] += pick(1, 20);
    const hpf_layout *longer = hpf_layout_resize(layout, extents);
    for (hpf_index offset = 0; offset < element_count(layout); offset++) {
        element_at(layout, offset, index);
        int owner = hpf_layout_owner(layout, index);
        CHECK(owner == model_owner(&mapping, layout->grid, index) &&
              owner == hpf_layout_owner(longer, index));
        CHECK(hpf_layout_place(layout, owner, by_dim) && hpf_layout_holder(layout, by_dim) == owner);
    }
    for (int dim = 0; dim < rank; dim++)
        check_dimension(layout, dim);
    check_dimension(longer, 0);
    hpf_layout_release(layout);
    hpf_layout_release(again);
    hpf_layout_release(longer);
}

static bool grid_is(int processors, int rank, const hpf_index requested[], const int expected[]) {
    int grid[HPF_MAX_RANK];
    hpf_grid_choose(processors, rank, requested, grid);
    return memcmp(grid, expected, (size_t)rank * sizeof *grid) == 0;
}

static void check_grids(void) {
    const hpf_index any = HPF_DERIVED, balanced[] = {any, any, any, any, any, any, any};
    CHECK(grid_is(6, 2, balanced, (int[]){3, 2}) && grid_is(7, 2, balanced, (int[]){7, 1}));
    CHECK(grid_is(72, 2, balanced, (int[]){9, 8}) && grid_is(12, 3, balanced, (int[]){3, 2, 2}));
    CHECK(grid_is(1000000, 3, balanced, (int[]){100, 100, 100}));
    CHECK(grid_is(4, 7, balanced, (int[]){2, 2, 1, 1, 1, 1, 1}));
    CHECK(grid_is(12, 2, (hpf_index[]){1, 12}, (int[]){1, 12}) &&
          grid_is(6, 2, (hpf_index[]){3, 4}, (int[]){2, 3}));
    CHECK(grid_is(16, 2, (hpf_index[]){2, any}, (int[]){2, 8}) &&
          grid_is(7, 2, (hpf_index[]){2, any}, (int[]){1, 7}));
    CHECK(grid_is(24, 3, (hpf_index[]){any, 2, any}, (int[]){4, 2, 3}));
}

static const hpf_layout *cyclic_layout(hpf_index extent, hpf_index length, int processors) {
    return hpf_layout_distribute(1, &extent,
                                 &(hpf_format){.hpf_kind = HPF_CYCLIC, .hpf_sized = 1, .hpf_length = length},
                                 &(hpf_arrangement){0}, processors);
}

/* Far too long to visit: only closed forms finish. */
static void check_long_dimension(hpf_index length, hpf_index scale, size_t most_runs) {
    const hpf_index template_extent = (hpf_index)1 << 45;
    hpf_index extent = template_extent / (scale < 0 ? -scale : scale);
    const hpf_layout *target = cyclic_layout(template_extent, length, 1000000);
    const hpf_layout *layout =
        hpf_layout_align(1, &extent, target, &(hpf_alignment){0, scale, scale < 0 ? template_extent - 1 : 0});
    int coordinate = hpf_dim_owner(layout, 0, pick(0, extent - 1));
    hpf_runs runs = hpf_dim_runs(layout, 0, coordinate);
    CHECK(runs.count <= most_runs && hpf_runs_size(&runs) == hpf_dim_count(layout, 0, coordinate));
    for (size_t r = 0; r < runs.count; r++) {
        hpf_run run = runs.items[r];
        hpf_index k = pick(0, run.count - 1), index = run.first + k * run.step;
        CHECK(hpf_dim_owner(layout, 0, index) == coordinate);
        CHECK(hpf_dim_position(layout, 0, index) == run.local + k * run.local_step);
    }
    HPF_FREE(&runs);
    hpf_layout_release(layout);
    hpf_layout_release(target);
}

static void check_sharing(void) {
    const hpf_layout *layout = cyclic_layout(1000, 3, 4);
    unsigned long id = layout->id;
    hpf_layout_release(layout);
    layout = cyclic_layout(1000, 3, 4);
    CHECK(layout->id == id);
    hpf_layout_release(layout);
    size_t before = mallinfo2().uordblks;
    for (hpf_index extent = 1; extent < 50000; extent++)
        hpf_layout_release(cyclic_layout(extent, extent / 9 + 1, 4));
    CHECK(mallinfo2().uordblks < before + 200000);
}

int main(void) {
    test_start();
    for (int round = 0; round < 6000; round++)
        check_random_layout();
    check_grids();
    check_long_dimension(1, 1, 1);
    check_long_dimension(5, -3, 5);
    check_long_dimension(1 << 22, 1, 9);
    check_long_dimension(1 << 22, -7, 9);
    check_sharing();
    return 0;
}
