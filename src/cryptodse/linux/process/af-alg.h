/* Serves requests with AF_ALG's sockets. Part of forward.c.
 *
 * An algorithm's socket holds a key, and each socket that is accepted from it a message. They are
 * kept open between calls, as libkcapi keeps them. */
#pragma once

enum { SOL_ALG = 279, ALG_SET_KEY = 1, ALG_SET_IV, ALG_SET_OP, ALG_SET_ASSOCLEN, ALG_SET_AUTHSIZE };
enum { MSG_MORE = 0x8000, MOST_NAMES = 64, BLOCK = 16, CIPHER_CHUNK = 64 << 10 };

typedef struct {
    const char *type, *name;
    uint8_t iv_bytes, mac_bytes, has_ccm_iv, can_be_cut;
} kernel_algorithm;

static const kernel_algorithm kernel_algorithms[] = KERNEL_ALGORITHMS;

/* A descriptor of 0 is none. */
typedef struct {
    const void *name;
    const kernel_algorithm *algorithm;
    long bound, accepted;
    size_t tag_bytes;
} sockets;

static sockets of_hashes[COUNT(kernel_algorithms)], named[MOST_NAMES];

typedef struct {
    const void *start;
    size_t bytes;
} io_vector;

typedef struct {
    size_t bytes;
    int level, type;
    uint32_t value;
    uint8_t iv[20];
} control;

static sockets *find(const void *name)
{
    for (sockets *each = named; each < named + MOST_NAMES; each++) {
        if (each->name == name)
            return each;
    }
    return NULL;
}

static void close_socket(long *socket)
{
    if (*socket > 0)
        SYSTEM(CLOSE, *socket);
    *socket = 0;
}

static long close_both(sockets *own)
{
    if (own) {
        close_socket(&own->accepted), close_socket(&own->bound);
        *own = (sockets){0};
    }
    return 0;
}

static long keep(long *place, long socket)
{
    *place = socket < 0 ? 0 : socket;
    return socket < 0 ? socket : 0;
}

static long bind_to(sockets *own, const kernel_algorithm *algorithm)
{
    if (!algorithm->name)
        return -EOPNOTSUPP;
    if (own->algorithm == algorithm && own->bound)
        return 0;
    close_socket(&own->bound);
    own->algorithm = algorithm;
    return keep(&own->bound, bind_algorithm(algorithm->type, algorithm->name));
}

/* `count` is what a system call says that it has moved. */
static long all_of(size_t bytes, long count) { return count < 0 ? count : (size_t)count == bytes ? 0 : -EINVAL; }

static long digest(long socket, const cdse_descriptor *asked, size_t out_bytes)
{
    TRY(all_of(asked->in_bytes, SYSTEM(SENDTO, socket, asked->in, asked->in_bytes)));
    return all_of(out_bytes, SYSTEM(READ, socket, asked->out, out_bytes));
}

static long begin_named(const void *name, long parent)
{
    sockets *own = find(name);
    close_both(own);
    if (!own && !(own = find(NULL)))
        return -ENOSPC;
    own->name = name;
    return keep(&own->accepted, SYSTEM(ACCEPT, parent));
}

static long begin_hash(const cdse_descriptor *asked)
{
    sockets *own = &of_hashes[asked->algorithm];
    TRY(bind_to(own, &kernel_algorithms[asked->algorithm]));
    if (asked->request == CDSE_REQUEST_INIT)
        return begin_named(asked->name, own->bound);
    if (!own->accepted)
        TRY(keep(&own->accepted, SYSTEM(ACCEPT, own->bound)));
    return digest(own->accepted, asked, asked->out_bytes);
}

static long load_key(const cdse_descriptor *asked)
{
    sockets *own = find(asked->name);
    if (!own && !(own = find(NULL)))
        return -ENOSPC;
    own->name = asked->name;
    own->tag_bytes = asked->out_bytes;
    close_socket(&own->accepted); /* or the kernel refuses another key */
    TRY(bind_to(own, &kernel_algorithms[asked->algorithm]));
    TRY(SYSTEM(SETSOCKOPT, own->bound, SOL_ALG, ALG_SET_KEY, asked->in, asked->in_bytes));
    if (own->tag_bytes)
        TRY(SYSTEM(SETSOCKOPT, own->bound, SOL_ALG, ALG_SET_AUTHSIZE, NULL, own->tag_bytes));
    return keep(&own->accepted, SYSTEM(ACCEPT, own->bound));
}

