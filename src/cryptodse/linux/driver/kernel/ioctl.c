/* The device file. A process sends it the descriptors that a host sends to a mailbox.
 *
 * Messages and their outputs stay where they are, in pages that are pinned meanwhile. Only keys,
 * IVs, tags and digests are copied. A failure is an errno, but a public key's own is the C API's
 * status without its sign. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "cdse_ioctl.h"
#include "engines.h"

enum { FEW_PAGES = 5, MOST_NAMES = 1024, MOST_COPIED = 4096, MOST_OUTPUT = 1024 /* of a public key's request */ };

/* A context or a key of one process, under the address of its handle there. */
struct named {
    struct list_head others;
    struct pid *process;
    const void *name;
    const struct cdse_linux_algorithm *hash; /* or it is a key */
    struct stream stream;
    struct secret secret;
};

struct client {
    struct mutex lock;
    struct list_head names;
    size_t count;
};

struct pinned {
    struct page **pages;
    struct cursor start;
    size_t count;
    bool is_output;
    struct page *few_pages[FEW_PAGES]; /* which spare an allocation */
    struct scatterlist few_entries[FEW_PAGES];
};

static void unpin(struct pinned *buffer)
{
    if (!buffer->pages)
        return;
    unpin_user_pages_dirty_lock(buffer->pages, buffer->count, buffer->is_output);
    if (buffer->pages != buffer->few_pages)
        kvfree(buffer->pages);
}

/* Its `pages` must be NULL. Whether or not it succeeds, `unpin` follows. */
static int pin(struct pinned *buffer, const void *address, size_t bytes, bool is_output)
{
    if (!bytes)
        return 0;
    if (bytes > CDSE_MAX_BYTES)
        return -EINVAL;
    size_t offset = offset_in_page(address), count = DIV_ROUND_UP(offset + bytes, PAGE_SIZE);
    bool are_few = count <= FEW_PAGES;
    buffer->pages = are_few ? buffer->few_pages : kvmalloc_array(count, sizeof(struct page *) + sizeof(struct scatterlist), GFP_KERNEL);
    if (!buffer->pages)
        return -ENOMEM;
    int got = pin_user_pages_fast((uintptr_t)address - offset, count, is_output ? FOLL_WRITE : 0, buffer->pages);
    buffer->count = max(got, 0);
    buffer->is_output = is_output;
    if (buffer->count != count)
        return got == -ENOMEM || got == -EINTR ? got : -EFAULT;

    struct scatterlist *entries = are_few ? buffer->few_entries : (struct scatterlist *)(buffer->pages + count);
    for (size_t n = 0; n < count; n++) {
        entries[n].page_link = 0; /* a cursor never passes the last, so it needs no mark */
        sg_set_page(&entries[n], buffer->pages[n], PAGE_SIZE, 0);
    }
    buffer->start = (struct cursor){entries, offset};
    return 0;
}

static int give(void *to, const void *from, size_t bytes)
{
    return copy_to_user((void __user *)to, from, bytes) ? -EFAULT : 0;
}

static void *copy_of(const void *from, size_t bytes)
{
    return bytes > MOST_COPIED ? ERR_PTR(-EINVAL) : memdup_user((const void __user *)from, bytes);
}

static void free_copy(const void *copy)
{
    if (!IS_ERR(copy))
        kfree_sensitive(copy);
}

static const struct cdse_linux_algorithm *algorithm_of(unsigned slot, const cdse_descriptor *asked)
{
    for (const struct cdse_linux_algorithm *each = cdse_linux_algorithms; each->in_api; each++) {
        if (each->slot == slot && each->number == asked->algorithm)
            return each;
    }
    return NULL;
}

static struct named *find(struct client *client, const void *name)
{
    struct named *each;
    list_for_each_entry(each, &client->names, others) {
        if (each->name == name && each->process == task_tgid(current))
            return each;
    }
    return NULL;
}

static void drop(struct client *client, struct named *named)
{
    if (!named)
        return;
    if (named->hash)
        cdse_abandon(&named->stream);
    cdse_forget_secret(&named->secret);
    put_pid(named->process);
    list_del(&named->others);
    client->count--;
    kfree(named);
}

/* A key that is loaded again keeps its entry, and so its place in the engine. */
static struct named *add(struct client *client, const void *name, const struct cdse_linux_algorithm *hash)
{
    struct named *named = find(client, name);
    if (named && !named->hash && !hash)
        return named;
    drop(client, named);
    if (client->count == MOST_NAMES || !(named = kzalloc(sizeof *named, GFP_KERNEL)))
        return NULL;
    named->process = get_pid(task_tgid(current));
    named->name = name;
    named->hash = hash;
    list_add(&named->others, &client->names);
    client->count++;
    return named;
}

