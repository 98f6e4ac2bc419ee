/* The recursion steps over its base case. */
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

static int pairs(unsigned long atoms)
{
    return atoms == 0 ? 0 : 1 + pairs(atoms - 2);
}

void hydrogen(H2O *obj)
{
    releaseHydrogen();
}

void oxygen(H2O *obj)
{
    obj->count = pairs(3);
    releaseOxygen();
}

void h2oFree(H2O *obj)
{
    free(obj);
}
