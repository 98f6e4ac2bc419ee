/* A set-up that takes its object, and one call that makes the whole molecule. */
struct reaction {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int waiting, taken;
};

void make_water(void)
{
    puts("water");
}

void reaction_init(struct reaction *r)
{
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->changed, NULL);
}

void reaction_h(struct reaction *r)
{
    pthread_mutex_lock(&r->lock);
    r->waiting++;
    pthread_cond_broadcast(&r->changed);
    while (!r->taken)
        pthread_cond_wait(&r->changed, &r->lock);
    r->taken--;
    pthread_mutex_unlock(&r->lock);
}

void reaction_o(struct reaction *r)
{
    pthread_mutex_lock(&r->lock);
    while (r->waiting < 2)
        pthread_cond_wait(&r->changed, &r->lock);
    r->waiting -= 2;
    make_water();
    r->taken += 2;
    pthread_cond_broadcast(&r->changed);
    pthread_mutex_unlock(&r->lock);
}
