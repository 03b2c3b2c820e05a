#include "gl.h"
#include "common.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void attach(GLuint program, GLenum stage, const char *prefix, const char *source)
{
    char log[1024];
    GLint is_compiled;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){"#version 330 core\n", prefix, source}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        complain("a shader does not compile: %s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint build_program(const char *prefix, const char *vertex_shader, const char *fragment_shader)
{
    char log[1024];
    GLint is_linked;
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, prefix, vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, prefix, fragment_shader);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return program;
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    complain("the shaders do not link: %s", log);
    return 0;
}

void fill_buffer(GLuint *buffer, const void *bytes, size_t size)
{
    if (bytes == NULL || size == 0) {
        glDeleteBuffers(1, buffer);
        *buffer = 0;
        return;
    }
    if (*buffer == 0)
        glGenBuffers(1, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
}

void fill_buffer_texture(buffer_texture *self, GLenum format, const void *bytes, size_t size)
{
    fill_buffer(&self->buffer, bytes, size);
    if (self->texture == 0)
        glGenTextures(1, &self->texture);
    glBindTexture(GL_TEXTURE_BUFFER, self->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, self->buffer);
}

void clear_buffer_texture(buffer_texture *self)
{
    glDeleteTextures(1, &self->texture);
    glDeleteBuffers(1, &self->buffer);
    *self = (buffer_texture){0};
}

bool save_screenshot(const char *path, int width, int height)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL)
        return complain("%s: %s", path, strerror(errno));
    size_t row_size = 3 * (size_t)width;
    unsigned char *pixels = resize(NULL, (size_t)height, row_size);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    bool is_written = fprintf(file, "P6\n%d %d\n255\n", width, height) > 0;
    for (size_t row = (size_t)height; is_written && row-- > 0;)
        is_written = fwrite(pixels + row * row_size, row_size, 1, file) == 1;
    free(pixels);
    return (fclose(file) == 0 && is_written) || complain("%s: %s", path, strerror(errno));
}
