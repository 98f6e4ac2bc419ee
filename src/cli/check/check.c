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
#include "cli/check/match.h"
#include "model/chem/atoms.h"

enum { WORD_MAX = 256, EXCERPT_MAX = 60, CHARACTER_MAX = 4, LOG_LINE_MAX = 1 << 14 };

#define LOG_ADVICE                                                                                 \
    "If each atom has a line in a log, use --match '([HO]) [0-9]+: creating' or the like."

enum line_kind {
    LINE_OPENING, /* no word yet */
    LINE_CAPTION, /* "Output", before its colon */
    LINE_ATOMS,
    LINE_AMBIGUOUS, /* atoms, but which is unclear: skipping it would hide them */
    LINE_OTHER,
};

struct output_line {
    enum line_kind kind;
    uint64_t fault_column;
    size_t excerpt_length;
    bool excerpt_cut;
    char excerpt[EXCERPT_MAX + CHARACTER_MAX + 1];
};

struct output_parser {
    const struct check_setup *setup;
    struct check_result *result;
    struct error *error; /* holds the cause while the line is ambiguous or other */
    struct tally tally;
    struct tally before_line; /* taken at a line's first atom, if lines may be skipped */
    struct text_position next;
    bool after_return;
    struct output_line line;
    size_t letters;
    char word[WORD_MAX + 1]; /* the letters just before `next`, not yet read as atoms */
    size_t log_length;
    char log_line[LOG_LINE_MAX + CHARACTER_MAX + 1]; /* kept only for a pattern */
};

static bool is_letter(char byte)
{
    return isascii(byte) && isalpha(byte);
}

/* Whether the two letters here are one element's symbol. */
static bool is_pair(const struct output_parser *parser, const char *letters)
{
    const char symbol[] = { letters[0], letters[1], '\0' };
    return symbol[1] && molecule_element(parser->setup->molecule, symbol) >= 0;
}

static void mark_fault(struct output_parser *parser, enum line_kind kind, uint64_t column)
{
    parser->line.kind = kind;
    parser->line.fault_column = column;
}

static void count_atoms(struct output_parser *parser, const struct atoms *atoms,
                        struct text_position position)
{
    if (parser->setup->skip_other_lines && !parser->before_line.validator)
        parser->before_line = tally_copy(&parser->tally);
    for (size_t i = 0; i < atoms->count; i++) {
        tally_add(&parser->tally, atoms->elements[i], position);
        position.column += strlen(parser->setup->molecule->symbol[atoms->elements[i]]);
    }
}

/* Read the first `length` of the waiting letters. */
static void read_letters(struct output_parser *parser, size_t length)
{
    const struct text_position position = { parser->next.line,
                                            parser->next.column - parser->letters };
    char word[WORD_MAX + 1];
    memcpy(word, parser->word, length);
    word[length] = '\0';
    parser->letters -= length;
    memmove(parser->word, parser->word + length, parser->letters);

    if (parser->line.kind == LINE_OPENING) {
        parser->line.kind = LINE_ATOMS;
        if (strcasecmp(word, "output") == 0) {
            error_set(parser->error, "a caption needs its colon");
            mark_fault(parser, LINE_CAPTION, position.column);
            return;
        }
        if (strcasecmp(word, "input") == 0) {
            error_set(parser->error, "the input is not part of the output");
            mark_fault(parser, LINE_OTHER, position.column);
            return;
        }
    }
    struct atoms atoms;
    size_t fault;
    if (atoms_parse(&atoms, parser->setup->molecule, word, &fault, parser->error)) {
        count_atoms(parser, &atoms, position);
        free(atoms.elements);
    } else {
        mark_fault(parser, is_pair(parser, word + fault) ? LINE_AMBIGUOUS : LINE_OTHER,
                   position.column + fault);
    }
}

