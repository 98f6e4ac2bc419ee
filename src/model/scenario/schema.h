/* The one definition of the scenario format: a libcyaml schema and the document that it fills.
 * Every scalar is a string, because libcyaml reads 10ms as the number 10 and flase as true.
 * An absent key is NULL. In a loaded document each string carries its position: see scalar.h. */
#ifndef MODEL_SCENARIO_SCHEMA_H
#define MODEL_SCENARIO_SCHEMA_H

#include <cyaml/cyaml.h>

#include "base/error.h"

/* An entry of a map whose keys depend on the molecule, which libcyaml can hold only as a list. */
struct document_pair {
    char *key, *value;
};

struct document_leader {
    char *action, *element;
};

struct document_program {
    char *hydrogen, *oxygen, *setup, *bond, *bond_all;
};

struct document_delays {
    char *arrival, *step, *bond, *jitter;
};

struct document_batch {
    char **atoms;
    size_t atoms_count;
    char *repeat, *shuffle, *after, *note, *pause;
};

struct document_note {
    char *when, *ask, *answer, *note, *pause;
    char **choices;
    size_t choices_count;
};

struct document_expect {
    char *molecules;
    struct document_pair *leftover;
    char **broken;
    size_t leftover_count, broken_count;
};

struct document {
    char *version, *name, *chapter, *description, *strategy, *seed, *wakeup, *spurious, *limit;
    char *compare, *goal;
    char *pause; /* the default for every note; never written */
    char **molecule, **require, **schedule, **hints;
    struct document_pair *labels;
    struct document_leader *leader;
    struct document_delays *delays;
    struct document_batch *arrivals;
    struct document_note *notes;
    struct document_expect *expect;
    struct document_program *program;
    size_t molecule_count, require_count, schedule_count, labels_count, arrivals_count, notes_count;
    size_t hints_count;
};

extern const cyaml_schema_value_t schema_document;

/* The short forms, which a libcyaml schema cannot express. Also, one entry may stand for a list. */
bool schema_first_key_implied(const cyaml_schema_value_t *schema); /* HHO for {atoms: HHO} */
bool schema_written_as_map(const cyaml_schema_value_t *schema);    /* a list of pairs */
bool schema_null_is_empty(const cyaml_schema_value_t *schema);     /* elsewhere it is absent */
bool schema_keeps_null(const cyaml_schema_value_t *schema);        /* its place in a list counts */

/* From the longhand that shorthand_expand() writes. NULL on failure. */
struct document *document_load(const char *longhand, size_t size, struct error *error);

/* Everything in a document is from malloc(). */
void document_free(struct document *document);

#endif
