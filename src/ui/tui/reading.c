#include "ui/tui/reading.h"

#include <limits.h>

#include "base/duration.h"
#include "base/text.h"
#include "ui/tui/draw/question.h"

/* A reader takes in about twenty characters a second. */
enum { GLANCE = SECOND, PER_CHARACTER = SECOND / 20, LONGEST_READING = 20 * SECOND };

/* Deals passages onto pages, and keeps those of one. */
struct pager {
    struct point size;
    int wanted;
    int free_rows; /* on the last page */
    struct reading_page page;
};

struct scene_text reading_alarm(const struct scene *scene)
{
    struct scene_text alarm = { "" };
    const enum rule broken = scene_status(scene)->broken;
    if (broken != RULE_COUNT)
        text_append(alarm.text, sizeof alarm.text, "✗ %s.",
                    validator_verdict(scene_validator(scene))->findings[broken].cause);
    return alarm;
}

/* Make room for `rows`, on a new page if need be. Returns that page if it is the one kept. */
static struct reading_page *reserve(struct pager *pager, int rows)
{
    struct reading_page *page = &pager->page;
    if (rows > pager->free_rows && ++page->count <= pager->wanted)
        *page = (struct reading_page){ .number = page->count, .count = page->count };
    pager->free_rows = 0;
    return page->number == page->count ? page : NULL;
}

/* A note starts a page, unless the whole of it fits under the alarm or the outcome. */
static void deal(struct pager *pager, const char *text, bool is_alarm,
                 const struct question *answered)
{
    for (int left = text_rows(text, pager->size.x); left > 0;) {
        const int rows = smaller(left, pager->size.y);
        struct reading_page *page = reserve(pager, left);
        if (page) {
            *(is_alarm ? &page->alarm : &page->note) = (struct passage){ text, rows };
            page->question = answered;
        }
        pager->free_rows = is_alarm ? pager->size.y - rows : 0;
        text = text_after_rows(text, pager->size.x, rows);
        left -= rows;
    }
}

/* The question, and then the outcome. Each starts a page. */
static void deal_question(struct pager *pager, const struct question *question)
{
    const int height = pager->size.y, rows = question_rows(question, pager->size);
    for (int first = 0; first < rows; first += height) {
        struct reading_page *page = reserve(pager, INT_MAX);
        if (!page)
            continue;
        page->question = question;
        page->first_row = first;
        page->question_rows = smaller(rows - first, height);
        page->ends_question = first + height >= rows;
    }
    const int outcome = smaller(question_outcome_rows(question, pager->size.x), height);
    struct reading_page *page = outcome ? reserve(pager, INT_MAX) : NULL;
    if (page) {
        page->question = question;
        page->outcome_rows = outcome;
    }
    pager->free_rows = outcome ? height - outcome : 0;
}

static void deal_note(struct pager *pager, const struct scene_note *note)
{
    if (note->question)
        deal_question(pager, note->question);
    deal(pager, note->text, false, note->question);
}

/* The reader's bookmark, moved back to the wanted page if need be; none if it does not hold. */
static struct bookmark bookmark_for(const struct reading *reading, const struct scene *scene,
                                    int wanted)
{
    const uint64_t step = scene_status(scene)->step;
    const struct scene_note *notes;
    const size_t count = scene_notes(scene, &notes);
    struct bookmark mark = reading->bookmark;
    if (!mark.text || reading->step != step || mark.size.x != reading->size.x ||
        mark.size.y != reading->size.y || mark.note >= count || notes[mark.note].text != mark.text)
        return (struct bookmark){ .text = NULL };
    while (mark.pages_before >= wanted) {
        if (mark.note < 2 || notes[mark.note - 2].step != step)
            return (struct bookmark){ .text = NULL };
        struct pager counter = { .size = reading->size };
        deal_note(&counter, &notes[--mark.note]);
        mark.pages_before -= counter.page.count;
    }
    return mark;
}

