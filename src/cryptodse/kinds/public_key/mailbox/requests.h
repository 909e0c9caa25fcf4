/* The lengths are the algorithm's own, so of the descriptor's only a salt's is read. */
enum {
    CDSE_REQUEST_PRIVATE_KEY_LOAD = 22, /* from `in` */
    CDSE_REQUEST_PRIVATE_KEY_WIPE,
    CDSE_REQUEST_PUBLIC_KEY,
    CDSE_REQUEST_SIGN,   /* the digest in `in`, with the salt in `iv` */
    CDSE_REQUEST_DERIVE, /* with the peer's key in `in` */
    CDSE_REQUEST_VERIFY, /* the digest in `in`, the public key in `iv`, the signature in `aad` */
};

/* How many the mailbox's CPU keeps. */
enum { CDSE_MAILBOX_PRIVATE_KEYS = 4 };
