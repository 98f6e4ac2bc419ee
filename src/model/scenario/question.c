#include "model/scenario/question.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/number.h"
#include "model/scenario/scalar.h"
#include "model/scenario/schema.h"

#define COUNTING_WORD "choice "

/* Sets the error, with the scalar's position, and is false. */
#define REFUSE(scalar, error, ...) (error_set(error, __VA_ARGS__) || scalar_error(scalar, 0, error))

/* Its number, from 1; 0 if no choice has this text. */
static int find_choice(const struct question *question, const char *text)
{
    for (int i = 0; i < question->choice_count; i++)
        if (strcmp(question->choices[i], text) == 0)
            return i + 1;
    return 0;
}

static bool read_choices(struct question *question, const struct document_note *entry,
                         struct error *error)
{
    if (entry->choices_count == 1)
        return REFUSE(entry->choices[0], error,
                      "\"choices\" needs a list of two or more, as in [Yes, No]; leave it out for "
                      "an open question");
    if (entry->choices_count > MOST_CHOICES)
        return REFUSE(entry->choices[MOST_CHOICES], error,
                      "a question has at most %d choices, one for each digit key", MOST_CHOICES);
    for (size_t i = 0; i < entry->choices_count; i++) {
        char *choice = scalar_copy_line(entry->choices[i]);
        if (!choice)
            return REFUSE(entry->choices[i], error, "this choice is empty");
        const int twin = find_choice(question, choice);
        question->choices[question->choice_count++] = choice;
        if (twin)
            return REFUSE(entry->choices[i], error, "this choice is the same as choice %d", twin);
    }
    return true;
}

static size_t length_without_stop(const char *text)
{
    const size_t length = strlen(text);
    return length - (length > 1 && text[length - 1] == '.');
}

/* As find_choice(); failing that, the only choice that differs just in case or a last full stop. */
static int find_words(const struct question *question, const char *text)
{
    const size_t length = length_without_stop(text);
    int alike = 0, count = 0;
    for (int i = 0; i < question->choice_count; i++)
        if (length_without_stop(question->choices[i]) == length &&
            strncasecmp(question->choices[i], text, length) == 0) {
            alike = i + 1;
            count++;
        }
    return count == 1 ? alike : find_choice(question, text);
}

/* 0 unless the text is the number of a choice. */
static int find_number(const struct question *question, const char *text)
{
    uint64_t number = 0;
    struct error unused;
    return number_parse(text, 1, (uint64_t)question->choice_count, &number, &unused) ? (int)number
                                                                                     : 0;
}

/* With choices [0, 1, 2], "2" may mean either of two, so "choice 2" is the form that only counts.
 */
static bool read_answer(struct question *question, const char *scalar, struct error *error)
{
    const char *text = scalar_text(scalar);
    if (strncasecmp(text, COUNTING_WORD, strlen(COUNTING_WORD)) == 0 &&
        (question->answer = find_number(question, text + strlen(COUNTING_WORD))))
        return true;
    const int counted = find_number(question, text), worded = find_words(question, text);
    if (counted && worded && counted != worded)
        return REFUSE(
            scalar, error,
            "this answer could mean two choices; write \"" COUNTING_WORD
            "%d\" for the one that reads \"%.40s\", or \"" COUNTING_WORD "%d\" for \"%.40s\"",
            worded, question->choices[worded - 1], counted, question->choices[counted - 1]);
    question->answer = counted ? counted : worded;
    return question->answer ||
           REFUSE(
               scalar, error,
               "\"answer\" is the right choice's words, or its number from 1 to %d, not \"%.40s\"",
               question->choice_count, text);
}

bool question_read(struct question *question, const struct document_note *entry,
                   struct error *error)
{
    /* An empty list is loaded as one blank entry. */
    const bool has_choices =
        entry->choices_count > 1 || (entry->choices_count && *scalar_text(entry->choices[0]));
    if (!entry->ask && !has_choices && !entry->answer)
        return true;
    if (!entry->ask)
        return REFUSE(has_choices ? entry->choices[0] : entry->answer, error,
                      "\"%s\" needs a question; add \"ask\"", has_choices ? "choices" : "answer");
    if (!*scalar_text(entry->ask))
        return REFUSE(entry->ask, error, "this question is empty");
    question->ask = memory_string(scalar_text(entry->ask));
    if (!has_choices)
        return !entry->answer ||
               REFUSE(entry->answer, error,
                      "\"answer\" needs \"choices\"; an open question's answer goes in \"note\"");
    if (!read_choices(question, entry, error))
        return false;
    if (!entry->answer)
        return REFUSE(entry->ask, error,
                      "a question with choices needs \"answer\": the right one's number, from 1");
    return read_answer(question, entry->answer, error);
}

void question_write(const struct question *question, struct document_note *entry)
{
    entry->ask = memory_string(question->ask);
    if (!question->choice_count)
        return;
    entry->choices = (char **)memory_new(MOST_CHOICES, sizeof(char *));
    for (int i = 0; i < question->choice_count; i++)
        entry->choices[entry->choices_count++] = memory_string(question->choices[i]);
    const char number[] = { (char)('0' + question->answer), '\0' };
    char answer[sizeof COUNTING_WORD + sizeof number];
    snprintf(answer, sizeof answer, "%s%s", find_words(question, number) ? COUNTING_WORD : "",
             number);
    entry->answer = memory_string(answer);
}

struct question question_copy(const struct question *question)
{
    struct question copy = *question;
    copy.ask = memory_string(copy.ask);
    for (int i = 0; i < copy.choice_count; i++)
        copy.choices[i] = memory_string(copy.choices[i]);
    return copy;
}

void question_free(struct question *question)
{
    free(question->ask);
    for (int i = 0; i < question->choice_count; i++)
        free(question->choices[i]);
}
