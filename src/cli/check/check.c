/* A line is atoms or not as a whole, and may be too long to keep. So its atoms are counted as they
 * come, and the count is taken back if the line turns out to be something else. */
#include "cli/check/check.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "cli/check/input.h"
#include "model/chem/atoms.h"

enum { WORD_MAX = 256, EXCERPT_MAX = 60, CHARACTER_MAX = 4 };

enum line_kind {
    LINE_OPENING, /* no word yet */
    LINE_CAPTION, /* "Output", before its colon */
    LINE_ATOMS,
    LINE_AMBIGUOUS, /* atoms, but which is unclear: skipping it would hide them */
    LINE_OTHER,
};

struct line {
    enum line_kind kind;
    uint64_t fault_column;
    size_t excerpt_length;
    bool excerpt_cut;
    char excerpt[EXCERPT_MAX + CHARACTER_MAX + 1];
};

struct reader {
    const struct check_setup *setup;
    struct check_result *result;
    struct error *error; /* holds the cause while the line is ambiguous or other */
    struct tally tally;
    struct tally before_line; /* taken at a line's first atom, if lines may be skipped */
    struct position next;
    bool after_return;
    struct line line;
    size_t letters;
    char word[WORD_MAX + 1]; /* the letters just before `next`, not yet read as atoms */
};

static bool is_letter(char byte)
{
    return isascii(byte) && isalpha(byte);
}

/* Whether the two letters here are one element's symbol. */
static bool is_pair(const struct reader *reader, const char *letters)
{
    const char symbol[] = { letters[0], letters[1], '\0' };
    return symbol[1] && molecule_element(reader->setup->molecule, symbol) >= 0;
}

static void blame(struct reader *reader, enum line_kind kind, uint64_t column)
{
    reader->line.kind = kind;
    reader->line.fault_column = column;
}

static void count_atoms(struct reader *reader, const struct atoms *atoms, struct position place)
{
    if (reader->setup->skip_other_lines && !reader->before_line.validator)
        reader->before_line = tally_copy(&reader->tally);
    for (size_t i = 0; i < atoms->count; i++) {
        tally_add(&reader->tally, atoms->elements[i], place);
        place.column += strlen(reader->setup->molecule->symbol[atoms->elements[i]]);
    }
}

/* Read the first `length` of the waiting letters. */
static void read_letters(struct reader *reader, size_t length)
{
    const struct position place = { reader->next.line, reader->next.column - reader->letters };
    char word[WORD_MAX + 1];
    memcpy(word, reader->word, length);
    word[length] = '\0';
    reader->letters -= length;
    memmove(reader->word, reader->word + length, reader->letters);

    if (reader->line.kind == LINE_OPENING) {
        reader->line.kind = LINE_ATOMS;
        if (strcasecmp(word, "output") == 0) {
            error_set(reader->error, "a caption needs its colon");
            blame(reader, LINE_CAPTION, place.column);
            return;
        }
        if (strcasecmp(word, "input") == 0) {
            error_set(reader->error, "the input is not part of the output");
            blame(reader, LINE_OTHER, place.column);
            return;
        }
    }
    struct atoms atoms;
    size_t fault;
    if (atoms_parse(&atoms, reader->setup->molecule, word, &fault, reader->error)) {
        count_atoms(reader, &atoms, place);
        free(atoms.elements);
    } else {
        blame(reader, is_pair(reader, word + fault) ? LINE_AMBIGUOUS : LINE_OTHER,
              place.column + fault);
    }
}

/* Make room in a long word, by cutting it where no symbol can span the cut. */
static void shorten_word(struct reader *reader)
{
    size_t cut = WORD_MAX - 1;
    while (cut && is_pair(reader, reader->word + cut - 1))
        cut--;
    read_letters(reader, cut ? cut : WORD_MAX);
    if (!cut && reader->line.kind == LINE_ATOMS) {
        error_set(reader->error, "these symbols run together; put spaces between atoms");
        blame(reader, LINE_AMBIGUOUS, reader->next.column - WORD_MAX);
    }
}

/* What may part arrivals, and besides that what programs put around and between them. */
static bool is_separator(const struct reader *reader, const char *character)
{
    struct atoms none;
    struct error unused;
    size_t fault;
    if (strchr("(){}|-", *character) || strcmp(character, "\ufeff") == 0)
        return true;
    if (!atoms_parse(&none, reader->setup->molecule, character, &fault, &unused))
        return false;
    free(none.elements);
    return true;
}

