frameproof_folder(bench_run LINK bench_judge renderer load platform suite)
