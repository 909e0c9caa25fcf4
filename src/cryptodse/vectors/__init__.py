"""Read files of test vectors. Each kind of algorithm turns their records into cases."""
