/* The generic graph with no scene: a spreadsheet, whose values stay in the program's own array. */
#include <depsgraph/graph.h>

#include <stdio.h>

enum { PRICE, COUNT, TAX, SUBTOTAL, TOTAL, CELLS, FIRST_FORMULA = SUBTOTAL };

/* Each formula is the product of two cells. */
static const int factors[CELLS][2] = {[SUBTOTAL] = {PRICE, COUNT}, [TOTAL] = {SUBTOTAL, TAX}};

typedef struct sheet {
    dg_graph *graph;
    dg_node nodes[CELLS];
    double values[CELLS];
} sheet;

/* A node's slot is its cell. One that comes out the same says so, and what depends on it does not run. */
static dg_status compute(void *user, const dg_batch *batch)
{
    double *values = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t cell = batch->slots[i];
        if (cell < FIRST_FORMULA)
            continue;
        double product = values[factors[cell][0]] * values[factors[cell][1]];
        batch->changed[i] = product != values[cell];
        values[cell] = product;
    }
    return DG_OK;
}

static dg_status build(sheet *self)
{
    dg_kind kind;
    dg_kind_info info = {.size = sizeof info, .name = "cell", .kernel = compute, .user = self->values};
    dg_status status = dg_graph_add_kind(self->graph, &info, &kind);
    for (uint32_t cell = 0; status == DG_OK && cell < CELLS; cell++) {
        status = dg_node_create(self->graph, kind, cell, &self->nodes[cell]);
        for (int i = 0; status == DG_OK && cell >= FIRST_FORMULA && i < 2; i++)
            status = dg_node_link(self->graph, self->nodes[factors[cell][i]], self->nodes[cell]);
    }
    return status;
}

static bool set(sheet *self, int cell, double value)
{
    self->values[cell] = value;
    return dg_node_tag(self->graph, self->nodes[cell]) == DG_OK;
}

static bool gives(sheet *self, double total, uint64_t cells_run)
{
    dg_graph_stats stats = {.size = sizeof stats};
    if (dg_graph_evaluate(self->graph) != DG_OK || dg_graph_get_stats(self->graph, &stats) != DG_OK)
        return false;
    printf("the total is %g, and %d cells ran\n", self->values[TOTAL], (int)stats.evaluated);
    return self->values[TOTAL] == total && stats.evaluated == cells_run;
}

int main(void)
{
    sheet self = {.values = {[PRICE] = 4, [COUNT] = 10, [TAX] = 1.25}};
    bool ok = dg_graph_create(NULL, &self.graph) == DG_OK && build(&self) == DG_OK && gives(&self, 50, CELLS);
    /* The tax reaches the total alone. */
    ok = ok && set(&self, TAX, 1.5) && gives(&self, 60, 2);
    /* Half as many at twice the price: the subtotal stays, so the total does not run. */
    ok = ok && set(&self, PRICE, 8) && set(&self, COUNT, 5) && gives(&self, 60, 3);
    dg_graph_destroy(self.graph);
    return !ok;
}