/* Make room in a long word, by cutting it where no symbol can span the cut. */
static void shorten_word(struct output_parser *parser)
{
    size_t cut = WORD_MAX - 1;
    while (cut && is_pair(parser, parser->word + cut - 1))
        cut--;
    read_letters(parser, cut ? cut : WORD_MAX);
    if (!cut && parser->line.kind == LINE_ATOMS) {
        error_set(parser->error, "these symbols run together; put spaces between atoms");
        mark_fault(parser, LINE_AMBIGUOUS, parser->next.column - WORD_MAX);
    }
}

/* What may part arrivals, and besides that what programs put around and between them. */
static bool is_separator(const struct output_parser *parser, const char *character)
{
    struct atoms none;
    struct error unused;
    size_t fault;
    if (strchr("(){}|-", *character) || strcmp(character, "\ufeff") == 0)
        return true;
    if (!atoms_parse(&none, parser->setup->molecule, character, &fault, &unused))
        return false;
    free(none.elements);
    return true;
}

static void read_character(struct output_parser *parser, const char *character)
{
    struct output_line *line = &parser->line;
    if (parser->letters && !is_letter(*character))
        read_letters(parser, parser->letters);
    else if (parser->letters == WORD_MAX)
        shorten_word(parser);

    if (line->kind == LINE_OTHER) {
        parser->letters = 0;
    } else if (line->kind == LINE_CAPTION) {
        if (!strchr(" \t", *character))
            line->kind = strchr(":=", *character) ? LINE_ATOMS : LINE_OTHER;
    } else if (is_letter(*character)) {
        parser->word[parser->letters++] = *character;
    } else if (!is_separator(parser, character)) {
        error_set(parser->error, "\"%s\" is %s", character,
                  *character == '0' ? "a zero, not the letter O" : "not an atom");
        mark_fault(parser, LINE_OTHER, parser->next.column);
    }
}

static bool fail_at(const struct output_parser *parser, uint64_t column)
{
    return error_prefix(parser->error, "%s:%" PRIu64 ":%" PRIu64 ": ", parser->setup->name,
                        parser->next.line, column);
}

static bool refuse_line(const struct output_parser *parser)
{
    const struct output_line *line = &parser->line;
    const struct error cause = *parser->error;
    error_set(parser->error,
              "line %" PRIu64 " is not atoms: %s\n    %s%s\n"
              "To ignore such lines, add --skip-other-lines. " LOG_ADVICE,
              parser->next.line, cause.text, line->excerpt, line->excerpt_cut ? "..." : "");
    return fail_at(parser, line->fault_column);
}

static void skip_line(struct output_parser *parser)
{
    if (parser->result->skipped++ == 0)
        parser->result->first_skipped = parser->next.line;
}

static bool end_log_line(struct output_parser *parser)
{
    const struct check_setup *setup = parser->setup;
    const char *line = parser->log_line;
    if (strspn(line, " \t") < parser->log_length) {
        const struct match match = match_line(setup->pattern, setup->molecule, line, parser->error);
        const uint64_t column = text_characters(line, match.offset) + 1;
        if (match.kind == MATCH_NO_ATOM)
            return fail_at(parser, column);
        if (match.kind == MATCH_NONE)
            skip_line(parser);
        else
            tally_add(&parser->tally, match.element,
                      (struct text_position){ parser->next.line, column });
    }
    parser->log_length = 0;
    parser->next = (struct text_position){ parser->next.line + 1, 1 };
    return true;
}

static bool keep_character(struct output_parser *parser, const char *character)
{
    if (parser->log_length >= LOG_LINE_MAX) {
        error_set(parser->error, "--match reads lines of at most %d bytes", LOG_LINE_MAX);
        return fail_at(parser, parser->next.column);
    }
    /* Files that are joined keep their byte order marks. */
    if (strcmp(character, "\ufeff") == 0)
        return true;
    if (strcmp(character, NO_BREAK_SPACE) == 0)
        character = " ";
    char *line = parser->log_line;
    parser->log_length = (size_t)(stpcpy(line + parser->log_length, character) - line);
    parser->next.column++;
    return true;
}

