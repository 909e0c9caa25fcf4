/* Meets the driver as a careless program would, and as two programs at once do. It prints what it
 * finds. */
#include <stdio.h>
#include <string.h>

#include "cdse_ioctl.h"
#include "cdse_program.h"
#include "cdse_aes.h"
#include "cdse_sha2.h"
#include "system_calls.h"

enum { PAGE = 4096, BYTES = 3 * PAGE + 48, SYS_CLONE = 220, SYS_WAIT = 260, SYS_EXIT = 93, SYS_MPROTECT = 226 };
enum { SYS_PIPE = 59, SIGCHLD = 17 };
enum { SHA2_SLOT = 0, AES_SLOT = 1, ROUNDS = 4 };

/* Every other page is touched first, so that neighbours lie apart in physical memory. */
static uint8_t *spread(size_t pages)
{
    uint8_t *start = (uint8_t *)SYSTEM(MMAP, 0, pages * PAGE, READABLE | WRITABLE, PRIVATE | ANONYMOUS, -1);
    for (size_t n = 0; n < 2 * pages; n += 2)
        start[(n < pages ? n : n % pages | 1) * PAGE] = 0;
    return start;
}

static void show(const char *name, const uint8_t *data, size_t bytes)
{
    uint8_t digest[32];
    printf("%s %d ", name, cdse_hash(&cdse_sha_256, data, bytes, digest, sizeof digest));
    for (size_t n = 0; n < sizeof digest; n++)
        printf("%02x", digest[n]);
    printf("\n");
}

static void bad_pointers(uint8_t *good)
{
    static cdse_key key;
    long device = SYSTEM(OPENAT, IN_WORKING_FOLDER, "/dev/cryptodse", FOR_BOTH);
    uint8_t *closed = spread(2), *fixed = spread(2), *kernels = (uint8_t *)0xFFFFFFFF80000000;
    SYSTEM(MPROTECT, closed + PAGE, PAGE, 0);
    SYSTEM(MPROTECT, fixed, PAGE, READABLE);
    cdse_descriptor hashes[] = {
        {CDSE_REQUEST_HASH, SHA_256, .in = (void *)8, 64, good, 32},
        {CDSE_REQUEST_HASH, SHA_256, .in = closed + PAGE - 1, 2, good, 32},
        {CDSE_REQUEST_HASH, SHA_256, .in = kernels, 64, good, 32},
        {CDSE_REQUEST_HASH, SHA_256, .in = good, 64, fixed, 32},
    };
    cdse_descriptor ciphers[] = {
        {CDSE_REQUEST_KEY_LOAD, AES_256_CBC, &key, kernels, 32},
        {CDSE_REQUEST_KEY_LOAD, AES_256_CBC, &key, good, 32},
        {CDSE_REQUEST_ENCRYPT, 0, &key, good, 64, fixed, .iv = good},
        {CDSE_REQUEST_ENCRYPT, 0, &key, good, 64, good, .iv = closed + PAGE},
        {CDSE_REQUEST_ENCRYPT, 0, good, good, 64, good, .iv = good},
    };
    printf("errors %ld", -SYSTEM(IOCTL, device, CDSE_IOCTL(SHA2_SLOT), 8));
    for (size_t n = 0; n < 4; n++)
        printf(" %ld", -SYSTEM(IOCTL, device, CDSE_IOCTL(SHA2_SLOT), &hashes[n]));
    for (size_t n = 0; n < 5; n++)
        printf(" %ld", -SYSTEM(IOCTL, device, CDSE_IOCTL(AES_SLOT), &ciphers[n]));
    printf("\n");
}

static int pipes[2][2];

/* No timer ends a turn, so each waits for the other. Then both want the engines at once. */
static void meet(int who)
{
    char byte = 0;
    SYSTEM(WRITE, pipes[!who][1], &byte, 1);
    SYSTEM(READ, pipes[who][0], &byte, 1);
}

/* Both processes use the same handles and addresses, with other keys and data. Each sleeps on the
 * engine in turn, and notes its turns in memory that they share. */
static void take_turns(int who, uint8_t *text, uint8_t *out, uint8_t *shared)
{
    static cdse_key key;
    static cdse_hash_context context;
    uint8_t secret[32], iv[16] = {0};
    memset(secret, who, sizeof secret);
    memset(text, 1 + who, BYTES);
    cdse_key_load(&key, &cdse_aes_256_cbc, secret, sizeof secret, 0);
    cdse_hash_init(&context, &cdse_sha_256);
    for (int round = 0; round < ROUNDS; round++) {
        iv[0] = round;
        cdse_encrypt(&key, iv, text, BYTES, out);
        cdse_hash_update(&context, out, BYTES - 1);
        shared[65 + shared[64]++] = '0' + who;
        meet(who);
    }
    cdse_hash_final(&context, shared + 32 * who, 32);
}

int main(void)
{
    uint8_t *text = spread(4) + 5, *out = spread(4) + 1001;
    uint8_t *shared = (uint8_t *)SYSTEM(MMAP, 0, PAGE, READABLE | WRITABLE, SHARED | ANONYMOUS, -1);
    bad_pointers(spread(2));
    SYSTEM(PIPE, pipes[0], 0);
    SYSTEM(PIPE, pipes[1], 0);
    long child = SYSTEM(CLONE, SIGCHLD);
    take_turns(child == 0, text, out, shared);
    if (child == 0)
        SYSTEM(EXIT, 0);
    SYSTEM(WAIT, child);
    show("both", shared, 64);
    printf("turns %s\n", (char *)shared + 65);
    return 0;
}
