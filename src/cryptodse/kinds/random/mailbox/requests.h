enum { CDSE_REQUEST_TRNG_READ = 28, CDSE_REQUEST_TRNG_RAW }; /* into `out` */
