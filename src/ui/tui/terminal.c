#include "ui/tui/terminal.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "base/duration.h"
#include "base/memory.h"
#include "base/signals.h"
#include "base/text.h"
#include "ui/tui/keys.h"

enum { ESCAPE_DELAY_MS = 25, SHELL_NOT_FOUND = 127, SHELL_SIGNALLED = 128 };

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP };
static const int fatal_signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGQUIT };

/* All that a signal handler needs to restore the terminal without calling curses. */
static struct {
    pid_t owner; /* 0 while closed; a forked child must leave the terminal alone */
    struct termios modes;
    char sequence[256];
    struct sigaction previous[NSIG];
    void (*curses_on_stop)(int);
    volatile sig_atomic_t ending;
} saved_terminal;

static void restore_now(void)
{
    if (saved_terminal.owner != getpid())
        return;
    saved_terminal.owner = 0;
    if (write(STDOUT_FILENO, saved_terminal.sequence, strlen(saved_terminal.sequence)) >= 0)
        tcsetattr(STDOUT_FILENO, TCSANOW, &saved_terminal.modes);
}

static void on_fatal(int number)
{
    restore_now();
    sigaction(number, &saved_terminal.previous[number], NULL);
    raise(number);
}

/* The main loop answers the first request. A second means that it is stuck. */
static void on_ending(int number)
{
    if (saved_terminal.owner != getpid() || (saved_terminal.ending && number != SIGHUP))
        on_fatal(number);
    saved_terminal.ending = 1;
    signals_interrupt();
}

static void on_stop(int number)
{
    (void)number;
    signals_stop_with(saved_terminal.curses_on_stop);
}

/* Curses handles Ctrl-Z only if nothing else does when it starts. Ours then goes round its own. */
static SCREEN *new_screen(FILE *input)
{
    struct sigaction *usual = &saved_terminal.previous[SIGTSTP], curses;
    sigaction(SIGTSTP, NULL, usual);
    if (usual->sa_handler != SIG_IGN)
        signal(SIGTSTP, SIG_DFL);
    SCREEN *screen = newterm(NULL, stdout, input);
    sigaction(SIGTSTP, NULL, &curses);
    saved_terminal.curses_on_stop = curses.sa_handler;
    if (curses.sa_handler != SIG_IGN && curses.sa_handler != SIG_DFL)
        signals_catch_stop(on_stop);
    return screen;
}

static void catch_signals(const int *numbers, size_t count, void (*handler)(int))
{
    const struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART };
    for (size_t i = 0; i < count; i++)
        sigaction(numbers[i], &action, &saved_terminal.previous[numbers[i]]);
}

static void release_signals(const int *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sigaction(numbers[i], &saved_terminal.previous[numbers[i]], NULL);
}

static const char *capability(const char *name)
{
    const char *sequence = tigetstr(name);
    return sequence ? sequence : "";
}

/* Curses waits for another key after a report that the mask leaves out, so the mask has them all.
 * Clicks are not asked for, since curses would hold back each press to see whether one follows.
 * Returns the sequence that stops the reports. */
static const char *start_mouse(void)
{
    mmask_t wanted = REPORT_MOUSE_POSITION | BUTTON_CTRL | BUTTON_SHIFT | BUTTON_ALT;
    for (int button = 1; button <= 5; button++)
        wanted |=
            (mmask_t)NCURSES_MOUSE_MASK(button, NCURSES_BUTTON_PRESSED | NCURSES_BUTTON_RELEASED);
    mouseinterval(0);
    return mousemask(wanted, NULL) ? "\033[?1006;1000l" : "";
}

static bool start_curses(struct terminal *terminal, struct error *error)
{
    /* Exported sizes would freeze the screen at one size. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    terminal->screen = new_screen(terminal->input);
    if (!terminal->screen || !*capability("cup")) {
        const char *name = getenv("TERM");
        return error_set(error, "cannot draw on this terminal (TERM=%s); try `h2oviz run`",
                         name ? name : "");
    }
    snprintf(saved_terminal.sequence, sizeof saved_terminal.sequence, "%s%s%s%s%s", start_mouse(),
             capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    return true;
}

bool terminal_open(struct terminal *terminal, struct error *error)
{
    *terminal = (struct terminal){ .unicode = text_is_unicode() };
    /* Standard input may have carried the scenario. */
    if (tcgetattr(STDOUT_FILENO, &saved_terminal.modes) == 0)
        terminal->input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!terminal->input)
        return error_set(error, "the visualizer needs a terminal; `h2oviz run` works without one");

    /* Our own text is UTF-8 even where the terminal is given only ASCII. */
    if (!terminal->unicode)
        setlocale(LC_CTYPE, "C.UTF-8");

    /* Curses handles these two. They are let in only while we sleep, so that none is missed
     * and none lands in the middle of a frame. */
    sigset_t deferred;
    sigemptyset(&deferred);
    sigaddset(&deferred, SIGWINCH);
    sigaddset(&deferred, SIGTSTP);
    pthread_sigmask(SIG_BLOCK, &deferred, &terminal->usual_mask);

    saved_terminal.owner = getpid();
    saved_terminal.ending = 0;
    atexit(restore_now);
    catch_signals(ending_signals, ARRAY_LEN(ending_signals), on_ending);
    catch_signals(fatal_signals, ARRAY_LEN(fatal_signals), on_fatal);
    if (start_curses(terminal, error))
        return true;
    terminal_close(terminal);
    return false;
}

