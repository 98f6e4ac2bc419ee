#include "ui/tui/reading.h"

#include "base/duration.h"
#include "base/text.h"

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

/* A note starts a page, unless the whole of it fits under the alarm. */
static void deal(struct pager *pager, const char *text, bool is_alarm)
{
    struct reading_page *page = &pager->page;
    for (int left = text_rows(text, pager->size.x); left > 0;) {
        const int rows = smaller(left, pager->size.y);
        if (left > pager->free_rows && ++page->count <= pager->wanted)
            *page = (struct reading_page){ .number = page->count, .count = page->count };
        if (page->number == page->count)
            *(is_alarm ? &page->alarm : &page->note) = (struct passage){ text, rows };
        pager->free_rows = is_alarm ? pager->size.y - rows : 0;
        text = text_after_rows(text, pager->size.x, rows);
        left -= rows;
    }
}

struct reading_page reading_page(const struct reading *reading, const struct scene *scene,
                                 const struct scene_text *alarm)
{
    const struct scene_status *status = scene_status(scene);
    struct pager pager = { .size = reading->size,
                           .wanted = 1 + (reading->step == status->step ? reading->page : 0) };
    if (pager.size.y < 1)
        return pager.page;
    if (status->broken != RULE_COUNT && status->broken_at == status->step)
        deal(&pager, alarm->text, true);

    const struct scene_note *notes;
    const size_t count = scene_notes(scene, &notes);
    size_t first = count;
    while (first > 0 && notes[first - 1].step == status->step)
        first--;
    for (; first < count; first++)
        deal(&pager, notes[first].text, false);
    return pager.page;
}

bool reading_turn(struct reading *reading, const struct scene *scene, bool forward)
{
    const struct scene_text alarm = reading_alarm(scene);
    const struct reading_page page = reading_page(reading, scene, &alarm);
    if (forward ? page.number == page.count : page.number <= 1)
        return false;
    reading->step = scene_status(scene)->step;
    reading->page = page.number - 1 + (forward ? 1 : -1);
    return true;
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
    return time_for(characters_of(page.alarm, reading->size.x) +
                    characters_of(page.note, reading->size.x));
}

int64_t reading_time_of(const char *text)
{
    return time_for(text ? (size_t)text_width(text) : 0);
}
