/* A client of libh2osync, in C that is also C++:
 *     cc client.c $(pkg-config --cflags --libs h2osync) && ./a.out | h2oviz check */
#include <h2osync.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 12 };

static void print(void *symbol)
{
    fputs((const char *)symbol, stdout);
}

static void *hydrogen(void *water)
{
    h2osync_hydrogen((struct h2osync *)water, print, (void *)"H");
    return NULL;
}

static void *oxygen(void *water)
{
    h2osync_oxygen((struct h2osync *)water, print, (void *)"O");
    return NULL;
}

int main(void)
{
    struct h2osync *water = h2osync_new("H2O");
    pthread_t threads[THREADS];
    if (!water)
        return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, i < THREADS / 3 ? oxygen : hydrogen, water);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    h2osync_free(water);
    puts("");
    return 0;
}
