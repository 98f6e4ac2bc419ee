/* What came of asking for a step. */
#ifndef ENGINE_RUN_STEP_RESULT_H
#define ENGINE_RUN_STEP_RESULT_H

enum step_result { STEPPED, STEPPED_NOTHING, STEPPED_FAILED };

enum { NEVER = -1 };

#endif
