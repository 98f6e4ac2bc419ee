/* For a second copy of h2osync.c in one program: its functions take the prefix
 * LIBRARY_COPY in place of h2osync. */
#ifndef H2OSYNC_RENAME_H
#define H2OSYNC_RENAME_H

#define LIBRARY_JOIN(prefix, name) prefix##_##name
#define LIBRARY_EXPAND(prefix, name) LIBRARY_JOIN(prefix, name)
#define h2osync_close LIBRARY_EXPAND(LIBRARY_COPY, close)
#define h2osync_join_until LIBRARY_EXPAND(LIBRARY_COPY, join_until)
#define h2osync_join LIBRARY_EXPAND(LIBRARY_COPY, join)
#define h2osync_hydrogen LIBRARY_EXPAND(LIBRARY_COPY, hydrogen)
#define h2osync_oxygen LIBRARY_EXPAND(LIBRARY_COPY, oxygen)
#define h2osync_submit LIBRARY_EXPAND(LIBRARY_COPY, submit)
#define h2osync_new LIBRARY_EXPAND(LIBRARY_COPY, new)
#define h2osync_free LIBRARY_EXPAND(LIBRARY_COPY, free)

#endif
