/* Numbers as the fewest digits that read back to the same bits, whatever the locale. */
#ifndef DG_IO_JSON_DECIMAL_H
#define DG_IO_JSON_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

enum { DG__DECIMAL_SIZE = 32 };

/* All take finite numbers and give the length. A float is to be read as a double and then rounded, as a load does. */
size_t dg__spell_float(float value, char text[DG__DECIMAL_SIZE]);
size_t dg__spell_int(int32_t value, char text[DG__DECIMAL_SIZE]);
size_t dg__spell_double(double value, char text[DG__DECIMAL_SIZE]);

#endif
