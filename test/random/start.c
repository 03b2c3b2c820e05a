#include "random/random.h"

const char starting_scene[] =
    "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: [[0,1,2,3]],"
    "   `materials`: [`a`], `uvs`: [[0,0], [1,0], [1,1], [0,1]],"
    "   `vertex_groups`: [{`name`: `a`, `weights`: [1,0.5,0,0.25]}, {`name`: `b`, `weights`: [0,0.5,1,1]}]},"
    "  {`name`: `b`, `positions`: [[0,0,0], [1,0,0], [0,1,0], [1,1,0], [0,0,1], [1,0,1], [0,1,1], [1,1,1]],"
    "   `faces`: [[0,2,3,1], [4,5,7,6], [0,1,5,4], [2,6,7,3], [0,4,6,2], [1,3,7,5]]}],"
    "`armatures`: [{`name`: `e`, `bones`: [{`name`: `a`, `tail`: [0,1,0]},"
    "  {`name`: `b`, `parent`: `a`, `use_connect`: true, `tail`: [1,2,0]},"
    "  {`name`: `c`, `parent`: `b`, `head`: [1,2,1], `tail`: [1,2,2]}, {`name`: `d`, `tail`: [1,0,1]}]}],"
    "`materials`: [{`name`: `a`}],"
    "`collections`: [{`name`: `a`, `objects`: [`a`], `children`: [`b`]}, {`name`: `b`, `objects`: [`b`]}],"
    "`objects`: [{`name`: `a`, `data`: `a`}, {`name`: `b`, `data`: `b`, `parent`: `a`, `location`: [1,2,3]},"
    "  {`name`: `c`, `data`: `a`, `parent`: `b`}, {`name`: `d`, `data`: `e`, `pose`: {`bones`: ["
    "   {`name`: `b`, `constraints`: [{`name`: `a`, `type`: `IK`, `target`: `d`, `subtarget`: `d`}]}]}}]";
