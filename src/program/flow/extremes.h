/* `if (wait > most) most = wait;` writes for some times and not for others, and a search tries only
 * one time. So it is compiled as `most = (wait > most) ? wait : most;`, which gives the same values
 * and always writes. Some times would make the original write, so a race on that write is real. */
#ifndef PROGRAM_FLOW_EXTREMES_H
#define PROGRAM_FLOW_EXTREMES_H

/* `text` is preprocessed. Rewrites each such statement that a time or a random number decides, and
 * keeps every line's number. The result is for the caller to free; NULL if there is none. */
char *extremes_rewrite(const char *text, const char *file);

#endif
