/* The arithmetic of a key in the style of Saber: a 3 x 3 matrix of polynomials times a secret
 * vector, rounded from 13 bits to 10. It is an example, and no whole scheme. */
#include "cdse_program.h"
#include "poly.h"

#define RANK 3

int main(void)
{
    static poly matrix[RANK][RANK], secret[RANK], key[RANK];
    cdse_random(matrix, sizeof matrix);
    cdse_random(secret, sizeof secret);

    cdse_region_begin("matrix times vector");
    for (int row = 0; row < RANK; row++) {
        uint16_t *sums = key[row].coefficients;
        for (int column = 0; column < RANK; column++) {
            poly product;
            if (multiply(&product, &matrix[row][column], &secret[column]))
                return 1;
            for (int k = 0; k < N; k++)
                sums[k] += product.coefficients[k];
        }
        for (int k = 0; k < N; k++)
            sums[k] = (sums[k] + 4) >> 3 & 0x3ff;
    }
    cdse_region_end();

    cdse_output(key, sizeof key);
    return 0;
}