/* Begins a message, which has the `count` parts. */
static long send_first(const sockets *own, const cdse_descriptor *asked, int encrypts,
                       const io_vector *parts, size_t count, int flags)
{
    const kernel_algorithm *algorithm = own->algorithm;
    control settings[] = {
        {sizeof(control), SOL_ALG, ALG_SET_OP, encrypts},
        {sizeof(control), SOL_ALG, ALG_SET_IV, algorithm->iv_bytes},
        {sizeof(control), SOL_ALG, ALG_SET_ASSOCLEN, asked->aad_bytes},
    };
    uint8_t *iv = settings[1].iv;
    if (algorithm->has_ccm_iv) { /* the first counter block */
        iv[0] = BLOCK - 2 - asked->iv_bytes;
        __builtin_memcpy(iv + 1, asked->iv, asked->iv_bytes);
    } else if (own->tag_bytes && asked->iv_bytes != algorithm->iv_bytes) {
        return -EINVAL;
    } else {
        __builtin_memcpy(iv, asked->iv, algorithm->iv_bytes);
    }
    uintptr_t message[] = {0, 0, (uintptr_t)parts, count, (uintptr_t)settings, sizeof settings, 0};
    return SYSTEM(SENDMSG, own->accepted, message, flags);
}

/* A socket holds only so much, so a long message goes in and out in turns. */
static long cipher(const sockets *own, const cdse_descriptor *asked)
{
    size_t most = own->algorithm->can_be_cut ? CIPHER_CHUNK : MOST_WHOLE_BYTES;
    if (!own->algorithm->can_be_cut && asked->in_bytes > most)
        return -EINVAL;
    for (size_t done = 0, bytes; done < asked->in_bytes; done += bytes) {
        int is_last = asked->in_bytes - done <= most, flags = is_last ? 0 : MSG_MORE;
        bytes = is_last ? asked->in_bytes - done : most;
        io_vector text = {(const uint8_t *)asked->in + done, bytes};
        if (done)
            TRY(all_of(bytes, SYSTEM(SENDTO, own->accepted, text.start, bytes, flags)));
        else
            TRY(all_of(bytes, send_first(own, asked, asked->request == CDSE_REQUEST_ENCRYPT, &text, 1, flags)));
        TRY(all_of(bytes, SYSTEM(READ, own->accepted, (uint8_t *)asked->out + done, bytes)));
    }
    return 0;
}

/* The kernel gives the associated data back before the text. */
static long aead(const sockets *own, const cdse_descriptor *asked, int seals, const void *tag)
{
    static void *echo;
    size_t bytes = asked->aad_bytes + asked->in_bytes;
    if (bytes > MOST_WHOLE_BYTES)
        return -EINVAL;
    if (!echo)
        echo = (void *)SYSTEM(MMAP, 0, MOST_WHOLE_BYTES, READABLE | WRITABLE, PRIVATE | ANONYMOUS, -1);
    io_vector in[] = {{asked->aad, asked->aad_bytes}, {asked->in, asked->in_bytes}, {tag, seals ? 0 : own->tag_bytes}};
    io_vector out[] = {{echo, asked->aad_bytes}, {asked->out, asked->in_bytes}, {tag, seals ? own->tag_bytes : 0}};
    uintptr_t answer[] = {0, 0, (uintptr_t)out, COUNT(out), 0, 0, 0};
    TRY(all_of(bytes + in[2].bytes, send_first(own, asked, seals, in, COUNT(in), 0)));
    return all_of(bytes + out[2].bytes, SYSTEM(RECVMSG, own->accepted, answer));
}

static long ask_kernel(const cdse_descriptor *asked)
{
    int request = asked->request;
    if (request == CDSE_REQUEST_HASH || request == CDSE_REQUEST_INIT)
        return begin_hash(asked);
    if (request == CDSE_REQUEST_KEY_LOAD)
        return load_key(asked);
    sockets *own = find(request == CDSE_REQUEST_CLONE ? asked->in : asked->name);
    if (request == CDSE_REQUEST_RELEASE || request == CDSE_REQUEST_KEY_WIPE)
        return close_both(own);
    if (request >= CDSE_REQUEST_AEAD_INIT && request <= CDSE_REQUEST_AEAD_RELEASE)
        return -EOPNOTSUPP;
    if (!own)
        return -ENOENT;
    switch (request) {
    case CDSE_REQUEST_UPDATE:
        return all_of(asked->in_bytes, SYSTEM(SENDTO, own->accepted, asked->in, asked->in_bytes, MSG_MORE));
    case CDSE_REQUEST_OUTPUT:
        return all_of(asked->out_bytes, SYSTEM(READ, own->accepted, asked->out, asked->out_bytes));
    case CDSE_REQUEST_CLONE:
        return begin_named(asked->name, own->accepted);
    case CDSE_REQUEST_MAC:
        return digest(own->accepted, asked, own->algorithm->mac_bytes);
    case CDSE_REQUEST_ENCRYPT:
    case CDSE_REQUEST_DECRYPT:
        return cipher(own, asked);
    case CDSE_REQUEST_SEAL:
        return aead(own, asked, 1, (uint8_t *)asked->out + asked->in_bytes);
    case CDSE_REQUEST_OPEN:
        return aead(own, asked, 0, (const uint8_t *)asked->in + asked->in_bytes);
    default:
        return aead(own, asked, request == CDSE_REQUEST_SEAL_DETACHED, (const void *)asked->out_bytes);
    }
}
