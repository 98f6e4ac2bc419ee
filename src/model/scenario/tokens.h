/* libyaml's events for one document, with aliases replayed, text cleaned and limits enforced. */
#ifndef MODEL_SCENARIO_TOKENS_H
#define MODEL_SCENARIO_TOKENS_H

#include "model/scenario/scalar.h"

enum document_token_kind { TOKEN_TEXT, TOKEN_NULL, TOKEN_LIST, TOKEN_MAP, TOKEN_CLOSE, TOKEN_END };

struct document_token {
    enum document_token_kind kind;
    struct position position;
    bool flow;  /* a map in braces */
    char *text; /* of TEXT or NULL, trimmed; lasts until the next token */
};

struct tokens;

/* The text must outlive the tokens. */
struct tokens *tokens_open(const char *text, size_t size);
void tokens_close(struct tokens *tokens);

/* Errors begin "line:column: ". Do not call again after one. */
bool tokens_next(struct tokens *tokens, struct document_token *token, struct error *error);

/* Reads to the end, unless there was an error already. Sets `error` only on finding a new one. */
bool tokens_finish(struct tokens *tokens, struct error *error);

#endif
