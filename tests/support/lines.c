#include "support/lines.h"

#include <stdlib.h>
#include <string.h>

#include "support/test.h"

static json_t *parse_object(const char *text, size_t length)
{
    json_error_t error;
    json_t *object = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);

    if (!json_is_object(object))
        test_fail("not a JSON object (%s): %.*s", error.text, (int)length, text);
    return object;
}

static json_t *parse_subset(const char *subset)
{
    char *text = test_format("%s", subset);

    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *object = parse_object(text, strlen(text));
    free(text);
    return object;
}

static bool has(const json_t *value, json_t *subset)
{
    if (json_object_size(subset) == 0)
        return json_equal(value, subset);
    for (void *at = json_object_iter(subset); at; at = json_object_iter_next(subset, at))
        if (!has(json_object_get(value, json_object_iter_key(at)), json_object_iter_value(at)))
            return false;
    return true;
}

json_t *lines_parse(const char *text)
{
    json_t *lines = json_array();

    for (const char *end; *text; text = end + 1) {
        end = strchr(text, '\n');
        if (!end)
            test_fail("the last line has no newline: %s", text);
        json_array_append_new(lines, parse_object(text, (size_t)(end - text)));
    }
    return lines;
}

size_t lines_count(const json_t *lines, const char *subset)
{
    json_t *wanted = parse_subset(subset);
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(lines); i++)
        count += has(json_array_get(lines, i), wanted);
    json_decref(wanted);
    return count;
}

json_t *lines_verdict(const json_t *lines)
{
    json_t *last = json_array_get(lines, json_array_size(lines) - 1);

    assert_int_equal(lines_count(lines, "{'event':'verdict'}"), 1);
    assert_has(last, "{'event':'verdict'}");
    return last;
}

void lines_check(const json_t *object, const char *subset, const char *file, int line)
{
    json_t *wanted = parse_subset(subset);
    bool found = has(object, wanted);

    json_decref(wanted);
    if (!found)
        test_fail_at(file, line, "no %s in %s", subset, json_dumps(object, JSON_COMPACT));
}

json_t *verdict_of(struct outcome outcome, int status)
{
    assert_status(outcome, status);
    json_t *lines = lines_parse(outcome.out);
    json_t *verdict = json_incref(lines_verdict(lines));
    json_decref(lines);
    outcome_free(outcome);
    return verdict;
}

void expect_verdict(struct outcome outcome, int status, const char *subset)
{
    json_t *verdict = verdict_of(outcome, status);
    assert_has(verdict, subset);
    json_decref(verdict);
}

const char *lines_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