static int absorb(const struct cdse_linux_algorithm *hash, struct stream *stream, const cdse_descriptor *asked)
{
    u8 digest[64], *out = NULL;
    if (asked->request != CDSE_REQUEST_UPDATE) {
        if (hash->output_bytes && asked->out_bytes != hash->output_bytes)
            return -EINVAL;
        out = hash->output_bytes ? digest : kmalloc(asked->out_bytes, GFP_KERNEL | __GFP_NOWARN);
        if (!out)
            return -ENOMEM;
    }
    struct pinned in;
    in.pages = NULL;
    int error = pin(&in, asked->in, asked->in_bytes, false);
    if (!error)
        error = cdse_absorb(hash, stream, &in.start, asked->in_bytes, out, asked->out_bytes);
    unpin(&in);
    if (!error && out)
        error = give(asked->out, out, asked->out_bytes);
    if (out != digest)
        kfree_sensitive(out);
    return error;
}

static int serve_hash(struct client *client, const struct cdse_linux_algorithm *algorithm, const cdse_descriptor *asked)
{
    if (asked->request == CDSE_REQUEST_HASH || asked->request == CDSE_REQUEST_INIT) {
        if (!algorithm || algorithm->kind != IS_HASH)
            return -ENOENT;
        if (asked->request == CDSE_REQUEST_HASH)
            return absorb(algorithm, NULL, asked);
        return add(client, asked->name, algorithm) ? 0 : -ENOSPC;
    }
    bool clones = asked->request == CDSE_REQUEST_CLONE;
    struct named *named = find(client, clones ? asked->in : asked->name);
    if (!named || !named->hash || (clones && asked->in == asked->name))
        return -ENOENT;
    if (asked->request == CDSE_REQUEST_RELEASE) {
        drop(client, named);
        return 0;
    }
    if (!clones)
        return absorb(named->hash, &named->stream, asked);
    struct named *copy = add(client, asked->name, named->hash);
    if (!copy)
        return -ENOSPC;
    /* Absorbing nothing gives the copy a context of its own. */
    copy->stream = (struct stream){named->stream.ticket, true};
    return cdse_absorb(copy->hash, &copy->stream, NULL, 0, NULL, 0);
}

static int load_key(struct client *client, const struct cdse_linux_algorithm *algorithm, const cdse_descriptor *asked)
{
    bool is_private = asked->request != CDSE_REQUEST_KEY_LOAD;
    if (!algorithm || algorithm->kind == IS_HASH || is_private != (algorithm->kind == IS_PUBLIC_KEY))
        return -ENOENT;
    if (!is_private && (asked->out_bytes > 16 || !(algorithm->tag_sizes >> asked->out_bytes & 1)))
        return -EINVAL;
    u8 *bytes = copy_of(asked->in, asked->in_bytes);
    if (IS_ERR(bytes))
        return PTR_ERR(bytes);
    struct named *named = add(client, asked->name, NULL);
    int error = named ? cdse_keep_secret(&named->secret, algorithm, bytes, asked->in_bytes) : -ENOSPC;
    if (!error)
        named->secret.tag_bytes = asked->out_bytes;
    free_copy(bytes);
    return error;
}

static int transform(struct secret *secret, const cdse_descriptor *asked, void *tag)
{
    const struct cdse_linux_algorithm *algorithm = secret->algorithm;
    bool is_aead = algorithm->kind == IS_AEAD;
    size_t tag_bytes = algorithm->output_bytes ?: secret->tag_bytes;
    struct pinned in, out, aad;
    in.pages = out.pages = aad.pages = NULL;
    in.start = out.start = aad.start = (struct cursor){};
    struct message message = {
        .bytes = asked->in_bytes,
        .aad_bytes = is_aead ? asked->aad_bytes : 0,
        .iv_bytes = is_aead ? asked->iv_bytes : algorithm->iv_bytes,
        .decrypts = asked->request == CDSE_REQUEST_DECRYPT || asked->request == CDSE_REQUEST_OPEN ||
                    asked->request == CDSE_REQUEST_OPEN_DETACHED,
    };
    message.iv = copy_of(asked->iv, message.iv_bytes);
    int error = PTR_ERR_OR_ZERO(message.iv);
    if (!error && message.decrypts && copy_from_user(message.tag, (void __user *)tag, tag_bytes))
        error = -EFAULT;
    if (!error)
        error = pin(&in, asked->in, message.bytes, false) ?: pin(&aad, asked->aad, message.aad_bytes, false);
    if (!error && algorithm->kind != IS_MAC)
        error = pin(&out, asked->out, message.bytes, true);
    message.in = in.start, message.out = out.start, message.aad = aad.start;
    if (!error)
        error = cdse_transform(secret, &message);
    unpin(&in), unpin(&out), unpin(&aad);
    free_copy(message.iv);
    return error || message.decrypts ? error : give(tag, message.tag, tag_bytes);
}

