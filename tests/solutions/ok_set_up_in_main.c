/* main() allocates the shared state, so it is the set-up. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
struct desk {
    pthread_mutex_t m;
    pthread_cond_t c;
    int step;
} * desk;
void releaseHydrogen(void)
{
    putchar('H');
}
void releaseOxygen(void)
{
    putchar('O');
}
static void take(int want_o)
{
    pthread_mutex_lock(&desk->m);
    while ((desk->step == 2) != want_o)
        pthread_cond_wait(&desk->c, &desk->m);
    if (want_o)
        releaseOxygen();
    else
        releaseHydrogen();
    desk->step = (desk->step + 1) % 3;
    pthread_cond_broadcast(&desk->c);
    pthread_mutex_unlock(&desk->m);
}
void *hydrogen(void *a)
{
    take(0);
    return a;
}
void *oxygen(void *a)
{
    take(1);
    return a;
}
int main(void)
{
    pthread_t t[3];
    desk = calloc(1, sizeof *desk);
    pthread_mutex_init(&desk->m, 0);
    pthread_cond_init(&desk->c, 0);
    for (int i = 0; i < 3; i++)
        pthread_create(t + i, 0, i ? hydrogen : oxygen, 0);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], 0);
}
