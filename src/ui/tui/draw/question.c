#include "ui/tui/draw/question.h"

enum { NUMBER_WIDTH = 4, GAP = 3 };

struct choice_layout {
    struct rect choices[MOST_CHOICES]; /* each with its number */
    int rows;                          /* the question's included */
};

/* Choices go side by side while they fit, unless `stacked`. */
static struct choice_layout place_choices(const struct question *question, int width, int top,
                                          bool stacked)
{
    struct choice_layout layout = { .rows = top };
    for (int i = 0, x = width; i < question->choice_count; i++) {
        const char *choice = question->choices[i];
        const int wanted = smaller(NUMBER_WIDTH + text_width(choice), width);
        const int rows = text_rows(choice, larger(wanted - NUMBER_WIDTH, 1));
        if (stacked || x + wanted > width) {
            x = 0;
            layout.rows += rows;
        }
        layout.choices[i] = (struct rect){ x, layout.rows - rows, wanted, rows };
        x += wanted + GAP;
    }
    return layout;
}

/* One row of choices reads best, and then one choice a row. A spare row sets them off. */
static struct choice_layout lay_out(const struct question *question, struct point page)
{
    const int top = text_rows(question->ask, page.x);
    const int packed = place_choices(question, page.x, top, false).rows;
    const int listed = place_choices(question, page.x, top, true).rows;
    const bool stacked = packed > top + 1 && listed <= page.y;
    const bool spaced = question->choice_count && (stacked ? listed : packed) + 1 < page.y;
    return place_choices(question, page.x, top + spaced, stacked);
}

int question_rows(const struct question *question, struct point page)
{
    return lay_out(question, page).rows;
}

/* Rows outside the canvas are clipped. */
static void draw_wrapped(const struct canvas *canvas, struct rect rect, const char *text)
{
    for (int y = rect.y; *text && y < canvas->height; y++) {
        canvas_print(canvas, rect.x, y, filled(HUE_ACCENT), "%.*s",
                     text_fit(text, rect.width, '\n'), text);
        text = text_after_rows(text, rect.width, 1);
    }
}

void question_draw(const struct canvas *canvas, const struct question *question, struct point page,
                   int first)
{
    const struct choice_layout layout = lay_out(question, page);
    draw_wrapped(canvas, (struct rect){ 0, -first, page.x, 0 }, question->ask);
    for (int i = 0; i < question->choice_count; i++) {
        struct rect rect = layout.choices[i];
        rect.y -= first;
        canvas_print(canvas, rect.x, rect.y, filled(HUE_WARNING), "[%d]", i + 1);
        canvas_target(canvas, rect, (struct target){ .kind = TARGET_KEY, .value = '1' + i });
        rect.x += NUMBER_WIDTH;
        rect.width = larger(rect.width - NUMBER_WIDTH, 1);
        draw_wrapped(canvas, rect, question->choices[i]);
    }
}

struct text_line question_outcome(const struct question *question, int chosen)
{
    const char *remark = !chosen ? "" : chosen == question->answer ? "✓ Right! " : "Not quite. ";
    return text_format("%sThe answer is [%d] %s", remark, question->answer,
                       question->choices[question->answer - 1]);
}

int question_outcome_rows(const struct question *question, int width)
{
    const int wrong = question->answer + 1;
    return question->answer ? text_rows(question_outcome(question, wrong).text, width) : 0;
}
