/* Reading formulas. */
#include "model/chem/molecule.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_FORMULA = 255, DEEPEST_BRACKET = 4 };

static const char zero_hint[] = "has a zero; did you mean the letter O?";

struct formula_parser {
    const char *formula; /* as typed, for messages */
    char text[LONGEST_FORMULA + 1];
    const char *next;
    bool lower_case; /* no capital says where a symbol begins */
    struct molecule *molecule;
    struct error *error;
};

static bool refuse(const struct formula_parser *parser, const char *cause)
{
    return error_set(parser->error, "the formula \"%.60s\" %s", parser->formula, cause);
}

static bool is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static bool is_upper(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static char capital(char letter)
{
    return (char)(is_lower(letter) ? letter - 'a' + 'A' : letter);
}

/* Trims it, and writes subscripts as digits. */
static bool copy_plain(struct formula_parser *parser)
{
    const char *from = parser->formula + strspn(parser->formula, " \t\n");
    size_t length = 0;
    parser->lower_case = true;
    for (; from[strspn(from, " \t\n")]; from++) {
        if (length == LONGEST_FORMULA)
            return refuse(parser, "is too long");
        char letter = *from;
        if (strncmp(from, "\xe2\x82", 2) == 0 && (unsigned char)from[2] >= 0x80 &&
            (unsigned char)from[2] <= 0x89) {
            from += 2;
            letter = (char)('0' + (*from & 0xf));
        }
        parser->lower_case = parser->lower_case && !is_upper(letter);
        parser->text[length++] = letter;
    }
    parser->next = parser->text;
    return length || error_set(parser->error, "expected a formula such as H2O");
}

/* Suggests capitals: a letter that is no symbol alone joins the one before, if they make one. */
static bool refuse_lower_case(const struct formula_parser *parser)
{
    char guess[sizeof parser->text] = "";
    for (size_t i = 0; parser->text[i]; i++) {
        const char alone[] = { capital(parser->text[i]), '\0' };
        const char next[] = { capital(parser->text[i + 1]), '\0' };
        const char pair[] = { alone[0], parser->text[i + 1], '\0' };
        guess[i] = alone[0];
        if (is_lower(pair[1]) && element_name(pair) && !(element_name(alone) && element_name(next)))
            guess[++i] = pair[1];
    }
    return error_set(parser->error,
                     "the formula \"%.60s\" needs a capital to start each element, as in \"%.60s\"",
                     parser->formula, guess);
}

static bool read_element(struct formula_parser *parser, int *need)
{
    const bool capitalized = is_upper(*parser->next);
    char symbol[SYMBOL_SIZE] = { capital(*parser->next++) };
    if (capitalized && is_lower(*parser->next))
        symbol[1] = *parser->next++;
    if (!capitalized && parser->lower_case && !element_name(symbol))
        return refuse_lower_case(parser);
    if ((!capitalized && !element_name(symbol)) || (symbol[1] && is_lower(*parser->next)))
        return refuse(parser, "has a symbol that is not a capital and at most one small letter");

    struct molecule *molecule = parser->molecule;
    int element = molecule_element(molecule, symbol);
    if (element < 0) {
        if (molecule->elements == MAX_ELEMENTS)
            return error_set(parser->error, "\"%.60s\" passes the limit of %d elements a molecule",
                             parser->formula, MAX_ELEMENTS);
        element = molecule->elements++;
        memcpy(molecule->symbol[element], symbol, sizeof symbol);
    }
    need[element] = 1;
    return true;
}

/* A count past the limit reads as one more than the limit. */
static bool read_count(struct formula_parser *parser, int *count)
{
    if (*parser->next == '0')
        return refuse(parser, zero_hint);
    *count = isdigit((unsigned char)*parser->next) ? 0 : 1;
    for (; isdigit((unsigned char)*parser->next); parser->next++) {
        *count = *count * 10 + (*parser->next - '0');
        if (*count > MAX_GROUP_SIZE)
            *count = MAX_GROUP_SIZE + 1;
    }
    return true;
}

static int total(const int *need)
{
    int atoms = 0;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        atoms += need[element];
    return atoms;
}

/* Adds an element or a closed bracket, times the count that follows it. */
static bool add_part(struct formula_parser *parser, int *need, const int *part)
{
    int count = 0;
    if (!read_count(parser, &count))
        return false;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        need[element] += part[element] * count;
    if (total(need) <= MAX_GROUP_SIZE)
        return true;
    return error_set(parser->error, "\"%.60s\" passes the limit of %d atoms a molecule%s%s",
                     parser->formula, MAX_GROUP_SIZE, strchr(parser->text, '0') ? ". It " : "",
                     strchr(parser->text, '0') ? zero_hint : "");
}

static bool read_formula(struct formula_parser *parser, int *need)
{
    int open[DEEPEST_BRACKET + 1][MAX_ELEMENTS] = { { 0 } };
    int depth = 0;
    while (*parser->next) {
        const char letter = *parser->next;
        int part[MAX_ELEMENTS] = { 0 };
        if (letter == '(' && depth < DEEPEST_BRACKET) {
            parser->next++;
            memset(open[++depth], 0, sizeof open[0]);
            continue;
        }
        if (letter == ')' && depth && total(open[depth])) {
            parser->next++;
            memcpy(part, open[depth--], sizeof part);
        } else if (letter == '0') {
            return refuse(parser, zero_hint);
        } else if (letter == ' ') {
            return refuse(parser, "has a space; put commas between allowed groups");
        } else if (!is_upper(capital(letter))) {
            return refuse(parser, "is not elements and counts, such as H2O or Ca(OH)2");
        } else if (!read_element(parser, part)) {
            return false;
        }
        if (!add_part(parser, open[depth], part))
            return false;
    }
    memcpy(need, open[0], sizeof open[0]);
    return !depth || refuse(parser, "has a bracket that is never closed");
}

bool molecule_add(struct molecule *molecule, const char *formula, struct error *error)
{
    if (molecule->compositions == MAX_COMPOSITIONS)
        return error_set(error, "more than the limit of %d allowed groups", MAX_COMPOSITIONS);

    struct molecule grown = *molecule;
    struct formula_parser parser = { .formula = formula, .molecule = &grown, .error = error };
    int need[MAX_ELEMENTS] = { 0 };
    if (!copy_plain(&parser) || !read_formula(&parser, need))
        return false;

    grown.size = total(need);
    const int hydrogen = molecule_element(&grown, "H");
    if (grown.size == 20 && hydrogen >= 0 && need[hydrogen] == grown.size)
        return refuse(&parser, "has a zero; did you mean H2O, with the letter O?");
    if (molecule->compositions && grown.size != molecule->size)
        return error_set(error, "allowed groups must be of one size: %s has %d atoms, %.60s has %d",
                         molecule_formula(molecule, 0, FORMULA_PLAIN).text, molecule->size, formula,
                         grown.size);

    uint8_t *added = grown.need[grown.compositions++];
    for (int element = 0; element < MAX_ELEMENTS; element++)
        added[element] = (uint8_t)need[element];
    for (int earlier = 0; earlier < molecule->compositions; earlier++)
        if (memcmp(grown.need[earlier], added, MAX_ELEMENTS) == 0)
            return refuse(&parser, "repeats an earlier group");
    *molecule = grown;
    return true;
}

bool molecule_parse(struct molecule *molecule, const char *text, struct error *error)
{
    struct molecule parsed = { 0 };
    do {
        text += strspn(text, " [");
        const size_t length = strcspn(text, ",]");
        char formula[LONGEST_FORMULA + 1];
        if (length > LONGEST_FORMULA)
            return error_set(error, "the formula \"%.60s\" is too long", text);
        snprintf(formula, sizeof formula, "%.*s", (int)length, text);
        if (!molecule_add(&parsed, formula, error))
            return false;
        text += length + strspn(text + length, ",] ");
    } while (*text);
    *molecule = parsed;
    return true;
}
