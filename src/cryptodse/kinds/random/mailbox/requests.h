/* The first two write to `out`. */
enum { CDSE_REQUEST_TRNG_READ = 28, CDSE_REQUEST_TRNG_RAW, CDSE_REQUEST_TRNG_START };
