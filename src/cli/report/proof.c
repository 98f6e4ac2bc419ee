#include "cli/report/proof.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/report/failure.h"
#include "cli/report/json.h"
#include "cli/report/thread_names.h"

static const char *const assumptions[] = {
    "bounded size",
    "sequential consistency",
    "hashed states",
};

/* An overrun through a pointer is seen only in the gap after its object. */
static const char of_pointers[] = "none skips far past its object, or runs on into the next member";

/* An `ok` comes with its limits, whatever the result. */
static bool has_pointers(const struct subject_report *report)
{
    const struct solution *solution = report->request->solution;
    return solution && verdict_keeps_any(report->verdict) &&
           solution_is_compiled(solution_path(solution));
}

static bool skips_free(const struct subject_report *report)
{
    return has_pointers(report) && solution_skips_free(report->request->solution);
}

static void print_assumptions(bool no_spurious, bool pointers)
{
    printf("Assumes: %s, %s, %s%s.\n", assumptions[0], assumptions[1], assumptions[2],
           no_spurious ? ", no spurious wake-ups (--spurious tries them)" : "");
    if (pointers)
        printf("Assumes of pointers: %s.\n", of_pointers);
}

static int bound_of(const struct subject_report *report, int rule)
{
    if (report->verdict->rules[rule] == RULE_BROKEN)
        return report->proof->counterexamples[rule].molecules;
    return report->verdict->rules[rule] == RULE_OK ? report->proof->covered : 0;
}

const char *report_not_checked(const struct subject_report *report)
{
    return report->verification ? verification_not_checked(report->verification) : NULL;
}

bool report_race_spoils(const struct subject_report *report)
{
    return report->verdict->rules[RULE_RACE] == RULE_BROKEN && verdict_keeps_any(report->verdict);
}

static json_t *sampled_json(const struct proof *proof)
{
    json_t *broken = json_array();
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (proof->counterexamples[rule].sampled)
            json_array_append_new(broken, json_string(rule_names[rule]));
    return json_pack("{si si so}", "schedules", proof->samples, "molecules",
                     proof->sampled_molecules, "broken", broken);
}

#define STALL_WARNING "a spare atom can hold a molecule up; see it with --arrivals %s"

static json_t *warnings_json(const struct proof *proof)
{
    json_t *warnings = json_array();
    if (*proof->warning)
        json_array_append_new(warnings, report_string(proof->warning));
    if (*proof->stalls)
        json_array_append_new(warnings, json_sprintf(STALL_WARNING, proof->stalls));
    if (*proof->own.mistake)
        json_array_append_new(warnings, json_string(proof->own.mistake));
    return warnings;
}

static void add_limits_of_pass(json_t *object, const struct subject_report *report)
{
    if (report_not_checked(report))
        json_object_set_new(object, "not_checked", json_string(report_not_checked(report)));
    if (skips_free(report))
        json_object_set_new(object, "not_run", json_string("h2oFree"));
    if (has_pointers(report))
        json_object_set_new(object, "assumed_of_pointers", json_string(of_pointers));
}

void report_proof_json(const struct subject_report *report)
{
    const struct proof *proof = report->proof;
    json_t *object =
        report_verdict_json(report->subject, &report->request->scenario->molecule, report->verdict);
    json_t *bounds = json_object(), *fails_at = json_object(), *assumes = json_array();
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        json_object_set_new(bounds, rule_names[rule], json_integer(bound_of(report, rule)));
        if (report->verdict->rules[rule] == RULE_BROKEN)
            json_object_set_new(fails_at, rule_names[rule], json_integer(bound_of(report, rule)));
    }
    for (size_t i = 0; i < ARRAY_LEN(assumptions); i++)
        json_array_append_new(assumes, json_string(assumptions[i]));
    json_object_set_new(object, "bounds", bounds);
    json_object_set_new(object, "fails_at", fails_at);
    json_object_set_new(object, "states", json_integer((json_int_t)proof->states));
    json_object_set_new(object, "assumptions", assumes);
    if (report->verdict->result == RESULT_PASS)
        add_limits_of_pass(object, report);
    if (proof->caveats.needs_signal)
        json_object_set_new(object, "spurious_tried", json_false());
    if (proof->broken)
        json_object_set_new(object, "failure", report_failure_json(report));
    if (proof->broken & RULE_BIT(RULE_PROGRESS))
        json_object_set_new(object, "stuck", report_stuck_json(report));
    if (proof->samples)
        json_object_set_new(object, "sampled", sampled_json(proof));
    if (*proof->warning || *proof->stalls || *proof->own.mistake)
        json_object_set_new(object, "warnings", warnings_json(proof));
    if (*proof->stop.text)
        json_object_set_new(object, report->verdict->result == RESULT_ERROR ? "error" : "stopped",
                            report_string(proof->stop.text));
    report_json(object);
}

static void print_groups(const struct subject_report *report, int count)
{
    printf("%d %s%s", count, scenario_group_label(report->request->scenario),
           count == 1 ? "" : "s");
}

