/* OpenGL 3.3, linked directly. */
#ifndef VIEWER_GL_H
#define VIEWER_GL_H

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <stdbool.h>

/* Gives 0, with a complaint, if the shaders do not build. */
GLuint build_program(const char *vertex_shader, const char *fragment_shader);

/* Writes what has been drawn as a binary PPM file, or complains. */
bool save_screenshot(const char *path, int width, int height);

#endif
