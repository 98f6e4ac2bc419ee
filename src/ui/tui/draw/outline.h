/* Where the functions of a source lie, judged by braces or by indentation. Lines count from 1. */
#ifndef UI_TUI_DRAW_OUTLINE_H
#define UI_TUI_DRAW_OUTLINE_H

/* All are 0 for no function. */
struct function_lines {
    int first; /* of its name */
    int brace; /* that opens its body */
    int last;
};

int outline_line_count(const char *source);
struct function_lines outline_function_at(const char *source, int line);
struct function_lines outline_function_named(const char *source, const char *name);

#endif
