#include "ui/tui/keys.h"

#include <curses.h>

// clang-format off
const struct binding bindings[] = {
    { ACTION_PLAY, { ' ' },
      "Space", "Play or pause", "Space", "play", 3 },
    { ACTION_NEXT_ARRIVAL, { 'n', '\n' },
      "n Enter", "Next arrival; in a lesson, Enter goes to the next note", "Enter", "go on", 4 },
    { ACTION_PREVIOUS_ARRIVAL, { 'p' },
      "p", "Back one arrival", "p", "back", 9 },
    { ACTION_PAGE, { SPECIAL(KEY_PPAGE), SPECIAL(KEY_NPAGE) },
      "PgUp PgDn", "From note to note, and on through the course", NULL, NULL, 0 },
    { ACTION_LESSON, { '[', ']' },
      "[ ]", "Previous or next lesson", "[ ]", "lesson", 7 },
    { ACTION_STEP, { SPECIAL(KEY_LEFT), SPECIAL(KEY_RIGHT) },
      "← →", "Arrows: one step back or forward", "←→", "step", 5 },
    { ACTION_JUMP, { SPECIAL(KEY_HOME), SPECIAL(KEY_END) },
      "Home End", "Go to the start (at most 100,000 steps back) or the end", NULL, NULL, 0 },
    { ACTION_ADD_SYMBOL, { 'h', 'o' },
      "h o", "Add a hydrogen or an oxygen now", "h o", "add atom", 6 },
    { ACTION_ADD_NTH, { '1', '2', '3', '4', '5', '6', '7', '8', '9' },
      "1-9", "Answer a question; else add the formula's nth element", "1-9", "add", 6 },
    { ACTION_SPEED, { '-', '+', '_', '=' },
      "- +", "Slower or faster", "-+", "speed", 12 },
    { ACTION_DELAYS, { 'd' },
      "d", "Set how long arrivals, steps and bonds take", "d", "delays", 7 },
    { ACTION_PICK_THREAD, { SPECIAL(KEY_BTAB), '\t' },
      "Tab Shift-Tab", "Pick a thread and see why it waits", "Tab", "thread", 13 },
    { ACTION_STEP_THREAD, { '.' },
      ".", "Step only that thread; in the past, this branches", ".", "step it", 0 },
    { ACTION_GOAL, { 'g' },
      "g", "Challenge: you schedule with 1-9, and try to break a rule", NULL, NULL, 0 },
    { ACTION_HINT, { 'i' },
      "i", "In a challenge: a hint, and the best move for . to take", NULL, NULL, 0 },
    { ACTION_SCROLL, { SPECIAL(KEY_UP), SPECIAL(KEY_DOWN) },
      "↑ ↓", "Arrows: scroll the source, or the enlarged pane", "↑↓", "scroll", 0 },
    { ACTION_ENLARGE, { 'z' },
      "z", "Enlarge the source, the narration or the Validator", "z", "enlarge", 8 },
    { ACTION_STRATEGIES, { 's' },
      "s", "Same arrivals under another strategy", "s", "strategy", 14 },
    { ACTION_COMPARE, { 'c' },
      "c", "Compare with another strategy, side by side", "c", "compare", 14 },
    { ACTION_LESSONS, { 'l' },
      "l", "Load a lesson or a scenario file", "l", "lessons", 10 },
    { ACTION_RESTART, { 'r' },
      "r", "Restart, reading the scenario and your file again", "r", "restart", 15 },
    { ACTION_EDIT, { 'e' },
      "e", "Edit your file, in $VISUAL or $EDITOR", "e", "edit", 0 },
    { ACTION_VERIFY, { 'v' },
      "v", "Verify every interleaving; load the shortest failure", "v", "verify", 11 },
    { ACTION_TIMELINE, { 't' },
      "t", "Timeline: a lane per thread", "t", "timeline", 9 },
    { ACTION_SHUT_DOWN, { 'x' },
      "x", "Shut down and cancel the leftovers", "x", "shut down", 16 },
    { ACTION_SAVE, { 'w' },
      "w", "Write this run as a scenario", "w", "save", 17 },
    { ACTION_HELP, { '?', SPECIAL(KEY_F(1)) },
      "? F1", "This help", "?", "help", 1 },
    { ACTION_DISMISS, { KEY_ESCAPE },
      "Esc", "Close a panel, a note or the picked thread", NULL, NULL, 0 },
    { ACTION_QUIT, { 'q' },
      "q", "Quit", "q", "quit", 2 },
    { ACTION_NONE, { KEY_NONE }, NULL, NULL, NULL, NULL, 0 },
};
// clang-format on

struct key_match keys_lookup(int key)
{
    if (key >= 'A' && key <= 'Z')
        key += 'a' - 'A';
    for (const struct binding *row = bindings; row->action != ACTION_NONE; row++)
        for (int i = 0; row->keys[i] != KEY_NONE; i++)
            if (row->keys[i] == key)
                return (struct key_match){ row->action, i };
    return (struct key_match){ ACTION_NONE, 0 };
}
