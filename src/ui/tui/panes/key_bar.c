/* The key bar: the keys that matter now, as many as fit. */
#include "ui/tui/keys.h"
#include "ui/tui/panes/panes.h"

enum { LAST_RANK = 32, GAP = 2, NEVER_SHOWN = 0, URGENT = 3 };

/* A row of the key table, as it applies at this moment. */
struct entry {
    const char *label, *word;
    int rank;
};

/* These do nothing once every thread is joined, and give their room to the keys that do. */
static bool needs_live_run(enum action action)
{
    return action == ACTION_PLAY || action == ACTION_NEXT_ARRIVAL || action == ACTION_ADD_SYMBOL ||
           action == ACTION_ADD_NTH || action == ACTION_DELAYS || action == ACTION_SPEED ||
           action == ACTION_PICK_THREAD || action == ACTION_SHUT_DOWN;
}

static bool adds_by_symbol(const struct molecule *molecule)
{
    return molecule->elements == 2 && molecule_element(molecule, "H") >= 0 &&
           molecule_element(molecule, "O") >= 0;
}

static const char *next_enlargement(enum pane enlarged)
{
    static const char *const words[PANE_COUNT] = { [PANE_NONE] = "enlarge",
                                                   [PANE_CODE] = "narration",
                                                   [PANE_NARRATION] = "Validator",
                                                   [PANE_VALIDATOR] = "restore" };
    return words[enlarged];
}

static struct entry challenge_entry(const struct binding *row, const struct board *board,
                                    const struct view *view)
{
    static const struct entry entries[ACTION_COUNT] = {
        [ACTION_ADD_NTH] = { "1-9", "move", URGENT }, [ACTION_STEP] = { "←", "undo", URGENT },
        [ACTION_HINT] = { "i", "hint", URGENT },      [ACTION_PLAY] = { "Space", "run on", 5 },
        [ACTION_SCROLL] = { "↑↓", "code", 6 },        [ACTION_RESTART] = { "r", "restart", 8 },
        [ACTION_LESSON] = { "[ ]", "challenge", 9 },  [ACTION_LESSONS] = { "l", "list", 10 },
        [ACTION_PICK_THREAD] = { "Tab", "pick", 11 }, [ACTION_STEP_THREAD] = { ".", "take it", 11 },
        [ACTION_GOAL] = { "g", "goal", 12 },          [ACTION_HELP] = { "?", "help", 1 },
        [ACTION_QUIT] = { "q", "quit", 2 },
    };
    const enum action action = row->action;
    if (action == ACTION_ENLARGE)
        return (struct entry){ "z", next_enlargement(view->enlarged), view->enlarged ? URGENT : 7 };
    const bool moves = action == ACTION_ADD_NTH || action == ACTION_PLAY ||
                       action == ACTION_PICK_THREAD || action == ACTION_STEP_THREAD;
    if ((moves && !board->moves.count) || (action == ACTION_HINT && board->won_at))
        return (struct entry){ .rank = NEVER_SHOWN };
    return entries[action];
}

static struct entry entry_for(const struct binding *row, const struct frame *frame,
                              const struct view *view)
{
    struct entry entry = { row->bar_label, row->bar_word, row->bar_rank };
    const bool over = frame_is_over(frame) && !view_has_more_to_read(view, frame->scene);
    const bool by_symbol = adds_by_symbol(scene_molecule(frame->scene));
    const bool scripted = frame->lesson.number && frame->scenario->batch_count;
    switch (row->action) {
    case ACTION_PLAY:
        entry.word = frame->playback == PLAYBACK_PLAYING ? "pause" : "play ";
        entry.rank = over && scripted ? NEVER_SHOWN : entry.rank;
        break;
    case ACTION_NEXT_ARRIVAL:
        entry.rank = over ? NEVER_SHOWN : entry.rank;
        break;
    case ACTION_ADD_SYMBOL:
    case ACTION_ADD_NTH:
        /* In mid-lesson an added atom would leave the notes behind. */
        if (by_symbol != (row->action == ACTION_ADD_SYMBOL) || (scripted && !over))
            entry.rank = NEVER_SHOWN;
        break;
    case ACTION_DELAYS:
        entry.rank = scripted ? LAST_RANK : entry.rank;
        break;
    case ACTION_LESSON:
        entry.rank = !frame->lesson.number ? NEVER_SHOWN : over ? URGENT : entry.rank;
        break;
    case ACTION_SCROLL:
        entry.rank = view->enlarged ? URGENT : NEVER_SHOWN;
        break;
    case ACTION_ENLARGE:
        entry.word = next_enlargement(view->enlarged);
        entry.rank = view->enlarged ? URGENT : entry.rank;
        break;
    case ACTION_STEP_THREAD:
        entry.rank = view->picked.number ? URGENT : NEVER_SHOWN;
        break;
    case ACTION_EDIT:
        entry.rank =
            frame_runs_users_file(frame) && !frame->scenario->bundled_file ? URGENT : NEVER_SHOWN;
        break;
    case ACTION_RESTART:
        entry.rank = over && frame->scenario->batch_count ? URGENT + 3 : entry.rank;
        break;
    default:
        break;
    }
    if (frame->run.shut_down && needs_live_run(row->action))
        entry.rank = NEVER_SHOWN;
    return entry;
}

