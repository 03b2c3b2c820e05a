#include "base/interned.h"

static void finish_interned(void *data)
{
    const dg__interned *self = data;
    dg__intern_table *table = self->table;
    if (self->finish != NULL)
        self->finish(data);
    if (table == NULL)
        return;
    dg__table_remove(&table->places, self->hash, self->place);
    table->buffers[self->place - 1].next_free = table->first_free;
    table->first_free = self->place;
}

void *dg__interned_new(dg__heap *heap, size_t bytes, void (*finish)(void *data))
{
    dg__interned *made = dg__buffer_new_record(heap, bytes, finish_interned);
    if (made != NULL)
        made->finish = finish;
    return made;
}

const void *dg__intern(dg__heap *heap, dg__intern_table *table, void *draft)
{
    dg__interned *self = draft;
    size_t bytes = dg__buffer_bytes(draft) - sizeof *self;
    self->hash = dg__hash_words(self + 1, bytes, 0);
    for (uint32_t probe = 0, place; (place = dg__table_next(&table->places, self->hash, &probe)) != 0;) {
        const dg__interned *other = table->buffers[place - 1].buffer;
        if (other->finish == self->finish && dg__buffer_bytes(other) == dg__buffer_bytes(self) &&
            dg__same_bits(other + 1, self + 1, bytes)) {
            dg__buffer_release(draft);
            return dg__buffer_retain(other);
        }
    }
    if (dg__table_reserve(heap, &table->places) != DG_OK ||
        DG__RESERVE(heap, table->buffers, table->used + 1) != DG_OK) {
        dg__buffer_release(draft);
        return NULL;
    }
    self->table = table;
    self->place = table->first_free != 0 ? table->first_free : ++table->used;
    if (self->place == table->first_free)
        table->first_free = table->buffers[self->place - 1].next_free;
    table->buffers[self->place - 1].buffer = self;
    dg__table_insert(&table->places, self->hash, self->place);
    return self;
}

void dg__intern_table_free(dg__heap *heap, dg__intern_table *table)
{
    dg__table_free(heap, &table->places);
    dg__array_free(heap, &table->buffers);
}
