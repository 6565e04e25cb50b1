frameproof_folder(bench_run LINK bench_judge renderer load d3d suite)
