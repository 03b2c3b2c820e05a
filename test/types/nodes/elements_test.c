#include "types/nodes/trees.h"
