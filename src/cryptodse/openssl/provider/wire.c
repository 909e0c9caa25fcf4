/* The connection to cryptodse, which `wire.py` describes. */
#include <errno.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "provider.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static int connection = -1, childs_connection = -1;
static size_t session, childs_session;

void append(message *to, const void *bytes, size_t size)
{
    unsigned char *grown = size ? realloc(to->bytes, to->size + size) : to->bytes;
    if (size && !grown) {
        to->is_broken = 1;
    } else if (size) {
        to->bytes = grown;
        memcpy(grown + to->size, bytes, size);
        to->size += size;
    }
}

void discard(message *any)
{
    free(any->bytes);
    *any = (message){0};
}

void add(message *to, const void *bytes, size_t size)
{
    uint64_t length = size;
    append(to, &length, sizeof length);
    append(to, bytes, size);
}

void add_text(message *to, const char *text) { add(to, text, text ? strlen(text) : 0); }
void add_number(message *to, size_t number) { add(to, &number, sizeof number); }

/* One that has a size but no data gets a name that ends in #, and that size as its value. */
void add_parameters(message *to, const OSSL_PARAM *each)
{
    for (; each && each->key; each++) {
        char sizes_name[64];
        if (!each->data) {
            snprintf(sizes_name, sizeof sizes_name, "%s#", each->key);
            add_text(to, sizes_name);
            add_number(to, each->data_size);
        } else {
            int is_whole_iv = each->data_size == SIZE_MAX; /* so OpenSSH gives GCM's */
            add_text(to, each->key);
            add(to, each->data, is_whole_iv ? 12 : each->data_size);
        }
    }
}

message request(const char *method, const void *context)
{
    message asked = {0};
    add_text(&asked, method);
    add_number(&asked, (uintptr_t)context);
    return asked;
}

const unsigned char *take(message *from, size_t *size)
{
    uint64_t length = 0;
    if (from->size - from->read >= sizeof length) {
        memcpy(&length, from->bytes + from->read, sizeof length);
        from->read += sizeof length + length;
    }
    *size = length;
    return from->bytes + from->read - length;
}

int take_into(message *from, unsigned char *out, size_t room, size_t *size)
{
    const unsigned char *bytes = take(from, size);
    if (*size > room)
        return 0;
    if (*size)
        memcpy(out, bytes, *size);
    return 1;
}

size_t take_number(message *from)
{
    size_t number = 0, size;
    take_into(from, (unsigned char *)&number, sizeof number, &size);
    return number;
}

static int move_all(int socket, void *bytes, size_t size, int sends)
{
    for (size_t done = 0; done < size;) {
        char *next = (char *)bytes + done;
        ssize_t count = sends ? send(socket, next, size - done, MSG_NOSIGNAL) : recv(socket, next, size - done, 0);
        if (count <= 0 && !(count < 0 && errno == EINTR))
            return 0;
        done += count < 0 ? 0 : count;
    }
    return 1;
}

static verdict exchange_on(int socket, message *asked)
{
    uint64_t size = asked->size;
    int caller_errno = errno;
    int is_sent = !asked->is_broken && move_all(socket, &size, sizeof size, 1) && move_all(socket, asked->bytes, size, 1);
    discard(asked);
    if (is_sent && move_all(socket, &size, sizeof size, 0) && (asked->bytes = malloc(size)) && move_all(socket, asked->bytes, size, 0))
        asked->size = size;
    errno = caller_errno;

    verdict found = take_number(asked);
    if (found == FAILED) {
        size_t length;
        const unsigned char *reason = take(asked, &length);
        if (!asked->size)
            ERR_raise_data(ERR_LIB_PROV, ERR_R_OPERATION_FAIL, "cryptodse does not answer");
        else if (length)
            ERR_raise_data(ERR_LIB_PROV, ERR_R_OPERATION_FAIL, "cryptodse: %.*s", (int)length, reason);
    }
    return found;
}

verdict exchange(message *asked)
{
    pthread_mutex_lock(&lock);
    verdict found = exchange_on(connection, asked);
    pthread_mutex_unlock(&lock);
    return found;
}

verdict tell(message *asked)
{
    verdict found = exchange(asked);
    discard(asked);
    return found;
}

/* The new session begins as a copy of `parent`, unless that is 0. */
static int open_session(size_t parent, size_t *number)
{
    int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened >= 0 && connect(opened, (struct sockaddr *)&address, sizeof address)) {
        close(opened);
        opened = -1;
    }
    message asked = request("hello", NULL);
    add_number(&asked, parent);
    *number = exchange_on(opened, &asked) == DONE ? take_number(&asked) : 0;
    discard(&asked);
    return opened;
}

/* A child inherits the contexts, so its session is made before the parent can change them. */
static void before_fork(void)
{
    pthread_mutex_lock(&lock);
    childs_connection = open_session(session, &childs_session);
}

static void in_parent(void)
{
    close(childs_connection);
    pthread_mutex_unlock(&lock);
}

static void in_child(void)
{
    close(connection);
    connection = childs_connection;
    session = childs_session;
    pthread_mutex_unlock(&lock);
}

int connect_to_cryptodse(void)
{
    const char *path = getenv("CRYPTODSE_SOCKET");
    if (!path || strlen(path) >= sizeof address.sun_path)
        return 0;
    strcpy(address.sun_path, path);
    connection = open_session(0, &session);
    return session && pthread_atfork(before_fork, in_parent, in_child) == 0;
}
