#include "cdse_poly_multiply.h"
#include "poly.h"

int multiply(poly *product, const poly *a, const poly *b)
{
    return cdse_poly_multiply(product, a, b);
}
