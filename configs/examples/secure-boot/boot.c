/* What a boot ROM does before it starts the next stage: hash its image, and check the signature. */
#include "boot.h"
#include "cdse_program.h"
#include "cdse_sha2.h"

/* The time of a hash does not depend on what the image holds. */
_Alignas(16) static const uint8_t image[32 * 1024] = "the next stage";

int main(void)
{
    uint8_t digest[32];
    cdse_region_begin("hash");
    int status = cdse_hash(&cdse_sha_256, image, sizeof image, digest, sizeof digest);
    cdse_region_end();
    if (status != CDSE_OK)
        return 1;

    cdse_region_begin("signature");
    status = cdse_verify_digest(scheme, public_key, public_key_bytes, digest, sizeof digest,
                                signature, signature_bytes);
    cdse_region_end();
    cdse_output(digest, sizeof digest);
    return status != CDSE_OK;
}
