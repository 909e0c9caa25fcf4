/* A keyed message whose buffers are scattered, as calls of the C API on the runs that lie together.
 *
 * Behind a mailbox those calls only join a list. So nothing here reads an output, or uses a
 * piece's memory again, before the bus has settled. */
#include <asm/unaligned.h>
#include <crypto/algapi.h>
#include <linux/slab.h>

#include "engines.h"

enum { BLOCK = 16, CHACHA_BLOCK = 64, MOST_PIECES = 24 };

/* A block that straddles two runs goes through `text`, and then to `out`. */
struct piece {
    u8 text[CHACHA_BLOCK], iv[BLOCK];
    struct cursor out;
    size_t straddling;
} __aligned(64);

static struct workspace {
    u8 tag[64];
    struct piece pieces[MOST_PIECES];
    cdse_cipher_context context;
} *space;
static size_t piece_count;

static int settle(int status)
{
    int later = cdse_bus_settle();
    for (struct piece *piece = space->pieces; piece < space->pieces + piece_count; piece++) {
        cdse_copy_to(&piece->out, piece->text, piece->straddling);
        memzero_explicit(piece->text, piece->straddling);
    }
    piece_count = 0;
    return status ?: later;
}

/* The longest run in both the input and the output. */
static size_t common_run(struct message *message, size_t bytes, u8 **in, u8 **out)
{
    return cdse_run_at(&message->out, cdse_run_at(&message->in, bytes, in), out);
}

static void advance_counter(enum cdse_linux_mode mode, u8 *iv, size_t bytes)
{
    if (mode == MODE_CHACHA) {
        put_unaligned_le32(get_unaligned_le32(iv) + bytes / CHACHA_BLOCK, iv);
        return;
    }
    size_t carry = DIV_ROUND_UP(bytes, BLOCK);
    for (int n = BLOCK - 1; n >= 0 && carry; n--, carry >>= 8) {
        carry += iv[n];
        iv[n] = carry;
    }
}

/* CBC's encryption goes on from an output, to which `chain` then points. Every other next IV is
 * known beforehand. */
static int run_piece(const struct cdse_linux_algorithm *algorithm, cdse_key *key,
                     struct message *message, size_t *left, const u8 **chain)
{
    size_t block = algorithm->mode == MODE_CHACHA ? CHACHA_BLOCK : BLOCK, most = *left;
    if (algorithm->mode == MODE_CHACHA) /* the kernel's counter wraps, and the C API's does not */
        most = min_t(u64, most, (BIT_ULL(32) - get_unaligned_le32(message->iv)) * CHACHA_BLOCK);
    u8 *in, *out;
    size_t bytes = common_run(message, most, &in, &out);
    if (bytes < *left)
        bytes = round_down(bytes, block);

    struct piece *piece = &space->pieces[piece_count++];
    piece->straddling = 0;
    if (bytes) {
        message->in.offset += bytes;
    } else {
        bytes = piece->straddling = min(block, *left);
        piece->out = message->out;
        in = out = piece->text;
        cdse_copy_from(&message->in, in, bytes);
    }
    message->out.offset += bytes;
    *left -= bytes;

    const u8 *iv = *chain ?: memcpy(piece->iv, message->iv, algorithm->iv_bytes);
    if (algorithm->mode == MODE_CBC && message->decrypts)
        memcpy(message->iv, in + bytes - BLOCK, BLOCK);
    else if (algorithm->mode == MODE_CBC)
        *chain = out + bytes - BLOCK;
    else if (algorithm->mode != MODE_ECB)
        advance_counter(algorithm->mode, message->iv, bytes);
    return (message->decrypts ? cdse_decrypt : cdse_encrypt)(key, iv, in, bytes, out);
}

static int run_cipher(const struct cdse_linux_algorithm *algorithm, cdse_key *key,
                      struct message *message)
{
    int status = message->bytes % algorithm->block_bytes ? CDSE_ERROR_LENGTH : CDSE_OK;
    for (size_t left = message->bytes; left && !status;) {
        const u8 *chain = NULL;
        cdse_bus_gather();
        while (left && !status && piece_count < MOST_PIECES)
            status = run_piece(algorithm, key, message, &left, &chain);
        int later = cdse_bus_settle();
        if (chain)
            memcpy(message->iv, chain, BLOCK);
        status = settle(status ?: later);
    }
    return status;
}

