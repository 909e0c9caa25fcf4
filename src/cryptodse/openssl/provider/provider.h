/* A provider that stands in front of OpenSSL's default one.
 *
 * It loads that provider privately, and offers its algorithms as its own with a few functions
 * replaced. Those ask cryptodse, which either answers from the chip or counts the call and leaves it
 * to the host. Every context and key stays the default provider's, so all that concerns only
 * parameters and formats is untouched. */
#pragma once
#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <stddef.h>

/* wire.c. A message is a list of byte strings. */

typedef struct {
    unsigned char *bytes;
    size_t size, read;
    int is_broken;
} message;

typedef enum { FAILED, DONE, ON_HOST, LEFT_ALONE } verdict;

int connect_to_cryptodse(void);
void append(message *to, const void *bytes, size_t size);
void discard(message *any);
message request(const char *method, const void *context);
void add(message *to, const void *bytes, size_t size);
void add_text(message *to, const char *text);
void add_number(message *to, size_t number);
/* Names and values in turn. */
void add_parameters(message *to, const OSSL_PARAM *parameters);
/* Replaces the request with the answer, which the caller discards. */
verdict exchange(message *asked);
/* The same for an answer that has only its verdict. */
verdict tell(message *asked);
const unsigned char *take(message *from, size_t *size);
/* Returns whether the answer's next string fits `out`. */
int take_into(message *from, unsigned char *out, size_t room, size_t *size);
size_t take_number(message *from);

/* provider.c */

typedef struct {
    const char *names;
    const OSSL_DISPATCH *defaults; /* the default provider's functions */
    int operation, is_on_chip;
} algorithm;

/* What we know of one of the default provider's contexts. */
typedef struct context {
    struct context *next;
    void *theirs;
    const algorithm *algorithm;
    void *key, *peer;
    message kept; /* what is being signed, or a TLS record's MAC */
} context;

context *context_of(const void *theirs);
void *duplicate(void *theirs, void *copy);
void forget(void *theirs);
void count_on_host(const algorithm *which, const char *what, size_t bytes);
const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *table, int id);
/* The functions that manage keys of the algorithm's type. */
const OSSL_DISPATCH *keys_of(const algorithm *user);

/* The default provider's function, as in DEFAULT(own, digest_init, DIGEST_INIT). */
#define DEFAULT(own, name, ID) OSSL_FUNC_##name(find_function((own)->algorithm->defaults, OSSL_FUNC_##ID))
#define REPLACE(ID, function) {OSSL_FUNC_##ID, (void (*)(void))function}
/* Defines an operation's `_copy` and `_free`. */
#define CONTEXT_FUNCTIONS(name, ID)                                                                \
    static void *name##_copy(void *theirs)                                                         \
    {                                                                                              \
        return duplicate(theirs, DEFAULT(context_of(theirs), name##_dupctx, ID##_DUPCTX)(theirs)); \
    }                                                                                              \
    static void name##_free(void *theirs)                                                          \
    {                                                                                              \
        if (theirs) {                                                                              \
            void (*release)(void *) = DEFAULT(context_of(theirs), name##_freectx, ID##_FREECTX);   \
            forget(theirs);                                                                        \
            release(theirs);                                                                       \
        }                                                                                          \
    }

/* symmetric.c and public_key.c */

extern const OSSL_DISPATCH digest_functions[], cipher_functions[];
extern const OSSL_DISPATCH signature_functions[], exchange_functions[];
extern const OSSL_DISPATCH encryption_functions[], encapsulation_functions[];
void *generate_key(const algorithm *type, void *generation, OSSL_CALLBACK *callback, void *argument);