static void print_rule(const struct subject_report *report, int rule)
{
    const struct verdict *verdict = report->verdict;
    const bool broken = verdict->rules[rule] == RULE_BROKEN;
    const bool advisory = !(verdict->required & RULE_BIT(rule));
    printf("  %-12s %s", rule_names[rule],
           broken && advisory ? "warning" : rule_state_names[verdict->rules[rule]]);
    if (broken && !report->request->own_arrivals) {
        fputs(" at ", stdout);
        print_groups(report, bound_of(report, rule));
    }
    if (report->proof->counterexamples[rule].sampled)
        fputs(", in a sample", stdout);
    if (broken) {
        fputs(": ", stdout);
        text_print(stdout, thread_names_cause(report, (enum rule)rule).text);
        putchar('.');
    } else if (verdict_doubt(verdict, (enum rule)rule)) {
        fputs(": ", stdout);
        text_print(stdout, verdict_doubt(verdict, (enum rule)rule));
        putchar('.');
    } else if (rule == RULE_ORDER && advisory) {
        fputs(" (add --require order)", stdout);
    } else if (rule == RULE_RACE && !report->request->solution) {
        fputs(" (checked only in your own file)", stdout);
    }
    putchar('\n');
    if (broken && rule == RULE_PROGRESS)
        report_stuck(stdout, report, "               ");
}

static void print_samples(const struct subject_report *report)
{
    const struct proof *proof = report->proof;
    if (!proof->samples || (report->verdict->result == RESULT_FAIL &&
                            !proof->counterexamples[proof->reported].sampled))
        return;
    printf("Only sampled, not proved: %d schedule%s of up to ", proof->samples,
           proof->samples == 1 ? "" : "s");
    print_groups(report, proof->sampled_molecules);
    puts(report->verdict->result == RESULT_FAIL ? "." : ". None failed.");
}

static void print_coverage(const struct subject_report *report)
{
    const struct proof *proof = report->proof;
    if (!proof->any) {
        fputs("No size was searched to the end", stdout);
    } else if (report->request->own_arrivals) {
        fputs("Each ok is proved for every order and interleaving of these arrivals", stdout);
    } else {
        fputs("Each ok is proved for every arrival order and interleaving up to ", stdout);
        print_groups(report, proof->covered);
    }
    printf(" (%" PRIu64 " state%s).\n", proof->states, proof->states == 1 ? "" : "s");
    print_samples(report);
    if (*proof->stop.text) {
        fputs("Stopped at ", stdout);
        print_groups(report, proof->searching);
        fputs(": ", stdout);
        text_print(stdout, proof->stop.text);
        puts(".");
    }
    if (report->verdict->result == RESULT_INCONCLUSIVE && !proof->reached &&
        !report->request->molecules && !report->request->own_arrivals)
        printf("A pass needs %d%s.\n", USUAL_BOUND,
               proof->wants_time ? "; --timeout allows more time" : "");
    if (report_race_spoils(report))
        puts(RACE_SPOILS);
    if (report_not_checked(report))
        printf("Not checked: %s.\n", report_not_checked(report));
    if (skips_free(report))
        puts("Not run: h2oFree().");
    print_assumptions(proof->caveats.needs_signal, has_pointers(report));
}

void report_proof(const struct subject_report *report)
{
    text_print(stdout, report->subject);
    const struct rule_list unproved = verdict_unproved(report->verdict);
    printf(": %s", result_names[report->verdict->result]);
    if (*unproved.text)
        printf(", with %s unchecked", unproved.text);
    putchar('\n');
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (rule != RULE_LEADER || report->request->scenario->leader_action)
            print_rule(report, rule);
    if (*report->proof->warning)
        printf("  %-12s %s.\n", "warning", report->proof->warning);
    if (*report->proof->stalls)
        printf("  %-12s " STALL_WARNING ".\n", "warning", report->proof->stalls);
    if (*report->proof->own.mistake)
        printf("  %-12s %s.\n", "warning", report->proof->own.mistake);
    print_coverage(report);
}

void report_table_head(int width)
{
    printf("%-*s  %-12s  %-5s  %s\n", width, "file", "result", "bound", "broken (at molecules)");
}

void report_table_row(const struct subject_report *report, int width)
{
    const struct verdict *verdict = report->verdict;
    text_print(stdout, report->subject);
    printf("%*s  %-12s  %-5d", width - (int)strlen(report->subject), "",
           result_names[verdict->result], report->proof->covered);
    const char *joint = "  ";
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict->rules[rule] == RULE_BROKEN) {
            printf("%s%s%s (%d%s)", joint,
                   verdict->required & RULE_BIT(rule) ? "" : "warning: ", rule_names[rule],
                   bound_of(report, rule),
                   report->proof->counterexamples[rule].sampled ? ", sampled" : "");
            joint = ", ";
        }
    if (*report->proof->warning) {
        printf("%swarning: not portable", joint);
        joint = ", ";
    }
    if (*report->proof->stalls) {
        printf("%swarning: stalls on %s", joint, report->proof->stalls);
        joint = ", ";
    }
    if (*report->proof->own.mistake) {
        printf("%swarning: main() does not end well", joint);
        joint = ", ";
    }
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict_doubt(verdict, (enum rule)rule) && (verdict->required & RULE_BIT(rule))) {
            printf("%s%s unchecked: ", joint, rule_names[rule]);
            text_print(stdout, verdict_doubt(verdict, (enum rule)rule));
            joint = ", ";
        }
    if (verdict->result == RESULT_PASS && report_not_checked(report))
        printf("%snot checked: %s", joint, report_not_checked(report));
    if (verdict->result >= RESULT_INCONCLUSIVE && *report->proof->stop.text) {
        fputs(joint, stdout);
        text_print(stdout, report->proof->stop.text);
    }
    putchar('\n');
}

void report_table_foot(bool spurious, bool pointers)
{
    putchar('\n');
    print_assumptions(!spurious, pointers);
    puts("For the schedule behind a row: h2oviz verify FILE");
}
