/* Diffusion on an unstructured mesh, which is known only by its list of edges.
 *
 * Each edge gathers the heat of its two nodes, and adds a flux into both. The mesh here is a triangulated
 * torus, numbered so that most edges lie with their nodes; only the others cause messages.
 *
 *     mesh [SIDE [STEPS]]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int from, to;
    double conductance, carried;
} edge;

static void triangulate(int side, edge *edges) {
#pragma hpf independent
    for (int e = 0; e < 3 * side * side; e++) {
        const int x = e / 3 % side, y = e / 3 / side;
        const int east = (x + (e % 3 != 1)) % side, north = (y + (e % 3 != 0)) % side;
        edges[e] = (edge){e / 3, north * side + east, 0.1 + 0.05 * sin(e), 0};
    }
}

/* Storing to `carried` does not touch `from` and `to`, so the schedules stay. */
static void diffuse(int edge_count, edge *edges, int node_count, double *heat, double *gain) {
#pragma hpf independent reduction(gain)
    for (int e = 0; e < edge_count; e++) {
        const int from = edges[e].from, to = edges[e].to;
        const double flux = edges[e].conductance * (heat[from] - heat[to]);
        gain[from] -= flux;
        gain[to] += flux;
        edges[e].carried += flux;
    }
#pragma hpf independent
    for (int i = 0; i < node_count; i++) {
        heat[i] += gain[i];
        gain[i] = 0;
    }
}

static double first_heat(int node) { return node % 7 == 0 ? 100 : 0; }

int main(int argc, char **argv) {
    const int side = argc > 1 ? atoi(argv[1]) : 50, steps = argc > 2 ? atoi(argv[2]) : 40;
    if (side < 3 || side > 20000 || steps < 1) {
        fprintf(stderr, "usage: mesh [SIDE [STEPS]], with a side from 3 to 20000\n");
        return 2;
    }
    const int node_count = side * side, edge_count = 3 * node_count;
    edge *edges = calloc(edge_count, sizeof *edges);
    double *heat = calloc(node_count, sizeof *heat), *gain = calloc(node_count, sizeof *gain);
#pragma hpf distribute edges[block], heat[block], gain[block]
    if (!edges || !heat || !gain) {
        perror("mesh");
        exit(1);
    }
    triangulate(side, edges);
#pragma hpf independent
    for (int i = 0; i < node_count; i++)
        heat[i] = first_heat(i);

    for (int step = 0; step < steps; step++)
        diffuse(edge_count, edges, node_count, heat, gain);

    /* Sending back what each edge has carried must restore the start. */
#pragma hpf independent reduction(gain)
    for (int e = 0; e < edge_count; e++) {
        gain[edges[e].from] += edges[e].carried;
        gain[edges[e].to] -= edges[e].carried;
    }
    double error = 0, hottest = 0;
#pragma hpf independent reduction(error, hottest)
    for (int i = 0; i < node_count; i++) {
        error = fmax(error, fabs(heat[i] + gain[i] - first_heat(i)));
        hottest = fmax(hottest, heat[i]);
    }
    free(edges), free(heat), free(gain);
    const int right = error < 1e-9 && hottest < 100;
    printf("%d edges, hottest node %.3f: %s\n", edge_count, hottest, right ? "right" : "WRONG");
    return !right;
}