static bool end_line(struct output_parser *parser)
{
    if (parser->setup->pattern)
        return end_log_line(parser);
    if (parser->letters)
        read_letters(parser, parser->letters);
    const enum line_kind kind = parser->line.kind;
    if (kind == LINE_AMBIGUOUS)
        return fail_at(parser, parser->line.fault_column);
    if (kind == LINE_OTHER || kind == LINE_CAPTION) {
        if (!parser->setup->skip_other_lines)
            return refuse_line(parser);
        skip_line(parser);
        if (parser->before_line.validator) {
            const struct tally mistaken = parser->tally;
            parser->tally = parser->before_line;
            parser->before_line = mistaken;
        }
    }
    tally_free(&parser->before_line);
    parser->line = (struct output_line){ .kind = LINE_OPENING };
    parser->next = (struct text_position){ parser->next.line + 1, 1 };
    return true;
}

static bool take_character(struct output_parser *parser, const char *character)
{
    const bool second_half = parser->after_return && *character == '\n';
    parser->after_return = *character == '\r';
    if (*character == '\r' || *character == '\n')
        return second_half || end_line(parser);
    if (parser->setup->pattern)
        return keep_character(parser, character);

    struct output_line *line = &parser->line;
    line->excerpt_cut = line->excerpt_length >= EXCERPT_MAX;
    if (!line->excerpt_cut)
        line->excerpt_length =
            (size_t)(stpcpy(line->excerpt + line->excerpt_length, character) - line->excerpt);
    read_character(parser, character);
    parser->next.column++;
    /* The end of the line may never come. */
    if (line->kind == LINE_OTHER && line->excerpt_cut && !parser->setup->skip_other_lines)
        return refuse_line(parser);
    return true;
}

static bool take_text(struct output_parser *parser, const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        char character[CHARACTER_MAX + 1] = { text[at++] };
        for (size_t i = 1; at < size && text_is_continuation(text[at]); i++)
            character[i] = text[at++];
        if (!take_character(parser, character))
            return false;
    }
    return true;
}

static bool refuse_empty(const struct output_parser *parser)
{
    const uint64_t skipped = parser->result->skipped;
    if (!skipped)
        return error_set(parser->error, "%s:1: there are no atoms to check", parser->setup->name);
    if (parser->setup->pattern)
        return error_set(parser->error,
                         "%s: no line matches --match (%" PRIu64
                         " tried); letter case and spaces count",
                         parser->setup->name, skipped);
    return error_set(parser->error,
                     "%s:%" PRIu64 ": there are no atoms to check: every line was skipped (%" PRIu64
                     " in all)\n" LOG_ADVICE,
                     parser->setup->name, parser->result->first_skipped, skipped);
}

static bool read_all(struct output_parser *parser, struct input *input)
{
    enum input_state state = INPUT_MORE;
    struct error unreadable;
    while (state == INPUT_MORE) {
        const char *text;
        size_t size;
        state = input_read(input, &text, &size, &unreadable);
        if (!take_text(parser, text, size))
            return false;
    }
    if (state == INPUT_FAILED) {
        *parser->error = unreadable;
        return fail_at(parser, parser->next.column);
    }
    const bool whole = state == INPUT_ENDED;
    if (whole && !end_line(parser))
        return false;
    if (whole && validator_group_count(parser->tally.validator) == 0)
        return refuse_empty(parser);
    /* A line that was cut short might have gone on as prose. */
    const struct tally *sure =
        parser->before_line.validator ? &parser->before_line : &parser->tally;
    parser->result->verdict = tally_verdict(sure, whole, &parser->result->bad);
    return true;
}

bool check_output(const struct check_setup *setup, struct check_result *result, struct error *error)
{
    *result = (struct check_result){ 0 };
    struct output_parser parser = {
        .setup = setup,
        .result = result,
        .error = error,
        .tally = tally_new(setup->molecule),
        .next = { 1, 1 },
    };
    struct input *input = input_new(setup->descriptor, setup->stop);
    const bool judged = read_all(&parser, input);
    input_free(input);
    tally_free(&parser.tally);
    tally_free(&parser.before_line);
    return judged;
}
