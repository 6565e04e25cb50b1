frameproof_folder(bench_judge LINK core)
