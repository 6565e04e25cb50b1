frameproof_folder(bench_run LINK bench_judge jobs d3d suite)
