/* The loop tests a copy of the counter, and prints for ever. Its text would clear a terminal. */
/* expect: fail; broken: crash; from: 1 */
#include <stdio.h>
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
    int seen = obj->count;
    while (seen < 2)
        printf("\033[2Jwaiting for hydrogen\n");
    releaseOxygen();
}

void h2oFree(H2O *obj)
{
    free(obj);
}
