/* The provider's entry, its tables of algorithms, and its notes on each context. */
#include "provider.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALGORITHMS = 512, MAKES_CONTEXT = 1 /* the id of every operation's newctx */ };

static const struct {
    int id;
    const char *name;
    const OSSL_DISPATCH *replacements;
} operations[] = {
    {OSSL_OP_DIGEST, "digest", digest_functions},
    {OSSL_OP_CIPHER, "cipher", cipher_functions},
    {OSSL_OP_KEYMGMT, "keys", (const OSSL_DISPATCH[]){{0}}},
    {OSSL_OP_KEYEXCH, "exchange", exchange_functions},
    {OSSL_OP_SIGNATURE, "signature", signature_functions},
    {OSSL_OP_ASYM_CIPHER, "encryption", encryption_functions},
    {OSSL_OP_KEM, "encapsulation", encapsulation_functions},
};
#define OPERATIONS (sizeof operations / sizeof *operations)

static OSSL_PROVIDER *default_provider;
static OSSL_ALGORITHM *offered[OPERATIONS];
static algorithm algorithms[MOST_ALGORITHMS];
static size_t algorithm_count;
static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static context *contexts;

const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *table, int id)
{
    while (table->function_id && table->function_id != id)
        table++;
    return table; /* its last entry has no function */
}

context *context_of(const void *theirs)
{
    pthread_mutex_lock(&contexts_lock);
    context *each = contexts;
    while (each->theirs != theirs)
        each = each->next;
    pthread_mutex_unlock(&contexts_lock);
    return each;
}

static context *note(void *theirs, const algorithm *which)
{
    context *own = theirs ? calloc(1, sizeof *own) : NULL;
    if (own) {
        pthread_mutex_lock(&contexts_lock);
        *own = (context){contexts, theirs, which};
        contexts = own;
        pthread_mutex_unlock(&contexts_lock);
    }
    return own;
}

static int has_state_on_chip(const algorithm *which)
{
    return which->is_on_chip && (which->operation == OSSL_OP_DIGEST || which->operation == OSSL_OP_CIPHER);
}

void *duplicate(void *theirs, void *copy)
{
    const context *original = context_of(theirs);
    context *own = note(copy, original->algorithm);
    if (!own)
        return NULL;
    own->key = original->key, own->peer = original->peer;
    append(&own->kept, original->kept.bytes, original->kept.size);
    if (!has_state_on_chip(own->algorithm))
        return copy;
    message asked = request("copy", theirs);
    add_number(&asked, (size_t)copy);
    return tell(&asked) == DONE ? copy : NULL;
}

void forget(void *theirs)
{
    context *own = context_of(theirs), **link = &contexts;
    if (has_state_on_chip(own->algorithm)) {
        message asked = request("free", theirs);
        tell(&asked);
    }
    pthread_mutex_lock(&contexts_lock);
    while (*link != own)
        link = &(*link)->next;
    *link = own->next;
    pthread_mutex_unlock(&contexts_lock);
    discard(&own->kept);
    free(own);
}

void count_on_host(const algorithm *which, const char *what, size_t bytes)
{
    message asked = request("count", NULL);
    add_text(&asked, which->names), add_text(&asked, what), add_number(&asked, bytes);
    tell(&asked);
}

/* The signature ECDSA and the exchange ECDH are for keys of the type EC. */
const OSSL_DISPATCH *keys_of(const algorithm *user)
{
    size_t length = strncmp(user->names, "ECD", 3) ? strcspn(user->names, ":") : 2;
    for (const algorithm *each = algorithms;; each++) {
        if (each->operation == OSSL_OP_KEYMGMT && strcspn(each->names, ":") == length && !strncmp(each->names, user->names, length))
            return each->defaults;
    }
}

/* Nothing tells a newctx or a gen which algorithm it is for, so each algorithm has its own. They take
 * up to three pointers. */
static void *enter(size_t number, void *first, void *second, void *third)
{
    const algorithm *which = &algorithms[number];
    if (which->operation == OSSL_OP_KEYMGMT)
        return generate_key(which, first, (OSSL_CALLBACK *)second, third);
    const OSSL_DISPATCH *make = find_function(which->defaults, MAKES_CONTEXT);
    void *theirs = which->operation == OSSL_OP_SIGNATURE ? OSSL_FUNC_signature_newctx(make)(first, second)
                                                         : OSSL_FUNC_digest_newctx(make)(first);
    return note(theirs, which) ? theirs : NULL;
}

