#include "profile/output.h"

#include "eval/node_names.h"

/* Graphviz refuses a quoted string of 16,384 bytes, and joins those with a plus between them. */
enum { DOT_PIECE = 4000 };

static bool is_control(unsigned char c, bool is_utf8)
{
    return c < ' ' || c == 0x7F || (c > 0x7F && !is_utf8);
}

static void add_special(dg__text *text, dg__syntax syntax, unsigned char c, bool is_utf8)
{
    if (syntax == DG__JSON)
        dg__text_add(text, "\\u%04x", c);
    else if (is_control(c, is_utf8))
        dg__text_add(text, syntax == DG__DOT ? "\\\\x%02x" : "\\x%02x", c);
    else if (c == '&')
        dg__text_add(text, "&amp;");
    else
        dg__text_add(text, "\\%c", c);
}

void dg__add_escaped(dg__text *text, dg__syntax syntax, const char *before, const char *string, const char *after)
{
    static const char *const specials[] = {[DG__PLAIN] = "", [DG__JSON] = "\"\\<>&", [DG__DOT] = "\"\\&"};
    bool is_utf8 = dg__is_utf8(string);
    dg__text_add(text, "%s", before);
    for (size_t piece = text->length; *string != '\0';) {
        int plain = 0;
        while (!is_control((unsigned char)string[plain], is_utf8) && strchr(specials[syntax], string[plain]) == NULL &&
               (plain < DOT_PIECE || (string[plain] & 0xC0) == 0x80))
            plain++;
        if (plain != 0)
            dg__text_add(text, "%.*s", plain, string);
        else
            add_special(text, syntax, (unsigned char)*string, is_utf8);
        string += DG__MAX(plain, 1);
        if (syntax == DG__DOT && text->length - piece >= DOT_PIECE) {
            dg__text_add(text, "\" + \"");
            piece = text->length;
        }
    }
    dg__text_add(text, "%s", after);
}

void dg__add_escaped_node(dg__text *text, dg__syntax syntax, const char *before, const dg__eval *eval, uint32_t node,
                          const char *after)
{
    dg__text path = {.heap = text->heap};
    dg__add_node_path(&path, eval, node);
    dg__add_escaped(text, syntax, before, dg__text_string(&path), after);
    text->failed |= path.failed;
    dg__text_free(&path);
}

const char *dg__kind_name(const dg_graph *graph, uint32_t kind)
{
    return graph->kinds[kind].info.name != NULL ? graph->kinds[kind].info.name : "node";
}

void dg__print_node(dg__text *text, const dg__eval *eval, uint32_t node)
{
    dg__add_escaped_node(text, DG__PLAIN, "", eval, node, "");
    dg__add_escaped(text, DG__PLAIN, " (", dg__kind_name(eval->graph, eval->graph->nodes[node].kind), ")");
}

dg_status dg__deliver_text(dg_scene *scene, dg__text *text, dg_status status, dg_text_function write, void *user)
{
    if (status == DG_OK)
        status = text->failed ? DG_ENOMEM : write(user, dg__text_string(text), text->length);
    dg__text_free(text);
    return dg__explain(scene, status);
}
