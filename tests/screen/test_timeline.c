/* The timeline pane. */
#include "support/terminal.h"

static void it_follows_the_run_and_the_cursor(void **state)
{
    struct terminal *terminal = LAUNCH(state, "overlap", "--paused", "--ascii");
    terminal_await(terminal, "Validator");
    terminal_press(terminal, "t End");
    terminal_await(terminal, "O2 [ |]+=+X+#+.* #2");
    terminal_await(terminal, "#1 HHO.*\n.*#2 HHO");
    terminal_press(terminal, "p p p");
    terminal_await_gone(terminal, "#2 HHO");
    terminal_await(terminal, "H1 +=+#+ ");

    terminal_resize(terminal, 40, 10);
    terminal_await(terminal, "^.{2}time.{34}$");
    terminal_resize(terminal, 140, 40);
    terminal_await(terminal, "The code.*Validator");
    terminal_press(terminal, "r");
    terminal_await(terminal, "Each thread will have a lane");
    terminal_press(terminal, "Escape");
    terminal_await_gone(terminal, "will have a lane");
    terminal_quit(terminal);
}

static void a_starving_thread_stays_in_the_window(void **state)
{
    struct terminal *terminal = LAUNCH(state, "starvation", "--paused");
    terminal_await(terminal, "Validator");
    terminal_press(terminal, "t End");
    terminal_await(terminal, "O10 .*▇.*#10");
    terminal_await(terminal, "H3 +‹(·){30,}.* 21\\.5s");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(it_follows_the_run_and_the_cursor),
        TERMINAL_TEST(a_starving_thread_stays_in_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