/* A question takes over the digits and Enter. */
static void offer_answers(struct entry *entry, enum action action, const struct reading_page *page)
{
    static const char *const digits[MOST_CHOICES + 1] = { [2] = "1-2", "1-3", "1-4", "1-5",
                                                          "1-6",       "1-7", "1-8", "1-9" };
    const int count = page->question->choice_count;
    if (action == ACTION_ADD_NTH)
        *entry = (struct entry){ digits[count], "answer",
                                 count && page->question_rows ? URGENT : NEVER_SHOWN };
    else if (action == ACTION_NEXT_ARRIVAL && page->ends_question)
        *entry = (struct entry){ entry->label, "reveal", URGENT };
    else if (page->question_rows && (action == ACTION_PLAY || action == ACTION_ADD_SYMBOL))
        entry->rank = NEVER_SHOWN;
}

/* A label with several keys, "←→" or "h o", is clicked key by key; its word stands for the last. */
static void add_targets(const struct canvas *canvas, const struct binding *row, struct rect whole,
                        int label_width)
{
    const bool pair = row->keys[1] != KEY_NONE && label_width <= 3 && label_width > 1 &&
                      row->action != ACTION_ADD_NTH && row->action != ACTION_PICK_THREAD;
    const bool last = pair || row->action == ACTION_PICK_THREAD;
    canvas_target(canvas, whole, (struct target){ .kind = TARGET_KEY, .value = row->keys[last] });
    if (pair)
        canvas_target(canvas, (struct rect){ whole.x - 1, 0, 2, 1 },
                      (struct target){ .kind = TARGET_KEY, .value = row->keys[0] });
}

static int width_of(const struct entry *entry)
{
    return text_width(entry->label) + 1 + text_width(entry->word);
}

/* Take off the bar every entry from the first, in order of rank, that does not fit. */
static void keep_those_that_fit(struct entry *entries, int width)
{
    int room = width - 2 + GAP;
    for (int rank = 1; rank <= LAST_RANK; rank++) {
        for (int i = 0; i < ACTION_COUNT; i++) {
            if (entries[i].rank != rank)
                continue;
            room -= width_of(&entries[i]) + GAP;
            if (room < 0)
                entries[i].rank = NEVER_SHOWN;
        }
    }
}

void key_bar_draw(const struct canvas *canvas, const struct frame *frame, const struct view *view)
{
    struct entry entries[ACTION_COUNT] = { 0 };
    const struct reading_page page = view_page(view, frame->scene);
    for (int i = 0; bindings[i].action != ACTION_NONE; i++) {
        entries[i] = frame->board ? challenge_entry(&bindings[i], frame->board, view)
                                  : entry_for(&bindings[i], frame, view);
        if (page.question && !frame->board)
            offer_answers(&entries[i], bindings[i].action, &page);
    }
    keep_those_that_fit(entries, canvas->width);

    /* In a challenge the keys that play it go first, in a pass of their own. */
    canvas_clear(canvas, filled(HUE_MUTED));
    for (int n = 0, start = 1; n < 2 * ACTION_COUNT; n++) {
        const int i = n % ACTION_COUNT;
        const struct entry *entry = &entries[i];
        if (entry->rank == NEVER_SHOWN ||
            (n < ACTION_COUNT) != (frame->board && entry->rank == URGENT))
            continue;
        const int x = canvas_text(canvas, start, 0, filled(HUE_KEY), entry->label);
        canvas_text(canvas, x + 1, 0, (struct style){ HUE_MUTED, .filled = true }, entry->word);
        if (!page.question || bindings[i].action != ACTION_ADD_NTH)
            add_targets(canvas, &bindings[i], (struct rect){ start, 0, width_of(entry), 1 },
                        x - start);
        start += width_of(entry) + GAP;
    }
}
