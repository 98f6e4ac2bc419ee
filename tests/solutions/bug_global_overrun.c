/* out[] overflows at the third molecule. */
/* expect: fail; broken: crash; from: 3 */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t m;
    pthread_cond_t c;
    int h, o;
} H2O;
H2O *h2oCreate(void)
{
    H2O *w = malloc(sizeof *w);
    pthread_mutex_init(&w->m, 0);
    pthread_cond_init(&w->c, 0);
    w->h = 0;
    w->o = 0;
    return w;
}
int len;
char out[6];
static void done(H2O *w)
{
    out[len++] = 1;
    if (w->h == 2 && w->o == 1) {
        w->h = 0;
        w->o = 0;
    }
    pthread_cond_broadcast(&w->c);
    pthread_mutex_unlock(&w->m);
}
void hydrogen(H2O *w)
{
    pthread_mutex_lock(&w->m);
    while (w->h == 2)
        pthread_cond_wait(&w->c, &w->m);
    releaseHydrogen();
    w->h++;
    done(w);
}
void oxygen(H2O *w)
{
    pthread_mutex_lock(&w->m);
    while (w->o == 1)
        pthread_cond_wait(&w->c, &w->m);
    releaseOxygen();
    w->o++;
    done(w);
}
