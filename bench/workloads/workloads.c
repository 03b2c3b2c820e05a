/* Every workload, in the order of the table. Each is defined in the file of its family. */
#include "workload.h"

/* clang-format off */
#define EACH_WORKLOAD(X) \
    X(idle) \
    X(move_one) \
    X(move_1pct) \
    X(move_all) \
    X(keyed) \
    X(scattered) \
    X(level) \
    X(characters) \
    X(armatures) \
    X(layers) \
    X(distant) \
    X(respawn) \
    X(spawn) \
    X(reparent) \
    X(pool) \
    X(material) \
    X(subdivide) \
    X(deform) \
    X(lattice) \
    X(curve) \
    X(skin) \
    X(constraints) \
    X(paths) \
    X(noise) \
    X(scatter) \
    X(simulation) \
    X(trees) \
    X(timers) \
    X(budget) \
    X(crowd) \
    X(lifetime) \
    X(growth) \
    X(dag)
/* clang-format on */

#define DECLARE(name) extern const workload name##_workload;
#define ADDRESS(name) &name##_workload,

EACH_WORKLOAD(DECLARE)

const workload *const workloads[] = {EACH_WORKLOAD(ADDRESS) NULL};
