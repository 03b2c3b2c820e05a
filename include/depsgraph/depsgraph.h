/**
 * @file
 * All of the core library. The conventions of every call are in base.h. Files are the job of libdepsgraph-io: see io.h,
 * import.h and save.h.
 */
#ifndef DEPSGRAPH_DEPSGRAPH_H
#define DEPSGRAPH_DEPSGRAPH_H

#include <depsgraph/animation.h>
#include <depsgraph/armature.h>
#include <depsgraph/attribute.h>
#include <depsgraph/base.h>
#include <depsgraph/budget.h>
#include <depsgraph/bvh.h>
#include <depsgraph/camera.h>
#include <depsgraph/character.h>
#include <depsgraph/clip.h>
#include <depsgraph/collection.h>
#include <depsgraph/component.h>
#include <depsgraph/constraint.h>
#include <depsgraph/editor.h>
#include <depsgraph/evaluator.h>
#include <depsgraph/feed.h>
#include <depsgraph/graph.h>
#include <depsgraph/history.h>
#include <depsgraph/hook.h>
#include <depsgraph/item.h>
#include <depsgraph/light.h>
#include <depsgraph/material.h>
#include <depsgraph/mesh.h>
#include <depsgraph/modifier.h>
#include <depsgraph/node_tree.h>
#include <depsgraph/object.h>
#include <depsgraph/pool.h>
#include <depsgraph/profile.h>
#include <depsgraph/query.h>
#include <depsgraph/recording.h>
#include <depsgraph/scene.h>
#include <depsgraph/shading.h>
#include <depsgraph/skin.h>
#include <depsgraph/snapshot.h>
#include <depsgraph/timer.h>
#include <depsgraph/type.h>

#endif
