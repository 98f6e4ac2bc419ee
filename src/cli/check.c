/* h2oviz check [FILE] */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/signals.h"
#include "base/text.h"
#include "cli/check/check.h"
#include "cli/check/match.h"
#include "cli/command.h"
#include "cli/report/json.h"
#include "cli/report/plain.h"

static const char *fault_name(const struct bad_group *bad)
{
    return bad->malformed ? "malformed" : "unfinished";
}

static void print_json(const struct check_setup *setup, const struct check_result *result)
{
    const struct bad_group *bad = &result->bad;
    json_t *object = report_verdict_json(setup->name, setup->molecule, &result->verdict);
    json_object_set_new(object, "skipped_lines", json_integer((json_int_t)result->skipped));
    if (bad->number)
        json_object_set_new(object, "bad_group",
                            json_pack("{sI ss ss sI sI}", "number", (json_int_t)bad->number,
                                      "fault", fault_name(bad), "atoms", bad->atoms, "line",
                                      (json_int_t)bad->position.line, "column",
                                      (json_int_t)bad->position.column));
    report_json(object);
}

static void print_plain(const struct check_setup *setup, const struct check_result *result,
                        bool quiet)
{
    const struct bad_group *bad = &result->bad;
    if (bad->number && !quiet) {
        text_print(stdout, setup->name);
        printf(":%" PRIu64 ":%" PRIu64 ": molecule %" PRIu64 " is %s: %s\n\n", bad->position.line,
               bad->position.column, bad->number, fault_name(bad), bad->atoms);
    }
    text_print(stdout, setup->name);
    fputs(": ", stdout);
    report_totals(setup->molecule, "molecule", &result->verdict);
    if (result->skipped)
        printf("; skipped %" PRIu64 " %s line %" PRIu64, result->skipped,
               result->skipped == 1 ? "line:" : "lines, from", result->first_skipped);
    putchar('\n');
    report_rules(&result->verdict);
}

static enum status judge(const struct arguments *arguments, const struct check_setup *setup)
{
    struct check_result result;
    struct error error;
    if (isatty(setup->descriptor))
        fprintf(stderr, "Type or paste %s, then Ctrl-D on a line of its own.\n",
                setup->pattern ? "the log" : "atoms, such as HHOHHO");
    if (!check_output(setup, &result, &error))
        return command_fail(&error);
    if (arguments->options[OPTION_JSON])
        print_json(setup, &result);
    else
        print_plain(setup, &result, arguments->options[OPTION_QUIET] != NULL);
    return command_status(result.verdict.result);
}

static enum status judge_operand(const struct arguments *arguments, const regex_t *pattern)
{
    struct error error;
    struct molecule molecule = { 0 };
    const char *formula = arguments->options[OPTION_MOLECULE];
    if (!molecule_parse(&molecule, formula ? formula : "H2O", &error)) {
        error_prefix(&error, "--molecule: ");
        return command_fail(&error);
    }
    const char *path = arguments->operand_count ? arguments->operands[0] : "-";
    const bool piped = strcmp(path, "-") == 0;
    const int descriptor = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(&error, "cannot read %s: %s", path, strerror(errno));
        return command_fail(&error);
    }
    const struct check_setup setup = {
        .descriptor = descriptor,
        .name = piped ? "standard input" : path,
        .molecule = &molecule,
        .skip_other_lines = arguments->options[OPTION_SKIP_OTHER_LINES] != NULL,
        .pattern = pattern,
        .stop = signals_catch_interrupt(),
    };
    const enum status status = judge(arguments, &setup);
    if (!piped)
        close(descriptor);
    return status;
}

enum status command_check(const struct arguments *arguments)
{
    if (!arguments->options[OPTION_MATCH])
        return judge_operand(arguments, NULL);
    struct error error;
    regex_t pattern;
    if (!match_compile(&pattern, arguments->options[OPTION_MATCH], &error)) {
        error_prefix(&error, "--match: ");
        return command_fail(&error);
    }
    const enum status status = judge_operand(arguments, &pattern);
    regfree(&pattern);
    return status;
}
