#include "overlay.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, GLYPHS_ACROSS = 14, ADVANCE = 6, LINE_HEIGHT = 10, MARGIN = 4 };
enum { PANEL_WIDTH = OVERLAY_COLUMNS * ADVANCE + 2 * MARGIN, PANEL_HEIGHT = OVERLAY_LINES * LINE_HEIGHT + 2 * MARGIN };

/* What a pixel of the panel shows: an index into the shader's `inks`. */
enum { BACKGROUND, BAR, LETTER };

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz0123456789.,:-";
/* clang-format off */
static const char *const font[] = {
    ".###. ####. .###. ####. ##### ##### .###. #...# .###. ....# #...# #.... #...# #...#",
    "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. ....# #..#. #.... ##.## ##..#",
    "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# ##..#",
    "##### ####. #.... #...# ####. ####. #.### ##### ..#.. ....# ##... #.... #.#.# #.#.#",
    "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...# #..##",
    "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #..##",
    "#...# ####. .###. ####. ##### #.... .###. #...# .###. .###. #...# ##### #...# #...#",
    ".###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# ##### .###. ..#..",
    "#...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....# #...# .##..",
    "#...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#. #..## ..#..",
    "#...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#.. #.#.# ..#..",
    "#...# #.... #.#.# #..#. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#... ##..# ..#..",
    "#...# #.... #..#. #...# ....# ..#.. #...# .#.#. ##.## #...# ..#.. #.... #...# ..#..",
    ".###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. ##### .###. .###.",
    ".###. ####. #..#. ##### .###. ##### .###. .###. ..... ..... ..... .....",
    "#...# ....# #..#. #.... #.... ....# #...# #...# ..... ..... ..... .....",
    "....# ....# #..#. ####. #.... ...#. #...# #...# ..... ..... ..#.. .....",
    "..##. .###. ##### ....# ####. ..#.. .###. .#### ..... ..... ..... .###.",
    ".#... ....# ...#. ....# #...# ..#.. #...# ....# ..... ..#.. ..... .....",
    "#.... ....# ...#. #...# #...# ..#.. #...# ....# ..... ..#.. ..#.. .....",
    "##### ####. ...#. .###. .###. ..#.. .###. .###. ..#.. .#... ..... .....",
};
/* clang-format on */

static const char vertex_shader[] = "out vec2 place;\n"
                                    "void main() {\n"
                                    "    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                    "    gl_Position = vec4(2 * place.x - 1, 1 - 2 * place.y, 0, 1);\n"
                                    "}\n";

static const char fragment_shader[] =
    "const vec4 inks[3] = vec4[](vec4(0.05, 0.06, 0.09, 0.88), vec4(0.1, 0.45, 0.7, 1), vec4(1));\n"
    "uniform usampler2D panel;\n"
    "in vec2 place;\n"
    "out vec4 pixel;\n"
    "void main() { pixel = inks[texture(panel, place).r]; }\n";

void overlay_print(overlay_text *text, double bar, const char *format, ...)
{
    if (text->count == OVERLAY_LINES)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->lines[text->count].text, sizeof text->lines->text, format, arguments);
    va_end(arguments);
    text->lines[text->count++].bar = bar < 1 ? (float)bar : 1;
}

bool overlay_open(overlay *self)
{
    glGenVertexArrays(1, &self->vertex_array);
    glGenTextures(1, &self->texture);
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    self->program = build_program("", vertex_shader, fragment_shader);
    return self->program != 0;
}

static void stamp(unsigned char (*rows)[PANEL_WIDTH], int left, char character)
{
    const char *found = strchr(alphabet, tolower((unsigned char)character));
    if (found == NULL)
        return;
    int glyph = (int)(found - alphabet);
    for (int y = 0; y < GLYPH_HEIGHT; y++)
        for (int x = 0; x < GLYPH_WIDTH; x++)
            if (font[glyph / GLYPHS_ACROSS * GLYPH_HEIGHT + y][glyph % GLYPHS_ACROSS * ADVANCE + x] == '#')
                rows[y][left + x] = LETTER;
}

void overlay_draw(const overlay *self, const overlay_text *text, int window_height)
{
    unsigned char panel[PANEL_HEIGHT][PANEL_WIDTH] = {{BACKGROUND}};
    if (text->count == 0)
        return;
    for (int line = 0; line < text->count; line++) {
        int top = MARGIN + line * LINE_HEIGHT;
        for (int y = 0; y < LINE_HEIGHT - 1; y++)
            memset(&panel[top + y][MARGIN - 1], BAR, (size_t)(text->lines[line].bar * OVERLAY_COLUMNS * ADVANCE));
        for (int column = 0; text->lines[line].text[column] != '\0'; column++)
            stamp(&panel[top + 1], MARGIN + column * ADVANCE, text->lines[line].text[column]);
    }
    int height = text->count * LINE_HEIGHT + 2 * MARGIN, scale = 1 + window_height / 640;
    glBindTexture(GL_TEXTURE_2D, self->texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, PANEL_WIDTH, height, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, panel);
    glViewport(8 * scale, window_height - (height + 8) * scale, PANEL_WIDTH * scale, height * scale);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(self->program);
    glBindVertexArray(self->vertex_array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}
