/* The oxygen writes through a pointer that was never given memory. */
/* expect: fail; broken: crash; from: 1 */
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    int count;
    int *sizes;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    obj->count = 0;
    obj->sizes = NULL;
    return obj;
}

void hydrogen(H2O *obj)
{
    releaseHydrogen();
}

void oxygen(H2O *obj)
{
    obj->sizes[obj->count] = 3;
    releaseOxygen();
}

void h2oFree(H2O *obj)
{
    free(obj);
}
