/* A whole program: main() sets up, and gives each std::thread a number to print. */
/* expect: pass */
#include <iostream>
#include <pthread.h>
#include <semaphore.h>
#include <thread>
#include <vector>

sem_t h_gate, o_gate;
pthread_barrier_t meet;

void releaseHydrogen() { std::cout << 'H'; }
void releaseOxygen() { std::cout << 'O'; }

void hydrogen(int id)
{
    sem_wait(&h_gate);
    pthread_barrier_wait(&meet);
    std::cout << "hydrogen " << id << " bonds" << std::endl;
    releaseHydrogen();
    sem_post(&h_gate);
}

void oxygen(int id)
{
    sem_wait(&o_gate);
    pthread_barrier_wait(&meet);
    std::cout << "oxygen " << id << " bonds" << std::endl;
    releaseOxygen();
    sem_post(&o_gate);
}

int main()
{
    sem_init(&h_gate, 0, 2);
    sem_init(&o_gate, 0, 1);
    pthread_barrier_init(&meet, nullptr, 3);
    std::vector<std::thread> threads;
    for (int i = 0; i < 2; i++)
        threads.emplace_back(hydrogen, i);
    threads.push_back(std::thread(oxygen, 1));
    for (auto &thread : threads)
        thread.join();
}
