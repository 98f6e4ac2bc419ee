/* Readers share the lock, so what they write races. */
/* expect: fail; broken: race; from: 1 */
void releaseHydrogen(void), releaseOxygen(void);
pthread_rwlock_t l = PTHREAD_RWLOCK_INITIALIZER;
int n;
static void go(int lo, int hi, void (*r)(void))
{
    for (;;) {
        pthread_rwlock_rdlock(&l);
        int ok = n % 3 >= lo && n % 3 <= hi;
        if (ok) {
            r();
            n++;
        }
        pthread_rwlock_unlock(&l);
        if (ok)
            return;
        usleep(1);
    }
}
void hydrogen(void)
{
    go(0, 1, releaseHydrogen);
}
void oxygen(void)
{
    go(2, 2, releaseOxygen);
}
