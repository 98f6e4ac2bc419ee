/* Nothing is filled in. One molecule cannot go wrong; two can. */
/* expect: fail; broken: composition, boundary, quorum; ok: progress, race; from: 2 */
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    // Shared state goes here.
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    return obj;
}

void hydrogen(H2O *obj)
{
    releaseHydrogen();
}

void oxygen(H2O *obj)
{
    releaseOxygen();
}

void h2oFree(H2O *obj)
{
    free(obj);
}