static int run_aead_in_parts(cdse_key *key, struct message *message)
{
    cdse_cipher_context *context = &space->context;
    u8 *in, *out;
    size_t run;
    int status = cdse_cipher_init(context, key, message->decrypts, message->iv, message->iv_bytes,
                                  message->aad_bytes, message->bytes);
    for (size_t left = message->aad_bytes; left && !status; left -= run) {
        run = cdse_run_at(&message->aad, left, &in);
        status = cdse_cipher_aad(context, in, run);
        message->aad.offset += run;
    }
    for (size_t left = message->bytes; left && !status; left -= run) {
        run = common_run(message, left, &in, &out);
        status = cdse_cipher_update(context, in, run, out, NULL);
        message->in.offset += run;
        message->out.offset += run;
    }
    status = settle(status ?: cdse_cipher_final(context, space->tag));
    if (!status && message->decrypts && crypto_memneq(space->tag, message->tag, key->tag_bytes))
        return CDSE_ERROR_TAG;
    return status;
}

static int run_whole(const struct cdse_linux_algorithm *algorithm, cdse_key *key,
                     const struct message *message, const u8 *aad, const u8 *in, u8 *out)
{
    const u8 *iv = message->iv;
    size_t bytes = message->bytes, iv_bytes = message->iv_bytes, aad_bytes = message->aad_bytes;
    if (algorithm->kind == IS_MAC)
        return settle(cdse_mac(key, in, bytes, space->tag));
    if (algorithm->kind == IS_CIPHER)
        return settle((message->decrypts ? cdse_decrypt : cdse_encrypt)(key, iv, in, bytes, out));
    if (!message->decrypts)
        return settle(cdse_seal_detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, space->tag));
    memcpy(space->tag, message->tag, key->tag_bytes);
    return settle(cdse_open_detached(key, iv, iv_bytes, aad, aad_bytes, in, bytes, out, space->tag));
}

/* For what the C API takes only whole. */
static int run_copied(const struct cdse_linux_algorithm *algorithm, cdse_key *key,
                      struct message *message)
{
    u8 *text = kmalloc(message->bytes + message->aad_bytes, GFP_KERNEL | __GFP_NOWARN);
    if (!text)
        return -ENOMEM;
    cdse_copy_from(&message->in, text, message->bytes);
    cdse_copy_from(&message->aad, text + message->bytes, message->aad_bytes);
    int status = run_whole(algorithm, key, message, text + message->bytes, text, text);
    if (!status && algorithm->kind != IS_MAC)
        cdse_copy_to(&message->out, text, message->bytes);
    kfree_sensitive(text);
    return status;
}

int cdse_run_message(const struct cdse_linux_algorithm *algorithm, cdse_key *key,
                     struct message *message)
{
    if (algorithm->mode >= MODE_ECB)
        return run_cipher(algorithm, key, message);
    u8 *aad, *in, *out = NULL;
    size_t run = algorithm->kind == IS_MAC ? cdse_run_at(&message->in, message->bytes, &in)
                                           : common_run(message, message->bytes, &in, &out);
    int status;
    if (cdse_run_at(&message->aad, message->aad_bytes, &aad) == message->aad_bytes && run == message->bytes)
        status = run_whole(algorithm, key, message, aad, in, out);
    else if (algorithm->mode == IN_PARTS)
        status = run_aead_in_parts(key, message);
    else
        status = run_copied(algorithm, key, message);
    if (!status && !message->decrypts)
        memcpy(message->tag, space->tag, algorithm->output_bytes ?: key->tag_bytes);
    return status;
}

int cdse_modes_open(struct device *device)
{
    space = (void *)devm_get_free_pages(device, GFP_KERNEL | __GFP_ZERO, get_order(sizeof *space));
    return space ? 0 : -ENOMEM;
}
