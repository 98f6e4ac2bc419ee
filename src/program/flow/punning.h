/* Type punning: memory that is written as one type and read as another, by way of a cast, a
 * `void *`, a union or a copy of its bytes. The graph knows members only by name, so there it would
 * miss a flow.
 *
 * Each declaration and cast is a view of a node. Views are handed down to members and targets, and
 * compared among the nodes that share children. A struct may be viewed as its first member, or as
 * any member if the file uses offsetof, and the two are then made one. Where views disagree
 * otherwise, every part of the memory is taken to overlay every other. */
#ifndef PROGRAM_FLOW_PUNNING_H
#define PROGRAM_FLOW_PUNNING_H

#include "program/flow/parser.h"

/* Add to the graph the flows that punning allows. Call it again once more nodes are shared. */
void punning_resolve(struct parser *parser);

#endif