#define EIGHT(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define SIXTY_FOUR(DO, n)                                                                          \
    EIGHT(DO, n##0) EIGHT(DO, n##1) EIGHT(DO, n##2) EIGHT(DO, n##3)                                \
    EIGHT(DO, n##4) EIGHT(DO, n##5) EIGHT(DO, n##6) EIGHT(DO, n##7)
#define EACH_IN_OCTAL(DO)                                                                          \
    SIXTY_FOUR(DO, 00) SIXTY_FOUR(DO, 01) SIXTY_FOUR(DO, 02) SIXTY_FOUR(DO, 03)                    \
    SIXTY_FOUR(DO, 04) SIXTY_FOUR(DO, 05) SIXTY_FOUR(DO, 06) SIXTY_FOUR(DO, 07)
#define DEFINE_ENTRY(n) static void *entry_##n(void *a, void *b, void *c) { return enter(n, a, b, c); }
#define LIST_ENTRY(n) (void (*)(void))entry_##n,
EACH_IN_OCTAL(DEFINE_ENTRY)
static void (*const entries[MOST_ALGORITHMS])(void) = {EACH_IN_OCTAL(LIST_ENTRY)};

/* Later releases have functions that take data or copy contexts, which would pass us by. */
static int is_known(const algorithm *which, int id)
{
    if (which->operation == OSSL_OP_DIGEST)
        return id <= OSSL_FUNC_DIGEST_GETTABLE_CTX_PARAMS && id != OSSL_FUNC_DIGEST_DIGEST;
    return which->operation != OSSL_OP_CIPHER || id <= OSSL_FUNC_CIPHER_SETTABLE_CTX_PARAMS;
}

static OSSL_DISPATCH *functions_of(size_t number, const OSSL_DISPATCH *replacements)
{
    const algorithm *which = &algorithms[number];
    int entered = which->operation == OSSL_OP_KEYMGMT ? OSSL_FUNC_KEYMGMT_GEN : MAKES_CONTEXT;
    OSSL_DISPATCH *table = calloc(find_function(which->defaults, 0) - which->defaults + 1, sizeof *table);
    OSSL_DISPATCH *next = table;
    for (const OSSL_DISPATCH *each = which->defaults; table && each->function_id; each++) {
        const OSSL_DISPATCH *ours = find_function(replacements, each->function_id);
        if (each->function_id == entered)
            *next++ = (OSSL_DISPATCH){entered, entries[number]};
        else if (is_known(which, each->function_id))
            *next++ = ours->function_id ? *ours : *each;
    }
    return table;
}

static int offer(size_t place)
{
    int no_cache, id = operations[place].id;
    const OSSL_ALGORITHM *theirs = OSSL_PROVIDER_query_operation(default_provider, id, &no_cache);
    OSSL_ALGORITHM *next = offered[place] = calloc(MOST_ALGORITHMS + 1, sizeof *next);
    for (; next && theirs && theirs->algorithm_names; theirs++) {
        message asked = request("offer", NULL);
        add_text(&asked, operations[place].name), add_text(&asked, theirs->algorithm_names);
        verdict found = tell(&asked);
        if (found == LEFT_ALONE)
            continue;
        if (found == FAILED || algorithm_count == MOST_ALGORITHMS)
            return 0;
        algorithms[algorithm_count] = (algorithm){theirs->algorithm_names, theirs->implementation, id, found == DONE};
        OSSL_DISPATCH *functions = functions_of(algorithm_count++, operations[place].replacements);
        if (!functions)
            return 0;
        *next++ = (OSSL_ALGORITHM){theirs->algorithm_names, "provider=cryptodse", functions, theirs->algorithm_description};
    }
    return next != NULL;
}

static const OSSL_ALGORITHM *query_operation(void *provider, int id, int *no_cache)
{
    *no_cache = 0;
    for (size_t place = 0; place < OPERATIONS; place++) {
        if (operations[place].id == id)
            return offered[place];
    }
    return NULL;
}

/* TLS takes a group only from the provider that manages its keys. */
static int get_capabilities(void *provider, const char *name, OSSL_CALLBACK *callback, void *argument)
{
    return OSSL_PROVIDER_get_capabilities(default_provider, name, callback, argument);
}

static int get_params(void *provider, OSSL_PARAM parameters[])
{
    OSSL_PARAM *name = OSSL_PARAM_locate(parameters, OSSL_PROV_PARAM_NAME);
    return OSSL_PROVIDER_get_params(default_provider, parameters) && (!name || OSSL_PARAM_set_utf8_ptr(name, "cryptodse"));
}

static int is_ready;

static void prepare(void)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    default_provider = library ? OSSL_PROVIDER_load(library, "default") : NULL;
    is_ready = default_provider && connect_to_cryptodse();
    for (size_t place = 0; is_ready && place < OPERATIONS; place++)
        is_ready = offer(place);
}

__attribute__((visibility("default"))) int
OSSL_provider_init(const OSSL_CORE_HANDLE *core, const OSSL_DISPATCH *in, const OSSL_DISPATCH **out, void **provider)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static const OSSL_DISPATCH functions[] = {
        REPLACE(PROVIDER_QUERY_OPERATION, query_operation),
        REPLACE(PROVIDER_GET_CAPABILITIES, get_capabilities),
        REPLACE(PROVIDER_GET_PARAMS, get_params),
        {0},
    };
    pthread_once(&once, prepare);
    if (!is_ready)
        return 0;
    *out = functions;
    *provider = OSSL_PROVIDER_get0_provider_ctx(default_provider); /* which its functions expect */
    return 1;
}