void terminal_close(struct terminal *terminal)
{
    if (terminal->screen) {
        endwin();
        delscreen(terminal->screen);
    }
    saved_terminal.owner = 0;
    release_signals(ending_signals, ARRAY_LEN(ending_signals));
    release_signals(fatal_signals, ARRAY_LEN(fatal_signals));
    sigaction(SIGTSTP, &saved_terminal.previous[SIGTSTP], NULL);
    pthread_sigmask(SIG_SETMASK, &terminal->usual_mask, NULL);
    if (terminal->input != stdin)
        fclose(terminal->input);
}

/* Curses ignores SIGTSTP while it writes, which would discard one that is pending. */
void terminal_refresh(void)
{
    sigset_t pending;
    sigpending(&pending);
    refresh();
    if (sigismember(&pending, SIGTSTP))
        raise(SIGTSTP);
}

bool terminal_wait(const struct terminal *terminal, const int descriptors[AWAITED_DESCRIPTORS],
                   int64_t micros)
{
    struct pollfd watched[1 + AWAITED_DESCRIPTORS] = { { fileno(terminal->input), POLLIN, 0 } };
    for (int i = 0; i < AWAITED_DESCRIPTORS; i++)
        watched[1 + i] = (struct pollfd){ descriptors[i], POLLIN, 0 };
    const struct timespec timeout = { micros / SECOND, micros % SECOND * 1000 };

    /* Held from the test of the flag until ppoll sleeps. */
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < ARRAY_LEN(ending_signals); i++)
        sigaddset(&held, ending_signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    if (!saved_terminal.ending)
        ppoll(watched, ARRAY_LEN(watched), micros < 0 ? NULL : &timeout, &terminal->usual_mask);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    return !saved_terminal.ending && !(watched[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

static int run_shell(const struct terminal *terminal, const char *command)
{
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &terminal->usual_mask);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(terminal->input), STDIN_FILENO);
    const char *const words[] = { "sh", "-c", command, NULL };
    pid_t shell;
    const int failure =
        posix_spawn(&shell, "/bin/sh", &actions, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    int status = 0;
    while (!failure && waitpid(shell, &status, 0) < 0 && errno == EINTR)
        continue;
    if (failure)
        return SHELL_NOT_FOUND;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SHELL_SIGNALLED + WTERMSIG(status);
}

/* Ctrl-C and Ctrl-\ are then the command's alone. Ctrl-Z stops both, with no word from curses. */
int terminal_lend(const struct terminal *terminal, const char *command)
{
    static const int typed[] = { SIGINT, SIGQUIT, SIGTSTP };
    struct sigaction ours[ARRAY_LEN(typed)];
    endwin();
    for (size_t i = 0; i < ARRAY_LEN(typed); i++)
        sigaction(typed[i],
                  typed[i] == SIGTSTP ? &saved_terminal.previous[SIGTSTP]
                                      : &(struct sigaction){ .sa_handler = SIG_IGN },
                  &ours[i]);
    sigset_t deferred;
    pthread_sigmask(SIG_SETMASK, &terminal->usual_mask, &deferred);
    const int status = run_shell(terminal, command);
    pthread_sigmask(SIG_SETMASK, &deferred, NULL);
    for (size_t i = 0; i < ARRAY_LEN(typed); i++)
        sigaction(typed[i], &ours[i], NULL);
    refresh();
    return status;
}

int terminal_key(void)
{
    wint_t key;
    switch (get_wch(&key)) {
    case KEY_CODE_YES:
        if (key == KEY_ENTER)
            return '\n';
        return key == KEY_BACKSPACE ? KEY_RUBOUT : SPECIAL((int)key);
    case OK:
        return key == '\b' ? KEY_RUBOUT : (int)key;
    default:
        return KEY_NONE;
    }
}

int terminal_mouse(struct mouse_event events[MOUSE_EVENTS_AT_ONCE])
{
    /* Curses gathers reports that come together, and gives out the newest first. */
    int first = MOUSE_EVENTS_AT_ONCE;
    for (MEVENT report; first > 0 && getmouse(&report) == OK;) {
        const struct point cell = { report.x, report.y };
        /* Were a press to quit, its release could reach the shell as text. */
        if (report.bstate & BUTTON1_RELEASED)
            events[--first] = (struct mouse_event){ GESTURE_CLICK, cell };
        else if (report.bstate & BUTTON4_PRESSED)
            events[--first] = (struct mouse_event){ GESTURE_WHEEL_UP, cell };
        else if (report.bstate & BUTTON5_PRESSED)
            events[--first] = (struct mouse_event){ GESTURE_WHEEL_DOWN, cell };
    }
    const int count = MOUSE_EVENTS_AT_ONCE - first;
    memmove(events, events + first, (size_t)count * sizeof *events);
    return count;
}