struct reading_page reading_page(const struct reading *reading, const struct scene *scene,
                                 const struct scene_text *alarm)
{
    const struct scene_status *status = scene_status(scene);
    struct pager pager = { .size = reading->size,
                           .wanted = 1 + (reading->step == status->step ? reading->page : 0) };
    if (pager.size.y < 1)
        return pager.page;

    const struct scene_note *notes;
    const size_t count = scene_notes(scene, &notes);
    const struct bookmark start = bookmark_for(reading, scene, pager.wanted);
    size_t next = start.note;
    pager.page.count = start.pages_before;
    if (!start.text) {
        if (status->broken != RULE_COUNT && status->broken_at == status->step)
            deal(&pager, alarm->text, true, NULL);
        for (next = count; next > 0 && notes[next - 1].step == status->step;)
            next--;
        if (next < count)
            deal_note(&pager, &notes[next++]);
    }
    struct bookmark mark = { .text = NULL };
    for (; next < count && !(start.text && pager.page.count >= pager.wanted); next++) {
        if (pager.page.count < pager.wanted)
            mark = (struct bookmark){ pager.size, next, notes[next].text, pager.page.count, 0 };
        deal_note(&pager, &notes[next]);
    }
    pager.page.count = mark.pages = start.text ? start.pages : pager.page.count;
    pager.page.bookmark = mark;
    return pager.page;
}

struct reading_page reading_place(const struct reading *reading, const struct scene *scene)
{
    const struct scene_text alarm = reading_alarm(scene);
    struct reading_page page = reading_page(reading, scene, &alarm);
    page.alarm = (struct passage){ 0 };
    return page;
}

bool reading_turn(struct reading *reading, const struct scene *scene, bool forward)
{
    const struct reading_page page = reading_place(reading, scene);
    if (forward ? page.number == page.count : page.number <= 1)
        return false;
    if (page.question_rows)
        reading->answered = NULL;
    reading->step = scene_status(scene)->step;
    reading->bookmark = page.bookmark;
    reading->page = page.number - 1 + (forward ? 1 : -1);
    return true;
}

void reading_answer(struct reading *reading, const struct scene *scene, int chosen)
{
    const struct question *question = reading_place(reading, scene).question;
    while (reading_place(reading, scene).question_rows)
        reading_turn(reading, scene, true);
    reading->answered = question;
    reading->chosen = chosen;
}

int reading_chosen(const struct reading *reading, const struct question *question)
{
    return reading->answered == question ? reading->chosen : 0;
}

void reading_ask_again(struct reading *reading, const struct scene *scene)
{
    for (struct reading back = *reading; reading_turn(&back, scene, false);)
        if (reading_place(&back, scene).question_rows)
            *reading = back;
}

bool reading_has_more(const struct reading *reading, const struct scene *scene)
{
    struct reading ahead = *reading;
    return reading_turn(&ahead, scene, true);
}

static int64_t time_for(size_t characters)
{
    const int64_t time = characters ? GLANCE + (int64_t)characters * PER_CHARACTER : 0;
    return time < LONGEST_READING ? time : LONGEST_READING;
}

static size_t characters_of(struct passage passage, int width)
{
    if (!passage.text)
        return 0;
    const char *end = text_after_rows(passage.text, width, passage.rows);
    return text_characters(passage.text, (size_t)(end - passage.text));
}

int64_t reading_time(const struct reading *reading, const struct scene *scene)
{
    const struct scene_text alarm = reading_alarm(scene);
    const struct reading_page page = reading_page(reading, scene, &alarm);
    const int question = (page.question_rows + page.outcome_rows) * reading->size.x;
    return time_for((size_t)question + characters_of(page.alarm, reading->size.x) +
                    characters_of(page.note, reading->size.x));
}

int64_t reading_time_of(const char *text)
{
    return time_for(text ? (size_t)text_width(text) : 0);
}
