#include "cdse_program.h"
#include "mlkem.h"

int main(void)
{
    _Alignas(4) static uint8_t public_key[MLKEM_PUBLIC_BYTES], secret_key[MLKEM_SECRET_BYTES];
    _Alignas(4) static uint8_t ciphertext[MLKEM_CIPHERTEXT_BYTES], coins[96], shared[2][32];
    cdse_random(coins, sizeof coins);

    cdse_region_begin("keygen");
    mlkem_keygen(public_key, secret_key, coins);
    cdse_region_end();

    cdse_region_begin("encapsulate");
    int status = mlkem_encapsulate(shared[0], ciphertext, public_key, coins + 64);
    cdse_region_end();

    /* Odd seeds take the path of implicit rejection. */
    ciphertext[0] ^= cdse_seed() % 2;
    cdse_region_begin("decapsulate");
    mlkem_decapsulate(shared[1], ciphertext, secret_key);
    cdse_region_end();

    cdse_output(secret_key, sizeof secret_key);
    cdse_output(ciphertext, sizeof ciphertext);
    cdse_output(shared, sizeof shared);
    return status;
}
