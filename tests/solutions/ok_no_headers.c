/* As pasted from the LeetCode editor: no headers, and the release functions are not declared. It
 * bonds first and waits afterwards. */
/* expect: pass; broken: quorum */

typedef struct {
    sem_t h, o;
    pthread_barrier_t barrier;
    bool ready;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->o, 0, 1);
    pthread_barrier_init(&obj->barrier, NULL, 3);
    obj->ready = true;
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    pthread_barrier_wait(&obj->barrier);
    sem_post(&obj->h);
}

void oxygen(H2O *obj)
{
    sem_wait(&obj->o);
    releaseOxygen();
    pthread_barrier_wait(&obj->barrier);
    sem_post(&obj->o);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