static void read_character(struct reader *reader, const char *character)
{
    struct line *line = &reader->line;
    if (reader->letters && !is_letter(*character))
        read_letters(reader, reader->letters);
    else if (reader->letters == WORD_MAX)
        shorten_word(reader);

    if (line->kind == LINE_OTHER) {
        reader->letters = 0;
    } else if (line->kind == LINE_CAPTION) {
        if (!strchr(" \t", *character))
            line->kind = strchr(":=", *character) ? LINE_ATOMS : LINE_OTHER;
    } else if (is_letter(*character)) {
        reader->word[reader->letters++] = *character;
    } else if (!is_separator(reader, character)) {
        error_set(reader->error, "\"%s\" is %s", character,
                  *character == '0' ? "a zero, not the letter O" : "not an atom");
        blame(reader, LINE_OTHER, reader->next.column);
    }
}

static bool fail_at(const struct reader *reader, uint64_t column)
{
    return error_prefix(reader->error, "%s:%" PRIu64 ":%" PRIu64 ": ", reader->setup->name,
                        reader->next.line, column);
}

static bool refuse_line(const struct reader *reader)
{
    const struct line *line = &reader->line;
    const struct error cause = *reader->error;
    error_set(reader->error,
              "line %" PRIu64 " is not atoms: %s\n    %s%s\n"
              "To ignore such lines, add --skip-other-lines.",
              reader->next.line, cause.text, line->excerpt, line->excerpt_cut ? "..." : "");
    return fail_at(reader, line->fault_column);
}

static bool end_line(struct reader *reader)
{
    if (reader->letters)
        read_letters(reader, reader->letters);
    const enum line_kind kind = reader->line.kind;
    if (kind == LINE_AMBIGUOUS)
        return fail_at(reader, reader->line.fault_column);
    if (kind == LINE_OTHER || kind == LINE_CAPTION) {
        if (!reader->setup->skip_other_lines)
            return refuse_line(reader);
        if (reader->result->skipped++ == 0)
            reader->result->first_skipped = reader->next.line;
        if (reader->before_line.validator) {
            const struct tally mistaken = reader->tally;
            reader->tally = reader->before_line;
            reader->before_line = mistaken;
        }
    }
    tally_free(&reader->before_line);
    reader->line = (struct line){ .kind = LINE_OPENING };
    reader->next = (struct position){ reader->next.line + 1, 1 };
    return true;
}

static bool take_character(struct reader *reader, const char *character)
{
    const bool second_half = reader->after_return && *character == '\n';
    reader->after_return = *character == '\r';
    if (*character == '\r' || *character == '\n')
        return second_half || end_line(reader);

    struct line *line = &reader->line;
    line->excerpt_cut = line->excerpt_length >= EXCERPT_MAX;
    if (!line->excerpt_cut)
        line->excerpt_length =
            (size_t)(stpcpy(line->excerpt + line->excerpt_length, character) - line->excerpt);
    read_character(reader, character);
    reader->next.column++;
    /* The end of the line may never come. */
    if (line->kind == LINE_OTHER && line->excerpt_cut && !reader->setup->skip_other_lines)
        return refuse_line(reader);
    return true;
}

static bool take_text(struct reader *reader, const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        char character[CHARACTER_MAX + 1] = { text[at++] };
        for (size_t i = 1; at < size && text_is_continuation(text[at]); i++)
            character[i] = text[at++];
        if (!take_character(reader, character))
            return false;
    }
    return true;
}

static bool refuse_empty(const struct reader *reader)
{
    const uint64_t skipped = reader->result->skipped;
    if (!skipped)
        return error_set(reader->error, "%s:1: there are no atoms to check", reader->setup->name);
    return error_set(reader->error,
                     "%s:%" PRIu64 ": there are no atoms to check: every line was skipped (%" PRIu64
                     " in all)",
                     reader->setup->name, reader->result->first_skipped, skipped);
}

static bool read_all(struct reader *reader, struct input *input)
{
    enum input_state state = INPUT_MORE;
    struct error unreadable;
    while (state == INPUT_MORE) {
        const char *text;
        size_t size;
        state = input_read(input, &text, &size, &unreadable);
        if (!take_text(reader, text, size))
            return false;
    }
    if (state == INPUT_FAILED) {
        *reader->error = unreadable;
        return fail_at(reader, reader->next.column);
    }
    const bool whole = state == INPUT_ENDED;
    if (whole && !end_line(reader))
        return false;
    if (whole && validator_group_count(reader->tally.validator) == 0)
        return refuse_empty(reader);
    /* A line that was cut short might have gone on as prose. */
    const struct tally *sure =
        reader->before_line.validator ? &reader->before_line : &reader->tally;
    reader->result->verdict = tally_verdict(sure, whole, &reader->result->bad);
    return true;
}

bool check_output(const struct check_setup *setup, struct check_result *result, struct error *error)
{
    *result = (struct check_result){ 0 };
    struct reader reader = {
        .setup = setup,
        .result = result,
        .error = error,
        .tally = tally_new(setup->molecule),
        .next = { 1, 1 },
    };
    struct input *input = input_new(setup->descriptor, setup->stop);
    const bool judged = read_all(&reader, input);
    input_free(input);
    tally_free(&reader.tally);
    tally_free(&reader.before_line);
    return judged;
}