static int serve_keyed(struct client *client, const cdse_descriptor *asked)
{
    struct named *named = find(client, asked->name);
    if (!named || !named->secret.algorithm)
        return -ENOENT;
    enum cdse_linux_kind kind = named->secret.algorithm->kind, wanted = IS_AEAD;
    const void *tag = (const void *)asked->out_bytes;
    if (asked->request == CDSE_REQUEST_ENCRYPT || asked->request == CDSE_REQUEST_DECRYPT)
        wanted = IS_CIPHER;
    else if (asked->request == CDSE_REQUEST_MAC)
        wanted = IS_MAC, tag = asked->out;
    else if (asked->request == CDSE_REQUEST_SEAL)
        tag = asked->out + asked->in_bytes;
    else if (asked->request == CDSE_REQUEST_OPEN)
        tag = asked->in + asked->in_bytes;
    return kind == wanted ? transform(&named->secret, asked, (void *)tag) : -EOPNOTSUPP;
}

#if HAS_PUBLIC_KEYS
static int serve_public_key(struct client *client, const struct cdse_linux_algorithm *algorithm,
                            const cdse_descriptor *asked)
{
    struct secret *secret = &(struct secret){.algorithm = algorithm};
    if (asked->request != CDSE_REQUEST_VERIFY) {
        struct named *named = find(client, asked->name);
        secret = named ? &named->secret : NULL;
    }
    if (!secret || !secret->algorithm || secret->algorithm->kind != IS_PUBLIC_KEY)
        return -ENOENT;
    cdse_descriptor copied = *asked;
    copied.in = copy_of(asked->in, asked->in_bytes);
    copied.iv = copy_of(asked->iv, asked->iv_bytes);
    copied.aad = copy_of(asked->aad, asked->aad_bytes);
    copied.out = kzalloc(MOST_OUTPUT, GFP_KERNEL);
    int error = PTR_ERR_OR_ZERO(copied.in) ?: PTR_ERR_OR_ZERO(copied.iv) ?: PTR_ERR_OR_ZERO(copied.aad);
    if (!error && (!copied.out || asked->out_bytes > MOST_OUTPUT))
        error = copied.out ? -EINVAL : -ENOMEM;
    if (!error)
        error = -cdse_serve_public_key(secret, &copied) ?: give(asked->out, copied.out, asked->out_bytes);
    free_copy(copied.in), free_copy(copied.iv), free_copy(copied.aad), free_copy(copied.out);
    return error;
}
#endif

static int serve(struct client *client, unsigned slot, const cdse_descriptor *asked)
{
    const struct cdse_linux_algorithm *algorithm = algorithm_of(slot, asked);
    switch (asked->request) {
    case CDSE_REQUEST_HASH ... CDSE_REQUEST_RELEASE:
        return serve_hash(client, algorithm, asked);
    case CDSE_REQUEST_KEY_LOAD:
        return load_key(client, algorithm, asked);
    case CDSE_REQUEST_ENCRYPT ... CDSE_REQUEST_MAC:
    case CDSE_REQUEST_SEAL_DETACHED ... CDSE_REQUEST_OPEN_DETACHED:
        return serve_keyed(client, asked);
#if HAS_PUBLIC_KEYS
    case CDSE_REQUEST_PRIVATE_KEY_LOAD: /* which the engine checks at once */
        return load_key(client, algorithm, asked) ?: serve_public_key(client, algorithm, asked);
    case CDSE_REQUEST_PUBLIC_KEY ... CDSE_REQUEST_VERIFY:
        return serve_public_key(client, algorithm, asked);
    case CDSE_REQUEST_PRIVATE_KEY_WIPE:
#endif
    case CDSE_REQUEST_KEY_WIPE:
        drop(client, find(client, asked->name));
        return 0;
    default:
        return -EOPNOTSUPP;
    }
}

static long on_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
    struct client *client = file->private_data;
    cdse_descriptor asked;
    if (command != CDSE_IOCTL(_IOC_NR(command)))
        return -ENOTTY;
    if (copy_from_user(&asked, (const void __user *)argument, sizeof asked))
        return -EFAULT;
    if (asked.request == CDSE_REQUEST_HASH) /* which has nothing of the client's */
        return serve(client, _IOC_NR(command), &asked);
    mutex_lock(&client->lock);
    int result = serve(client, _IOC_NR(command), &asked);
    mutex_unlock(&client->lock);
    return result;
}

static int on_open(struct inode *inode, struct file *file)
{
    struct client *client = kzalloc(sizeof *client, GFP_KERNEL);
    if (!client)
        return -ENOMEM;
    mutex_init(&client->lock);
    INIT_LIST_HEAD(&client->names);
    file->private_data = client;
    return 0;
}

static int on_release(struct inode *inode, struct file *file)
{
    struct client *client = file->private_data;
    while (client->count)
        drop(client, list_first_entry(&client->names, struct named, others));
    kfree(client);
    return 0;
}

static const struct file_operations operations = {
    .owner = THIS_MODULE, .open = on_open, .release = on_release, .unlocked_ioctl = on_ioctl};
static struct miscdevice file = {MISC_DYNAMIC_MINOR, KBUILD_MODNAME, &operations};

static void unregister(void *unused) { misc_deregister(&file); }

int cdse_register_ioctl(struct device *device)
{
    return misc_register(&file) ?: devm_add_action_or_reset(device, unregister, NULL);
}
