"""Makes the file show what the view layer shows.

A scene file has no view layers and no other scenes: whatever no collection holds is at its root. So what Blender keeps
out of sight goes into a hidden collection, from where it can still be instanced.
"""

from typing import Iterator

from .schema import Json, Rna
from .settings import put
from .state import Export, unique


def layers_below(layer: Rna) -> Iterator[tuple[Rna, Rna]]:
    """Each layer collection with its parent."""
    pending = [layer]
    while pending:
        parent = pending.pop()
        for child in parent.children:
            yield parent, child
            pending.append(child)


def instancers_above(member: Rna) -> list[Rna]:
    """The objects that instance it on their vertices or faces."""
    found = []
    while (member := member.parent) is not None:
        found += [member] if member.instance_type in ("VERTS", "FACES") else []
    return found


def enabled_objects(layer: Rna) -> set[Rna]:
    """Those that Blender evaluates. Hiding one in the view layer does not change that."""
    found, pending = set(), [layer]
    while pending:
        layer = pending.pop()
        if not layer.collection.hide_viewport:
            found.update(() if layer.exclude else layer.collection.objects)
            pending += layer.children
    return found


def arrange_sources(export: Export, view_layer: Rna, items: dict[Rna, Json], in_instances: set[Rna]) -> None:
    """Blender instances on vertices and faces only what is in the view layer, or in the collection being instanced."""
    enabled = enabled_objects(view_layer.layer_collection)
    members = {collection: set(collection.all_objects) for collection in export.instanced}
    for source in (block for block in items if block.bl_rna.identifier == "Object" and not block.hide_viewport):
        above = instancers_above(source)
        if source not in enabled and enabled.intersection(above):
            if source not in in_instances:
                items[source]["hide_viewport"] = True
                continue
            export.lose(export.path(source), "being left out of its parent's instances, since it is instanced")
        for collection, held in members.items() if above else ():
            if source not in held and held.intersection(above):
                export.lose(export.path(source), f"being left out of the instances of '{collection.name}'")


def arrange(export: Export, view_layer: Rna, items: dict[Rna, Json]) -> list[Json]:
    """Edits the written objects and collections in `items`, and gives the collections to add."""
    root = export.scene.collection
    instanced = {inner for outer in export.instanced for inner in (outer, *outer.children_recursive)}
    shown_at_root = {*root.objects, *root.children}
    for parent, layer in layers_below(view_layer.layer_collection):
        if not (layer.exclude or layer.hide_viewport):
            continue
        collection = layer.collection
        if parent.collection == root:
            shown_at_root.discard(collection)
        elif parent.exclude or parent.hide_viewport:
            continue
        elif parent.collection in instanced:
            export.lose(export.path(collection), "being hidden in the view layer, since its parent is instanced")
        elif export.name(collection) in items[parent.collection]["children"]:
            items[parent.collection]["children"].remove(export.name(collection))
    in_instances = {member for collection in instanced for member in collection.objects}
    for member in view_layer.objects:
        if member in items and member.hide_get(view_layer=view_layer) and not member.hide_viewport:
            if member in in_instances:
                export.lose(export.path(member), "being hidden in the view layer, since it is instanced")
            elif instancers_above(member):
                shown_at_root.discard(member)
                for holder in (each for each in member.users_collection if each in items):
                    items[holder]["objects"].remove(export.name(member))
            else:
                items[member]["hide_viewport"] = True
    arrange_sources(export, view_layer, items, in_instances)
    return wrappers(export, items, shown_at_root)


def wrappers(export: Export, items: dict[Rna, Json], shown_at_root: set[Rna]) -> list[Json]:
    shown: Json = {}
    hidden: Json = {}
    for key, sort in (("objects", "Object"), ("children", "Collection")):
        held = {name for item in items.values() for name in item.get(key, ())}
        blocks = {export.name(block): block in shown_at_root for block in items if block.bl_rna.identifier == sort}
        put(shown, **{key: sorted(name for name, is_shown in blocks.items() if is_shown and name in held)})
        put(hidden, **{key: sorted(name for name, is_shown in blocks.items() if not is_shown and name not in held)})
    taken = export.taken["collections"]
    return ([{"name": unique("Scene Collection", taken), **shown}] if shown else []) + (
        [{"name": unique("Out of Sight", taken), "hide_viewport": True, **hidden}] if hidden else [])
