/* The result goes to `out`. The operands are in `in`, `iv` and `aad`, or else in `out` itself. The
 * lengths are the function's own, so the descriptor's are not read. */
enum { CDSE_REQUEST_FUNCTION = 14, CDSE_REQUEST_IN_PLACE = CDSE_REQUEST_FUNCTION };
