/* The mouse, on a real terminal. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/terminal.h"

enum { LEFT = 0, MIDDLE = 1, WHEEL_UP = 64, WHEEL_DOWN = 65, RELEASE = 3 };

static char *mouse_modes(const struct terminal *terminal)
{
    return tmux_ask(terminal->tmux, "display-message -p '#{mouse_any_flag}#{mouse_sgr_flag}'");
}

/* In whichever encoding the program asked for. Columns and rows count from 1. */
static void report(const struct terminal *terminal, int button, bool pressed, int column, int row)
{
    char *modes = mouse_modes(terminal);
    assert_int_equal(modes[0], '1');
    char *bytes = modes[1] == '1'
                      ? test_format("\033[<%d;%d;%d%c", button, column, row, pressed ? 'M' : 'm')
                      : test_format("\033[M%c%c%c", ' ' + (pressed ? button : RELEASE),
                                    ' ' + column, ' ' + row);
    char hex[128] = "";
    for (const char *byte = bytes; *byte; byte++)
        text_append(hex, sizeof hex, " %02x", (unsigned char)*byte);
    free(tmux_ask(terminal->tmux, "send-keys -H%s", hex));
    free(bytes);
    free(modes);
}

/* Use a button `offset` cells to the right of where some text first shows. */
static void use(struct terminal *terminal, int button, const char *text, int offset)
{
    terminal_await(terminal, text);
    const char *found = strstr(terminal->screen, text), *line = terminal->screen;
    REQUIRE(found);
    int row = 1;
    for (const char *end; (end = strchr(line, '\n')) && end < found; line = end + 1)
        row++;
    const int column = 1 + offset + (int)text_characters(line, (size_t)(found - line));
    report(terminal, button, true, column, row);
    if (button < WHEEL_UP)
        report(terminal, button, false, column, row);
}

static void click(struct terminal *terminal, const char *text)
{
    use(terminal, LEFT, text, 0);
}

static struct terminal *open_paused(void **state)
{
    return LAUNCH(state, "--arrivals", "HHHO", "--paused", "--speed", "256");
}

static void the_bar_and_the_cue_are_keys(void **state)
{
    struct terminal *terminal = open_paused(state);
    click(terminal, "Press Enter");
    terminal_await(terminal, "paused(.|\n)*step 3 ─");
    use(terminal, MIDDLE, "q quit", 0);
    click(terminal, "←→");
    terminal_await(terminal, "step 2 .1 back");
    use(terminal, LEFT, "←→", 1);
    terminal_await(terminal, "step 3 ─");
    click(terminal, "q quit");
    terminal_await_shell(terminal, 0);
}

static void a_click_answers_a_question(void **state)
{
    struct terminal *terminal = LAUNCH(state, "crowd", "--paused");
    click(terminal, "A few");
    terminal_await(terminal, "Not quite");
    click(terminal, "see it happen");
    terminal_await(terminal, "What happened");
}

static void a_click_picks_a_thread(void **state)
{
    struct terminal *terminal = open_paused(state);
    terminal_press(terminal, "n n n");
    terminal_await(terminal, "paused(.|\n)*H3 waits at the H gate");
    click(terminal, "H1 H2 │");
    terminal_await(terminal, "▶ H1 waits");
    /* The picture comes back with no atom gliding. */
    terminal_press(terminal, "t");
    terminal_await(terminal, "Timeline");
    terminal_press(terminal, "t");
    terminal_await_gone(terminal, "Timeline");
    terminal_await(terminal, "Validator");
    click(terminal, "H3"); /* the first is in the picture */
    terminal_await(terminal, "▶ H3 waits");
    click(terminal, "H3");
    terminal_await_gone(terminal, "▶ H[0-9] waits");
    terminal_quit(terminal);
}

static void a_click_chooses_from_a_menu(void **state)
{
    struct terminal *terminal = open_paused(state);
    terminal_press(terminal, "s");
    click(terminal, "own-permit");
    terminal_await(terminal, "own_permit\\.c");
    terminal_press(terminal, "l");
    click(terminal, "Esc close");
    terminal_await(terminal, "own_permit\\.c");
    terminal_press(terminal, "l End");
    click(terminal, "Woken in good faith");
    terminal_await(terminal, "^╭.*Woken in good faith");
    terminal_quit(terminal);
}

static void a_click_sets_a_slider(void **state)
{
    enum { NAME_TO_TRACK = 9, ONE_SECOND = 12 };
    struct terminal *terminal = open_paused(state);
    click(terminal, "d delays");
    use(terminal, LEFT, "jitter", NAME_TO_TRACK + ONE_SECOND);
    terminal_await(terminal, "▶ jitter +━.* 1s ");
    use(terminal, LEFT, "jitter", NAME_TO_TRACK);
    terminal_await(terminal, "▶ jitter +●");
    terminal_quit(terminal);
}

static void the_wheel_scrolls_what_is_under_it(void **state)
{
    struct terminal *terminal = open_paused(state);
    terminal_press(terminal, "n n n");
    terminal_await(terminal, "paused(.|\n)*H3 waits at the H gate");
    use(terminal, WHEEL_UP, "H3 waits at the H gate", 0);
    terminal_await_gone(terminal, "H3 waits at the H gate");
    assert_no_match(terminal->screen, "struct atom \\*me");
    use(terminal, WHEEL_UP, "sem_wait", 0);
    terminal_await(terminal, "struct atom \\*me");
    click(terminal, "Validator");
    terminal_await(terminal, "composition");
    terminal_press(terminal, "?");
    use(terminal, WHEEL_DOWN, "Play or pause", 0);
    terminal_await_gone(terminal, "Play or pause");
    terminal_quit(terminal);
}

static void the_mouse_is_given_back_on_a_stop_and_a_crash(void **state)
{
    struct terminal *terminal = open_paused(state);
    terminal_await(terminal, "q quit");
    terminal_press(terminal, "C-z");
    terminal_await_shell(terminal, 128 + SIGTSTP);
    terminal_press(terminal, "Enter");
    click(terminal, "Press Enter");
    terminal_await(terminal, "step 3 ─");
    REQUIRE(kill(terminal_program(terminal), SIGQUIT) == 0);
    terminal_await_shell(terminal, 128 + SIGQUIT);
}

static void a_click_makes_a_move_and_chooses_the_sleeper(void **state)
{
    struct terminal *terminal = LAUNCH(state, "one-signal");
    click(terminal, "H1 arrives");
    click(terminal, "H1 mutex_lock");
    terminal_await(terminal, "H1 takes the lock");
    terminal_press(terminal, "Space 2 Space 3 4 Space 4 5 Space 3 3 3");
    use(terminal, LEFT, "wakes H3/H4", (int)strlen("wakes H3/"));
    terminal_await(terminal, "H3 zz (.|\n)* 5  H4 (.|\n)*step 21 ");
    click(terminal, "← undo");
    click(terminal, "O1 cond_signal");
    click(terminal, "O1 wakes H3");
    terminal_await(terminal, " 4  H3 (.|\n)*H4 zz (.|\n)*step 21 ");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(the_bar_and_the_cue_are_keys),
        TERMINAL_TEST(a_click_answers_a_question),
        TERMINAL_TEST(a_click_picks_a_thread),
        TERMINAL_TEST(a_click_chooses_from_a_menu),
        TERMINAL_TEST(a_click_makes_a_move_and_chooses_the_sleeper),
        TERMINAL_TEST(a_click_sets_a_slider),
        TERMINAL_TEST(the_wheel_scrolls_what_is_under_it),
        TERMINAL_TEST(the_mouse_is_given_back_on_a_stop_and_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
