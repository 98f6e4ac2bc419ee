/* Doubling 0 never gets there. Each turn touches memory, and no atom has arrived yet. */
/* expect: fail; broken: crash; from: 1; says: loop */
static int capacity;

void h2oCreate(void)
{
    while (capacity < 100)
        capacity *= 2;
}

void hydrogen(void)
{
    releaseHydrogen();
}

void oxygen(void)
{
    releaseOxygen();
}
