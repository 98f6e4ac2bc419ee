/* What came of asking for a step. */
#ifndef RUN_STEPPED_H
#define RUN_STEPPED_H

enum stepped { STEPPED, STEPPED_NOTHING, STEPPED_FAILED };

enum { NEVER = -1 };

#endif
