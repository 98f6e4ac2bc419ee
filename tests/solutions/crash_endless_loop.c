/* An unsigned counter is never negative, so the loop never ends. It touches nothing shared. */
/* expect: fail; broken: crash; from: 1 */
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    obj->count = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    releaseHydrogen();
}

void oxygen(H2O *obj)
{
    for (unsigned delay = 1000; delay >= 0; delay--) {
    }
    releaseOxygen();
}

void h2oFree(H2O *obj)
{
    free(obj);
}
