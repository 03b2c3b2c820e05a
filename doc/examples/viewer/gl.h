/* OpenGL 3.3, linked directly. */
#ifndef VIEWER_GL_H
#define VIEWER_GL_H

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <stdbool.h>
#include <stddef.h>

/* An array of any length that a shader can index. Zero is empty. */
typedef struct buffer_texture {
    GLuint buffer, texture;
} buffer_texture;

/* `prefix` goes before both shaders. Gives 0, with a complaint, if they do not build. */
GLuint build_program(const char *prefix, const char *vertex_shader, const char *fragment_shader);

/* Replaces a buffer's contents, and makes it first if it is 0. With no bytes it is deleted, and becomes 0. */
void fill_buffer(GLuint *buffer, const void *bytes, size_t size);
void fill_buffer_texture(buffer_texture *self, GLenum format, const void *bytes, size_t size);
void clear_buffer_texture(buffer_texture *self);

/* Writes what has been drawn as a binary PPM file, or complains. */
bool save_screenshot(const char *path, int width, int height);

#endif
