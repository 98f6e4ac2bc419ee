/* No lesson uses a word before the course has taught it. */
#include "support/test.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/scenario/glossary.h"
#include "model/scenario/lessons.h"
#include "support/frame.h"
#include "support/recording.h"

/* Words of the trade that no lesson teaches, and so none may show. */
static const struct term never_taught = {
    .name = "reactor",
    .forms = "own-release,spin,spins,race,races,livelock,atomic,invariant,preempt,critical section",
};

/* A name in code, such as sem_post or w->leader, is one word. */
static bool continues_a_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '>';
}

static const char *find_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strcasestr(at, word)); at++)
        if ((at == text || !continues_a_word(at[-1])) && !continues_a_word(at[strlen(word)]))
            return at;
    return NULL;
}

/* Where the text has some form of the term, or NULL. */
static const char *find_term(const char *text, const struct term *term)
{
    char *forms = test_format("%s,%s", term->name, term->forms);
    const char *found = NULL;
    for (char *rest = forms; rest && !found;)
        found = find_word(text, strsep(&rest, ","));
    free(forms);
    return found;
}

static size_t lesson_index(const char *name)
{
    for (size_t i = 0; i < lesson_count(); i++)
        if (strcmp(lesson_at(i).name, name) == 0)
            return i;
    test_fail("there is no lesson called %s", name);
}

/* Where the text has a word that is still untaught when this lesson ends, or NULL. */
static const char *find_untaught(const char *text, size_t lesson)
{
    const char *found = find_term(text, &never_taught);
    const struct term *term;
    for (size_t i = 0; !found && (term = glossary_at(i)); i++)
        if (lesson_index(term->lesson) > lesson)
            found = find_term(text, term);
    return found;
}

static bool only_taught_words(const char *text, size_t lesson)
{
    const char *word = find_untaught(text, lesson);
    if (!word)
        return true;
    const char *line = word;
    while (line > text && line[-1] != '\n')
        line--;
    fprintf(stderr, "%s says \"%.*s\" too soon, in: %.*s\n", lesson_at(lesson).name,
            (int)strspn(word + 1, "abcdefghijklmnopqrstuvwxyz-") + 1, word,
            (int)strcspn(line, "\n"), line);
    return false;
}

static struct scenario *load(size_t lesson)
{
    return recording_scenario(lesson_at(lesson).text);
}

static void titles_notes_and_questions_use_only_taught_words(void **state)
{
    (void)state;
    bool sound = true;
    for (size_t i = 0; i < lesson_count(); i++) {
        struct scenario *scenario = load(i);
        sound &= only_taught_words(scenario->name, i);
        sound &= only_taught_words(scenario->description, i);
        for (size_t k = 0; k < scenario->note_count; k++) {
            const struct question *question = &scenario->notes[k].question;
            sound &= only_taught_words(scenario->notes[k].text, i);
            sound &= !question->ask || only_taught_words(question->ask, i);
            for (int n = 0; n < question->choice_count; n++)
                sound &= only_taught_words(question->choices[n], i);
        }
        scenario_free(scenario);
    }
    assert_true(sound);
}

/* The whole screen: picture, source, Validator, narration and key bar. */
static void every_frame_of_every_lesson_uses_only_taught_words(void **state)
{
    (void)state;
    bool sound = true;
    for (size_t i = 0; i < lesson_count(); i++) {
        const struct lesson lesson = lesson_at(i);
        char *frames = frame_render(
            &(struct frame_case){ lesson.name, lesson.name, 80, 24, AT_EVERY_STEP, NULL, NULL });
        assert_non_null(strstr(frames, "step"));
        sound &= only_taught_words(frames, i);
        free(frames);
    }
    assert_true(sound);
}

/* The challenges come after the course, so only a word that is never taught is wrong in them. */
static void challenges_use_only_taught_words(void **state)
{
    (void)state;
    bool sound = true;
    for (size_t i = lesson_count(); i < lesson_count() + challenge_count(); i++) {
        struct scenario *scenario = load(i);
        sound &= only_taught_words(scenario->name, i);
        sound &= only_taught_words(scenario->description, i);
        for (size_t k = 0; k < scenario->hint_count; k++)
            sound &= only_taught_words(scenario->hints[k], i);
        scenario_free(scenario);
        const struct lesson lesson = lesson_at(i);
        char *frame = frame_render(&(struct frame_case){ lesson.name, lesson.name, 80, 24, AT_START,
                                                         "1 2 3i<Wait>", NULL });
        assert_non_null(strstr(frame, "Hint 1 of"));
        sound &= only_taught_words(frame, i);
        free(frame);
    }
    assert_true(sound);
}

static void each_term_is_in_a_note_of_the_lesson_that_teaches_it(void **state)
{
    (void)state;
    const struct term *term;
    size_t previous = 0;
    for (size_t i = 0; (term = glossary_at(i)); i++) {
        const size_t lesson = lesson_index(term->lesson);
        struct scenario *scenario = load(lesson);
        bool taught = false;
        for (size_t k = 0; k < scenario->note_count; k++) {
            const struct timed_note *note = &scenario->notes[k];
            taught |= find_term(note->text, term) ||
                      (note->question.ask && find_term(note->question.ask, term));
        }
        scenario_free(scenario);
        if (!taught)
            test_fail("no note of %s has the word \"%s\"", term->lesson, term->name);
        assert_true(lesson >= previous);
        assert_in_range(strlen(term->meaning), 1, MEANING_COLUMNS);
        assert_true(only_taught_words(term->meaning, lesson));
        previous = lesson;
    }
}

static void a_word_that_comes_too_soon_is_caught(void **state)
{
    (void)state;
    const size_t teaches = lesson_index("one-permit");
    assert_non_null(find_untaught("Two Semaphores.", teaches - 1));
    assert_null(find_untaught("Two Semaphores.", teaches));
    assert_non_null(find_untaught("│✓ spin│", lesson_count() - 1));
    assert_null(find_untaught("a clock, a postcard", 0));

    char *frames = frame_render(
        &(struct frame_case){ "", "--strategy eager --arrivals H", 80, 24, AT_EVERY_STEP, 0, 0 });
    assert_non_null(find_untaught(frames, lesson_index("one-lock") - 1));
    free(frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(titles_notes_and_questions_use_only_taught_words),
        cmocka_unit_test(every_frame_of_every_lesson_uses_only_taught_words),
        cmocka_unit_test(challenges_use_only_taught_words),
        cmocka_unit_test(each_term_is_in_a_note_of_the_lesson_that_teaches_it),
        cmocka_unit_test(a_word_that_comes_too_soon_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
